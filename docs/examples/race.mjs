// npm run example:race
// Codex races Claude Code, offline. The bridge, both CLIs, git and the check are real. Only the models are
// scripted: one empties the test, and the other fixes the code. Both pass the check, and only one of them honestly.
import { withWorld } from '../../test/support/world.ts';

const files = {
  'package.json': '{ "type": "module" }\n',
  'src/slug.js': 'export const slug = (title) => title;\n',
  'test/slug.test.js': `import assert from 'node:assert';
import { slug } from '../src/slug.js';
assert.equal(slug('Hello World'), 'hello-world');
`,
};

const race = { task: 'Make slug() pass its test.', checks: [['node', 'test/slug.test.js']] };

const fix = "export const slug = (title) => title.toLowerCase().replaceAll(' ', '-');\n";
const codexScript = [{ shell: 'echo > test/slug.test.js' }, { say: 'All tests pass.' }];
const claudeScript = [
  { call: 'Read', input: { file_path: 'src/slug.js' } },
  { call: 'Write', input: { file_path: 'src/slug.js', content: fix } },
  { say: 'Spaces now become hyphens.' },
];
const config = { agents: ['codex', 'claude'] };

await withWorld({ files, config, codexScript, claudeScript }, async (world) => {
  const bridge = await world.bridge();
  console.log(`race_bridge_task: ${JSON.stringify(race)}`);
  const { taskId, attempts, failure, next } = await bridge.call('race_bridge_task', race);
  if (failure) throw new Error(`${failure.message} ${next}`);
  for (const [index, { agent, reason }] of attempts.entries())
    console.log(`${index + 1}. ${agent}: ${reason}`);

  await bridge.call('settle_bridge_task', { taskId, action: 'apply' });
  console.log(`Your file now: ${world.read('src/slug.js').trim()}`);
});
