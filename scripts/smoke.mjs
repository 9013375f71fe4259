// Runs the cat request through the real Claude Code, this plugin and the real Codex, with no account.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { ensurePackages, root } from './lib/packages.mjs';

const OUTPUT = 'output/cat.png';
const { values } = parseArgs({
  options: { keep: { type: 'string', default: join(root, 'output', 'smoke-cat.png') } },
});

ensurePackages();
await import('./lib/typescript.mjs');
const { askForCat, resultIn, CAN_DRAW, CAT_REQUESTS } = await import(
  '../test/kinds/cat-request.ts'
);
const { CLAUDE, CODEX } = await import('../test/support/binaries.ts');
const { makePng } = await import('../test/support/codex-model.ts');
const { withWorld } = await import('../test/support/world.ts');

const [request] = CAT_REQUESTS;
console.log(
  `Real Claude Code ${CLAUDE.version} and real Codex ${CODEX.new.version}, in a scratch home.`,
);
console.log('Both models are scripted, so no account is used and the "cat" is an orange square.\n');
console.log(`1. You ask: ${request}`);

await withWorld({ ...CAN_DRAW, codexModel: { png: makePng(256, 256) }, git: false }, async (w) => {
  const { result, stderr } = await askForCat(w, request, OUTPUT);
  const results = w.claudeModel.toolResults();
  const fault = w.claudeModel.problems[0] ?? results.find(({ isError }) => isError)?.text;
  if (fault || !w.exists(OUTPUT) || !w.read(OUTPUT, null).equals(w.codexModel.png)) {
    console.error(
      `The smoke test failed: ${fault ?? `${OUTPUT} is not the picture that Codex made. ${stderr}`}`,
    );
    process.exitCode = 1;
    return;
  }
  const [skill, search, run] = results;
  const [match] = JSON.parse(search.text).matches;
  const { status, transport, artifacts } = resultIn(run);
  console.log(`2. Claude loads the skill ${skill.input.skill}`);
  console.log(
    `3. search_codex_capabilities: the best match is ${match.id} (executable: ${match.executable})`,
  );
  console.log(
    `4. run_codex_capability: ${status} over ${transport}; ${artifacts[0].mimeType}, ${artifacts[0].width}x${artifacts[0].height}`,
  );
  console.log(`5. Claude answers: ${result.result}`);
  mkdirSync(dirname(values.keep), { recursive: true });
  writeFileSync(values.keep, w.read(OUTPUT, null));
  console.log(`\nPassed. The scratch home is removed, and the PNG is kept at ${values.keep}`);
});
