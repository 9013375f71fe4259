#!/bin/sh
# The same as "npm run setup". See ./setup.sh --help.
if ! node -e 'process.exit(parseInt(process.versions.node) >= 20 ? 0 : 1)' 2>/dev/null; then
  echo 'Node 20 or newer is needed on PATH. Install it from https://nodejs.org, and run this again.' >&2
  exit 1
fi
exec node "$(dirname -- "$0")/plugins/codex-capability-bridge/server.mjs" setup "$@"
