// Holds the bridge's map of requests against the types that each Codex generates.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { CODEX_VERSIONS, PLUGIN_DIR, REPO_ROOT } from '../../support/binaries.ts';
import { createWorld } from '../../support/world.ts';

const RESULTS = {
  'config/read': 'v2/ConfigReadResponse',
  'configRequirements/read': 'v2/ConfigRequirementsReadResponse',
  'account/rateLimits/read': 'v2/GetAccountRateLimitsResponse',
  'windowsSandbox/readiness': 'v2/WindowsSandboxReadinessResponse',
  'skills/list': 'v2/SkillsListResponse',
  'account/read': 'v2/GetAccountResponse',
  getAuthStatus: 'GetAuthStatusResponse',
  'experimentalFeature/list': 'v2/ExperimentalFeatureListResponse',
  'model/list': 'v2/ModelListResponse',
  'command/exec': 'v2/CommandExecResponse',
  'thread/start': 'v2/ThreadStartResponse',
  'thread/turns/list': 'v2/ThreadTurnsListResponse',
  'thread/resume': 'v2/ThreadResumeResponse',
};

/** It compiles only if Codex knows each method and field. Else the error names the unknown ones. */
const comparison = (extraRequests) => `
import type { AppServerRequests } from ${JSON.stringify(join(PLUGIN_DIR, 'src/agents/codex/protocol.ts'))};
import type { ClientRequest } from './generated/ClientRequest';
type Ours = AppServerRequests & ${extraRequests};
type Results = { ${Object.entries(RESULTS).map(([method, type]) => `'${method}': import('./generated/${type}').${type.replace('v2/', '')}`)} };

type Keys<T> = T extends object ? keyof T : never;
type Field<T, K> = T extends object ? (K extends keyof T ? NonNullable<T[K]> : never) : never;
type Unknown<A, B> = unknown extends A ? never
  : A extends (infer Item)[] ? Unknown<Item, Field<B, number>>
  : string extends Keys<A> | Keys<B> ? never
  : A extends object ? { [K in keyof A]-?: K extends Keys<B> ? Unknown<NonNullable<A[K]>, Field<B, K>> : K }[keyof A]
  : never;
type InParams = { [M in keyof Ours]: M extends ClientRequest['method']
  ? Unknown<Ours[M]['params'], Extract<ClientRequest, { method: M }>['params']> : M }[keyof Ours];
type InResults = { [M in keyof Ours]: Unknown<Ours[M]['result'], Field<Results, M>> }[keyof Ours];
export const unknown: Record<InParams | InResults, true> = {};
`;

for (const codex of CODEX_VERSIONS) {
  test(`the ${codex} Codex knows each method and field that the bridge uses`, async (t) => {
    const w = await createWorld(t, { codex, git: false });
    await w.codex(['app-server', 'generate-ts', '--experimental', '--out', w.path('generated')]);
    const compilerOptions = {
      strict: true,
      noEmit: true,
      module: 'preserve',
      target: 'es2023',
      lib: ['es2023', 'es2024.string'],
      allowImportingTsExtensions: true,
      types: ['node'],
      typeRoots: [join(REPO_ROOT, 'node_modules', '@types')],
    };
    w.write('tsconfig.json', JSON.stringify({ compilerOptions, files: ['compare.ts'] }));
    const compile = (extraRequests) => {
      w.write('compare.ts', comparison(extraRequests));
      return w.run(process.execPath, [join(REPO_ROOT, 'node_modules', 'typescript', 'bin', 'tsc')]);
    };
    const { code, stdout } = await compile('{}');
    assert.equal(code, 0, stdout);
    const wrong = await compile(
      "{ 'model/list': { params: { madeUp: 1 }; result: { data: { alsoMadeUp: 1 }[] } } }",
    );
    assert.match(wrong.stdout, /madeUp/);
  });
}
