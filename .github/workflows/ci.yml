name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: bash .ci/run

  # The other tests rely on Linux's sandbox, shell or process table.
  platforms:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: node scripts/ensure-packages.mjs
      - run: node scripts/build.mjs --check
      - run: npm run typecheck
      - run: npm run validate:plugin
      - run: node scripts/test.mjs test/base test/support test/agents/locate.test.ts test/architecture.test.ts
      - if: runner.os == 'Windows'
        run: npm run test:windows
      - if: runner.os == 'macOS'
        run: node scripts/test.mjs test/platforms/everyday.test.ts test/jobs/run/pipeline.test.ts test/jobs/run/windows.test.ts test/rpc test/agents/codex/protocol.test.ts test/kinds/claude-code.test.ts test/jobs/steer.test.ts
