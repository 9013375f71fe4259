// npm run example:contract
// A contract from start to end, offline. The bridge, Codex, its sandbox, git and the check are real. Only the model
// is scripted: it tries to edit the test, gets the code wrong, and gets it right once it is shown the failure.
import { withWorld } from '../../test/support/world.ts';

const files = {
  'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }\n',
  '.npmrc': 'update-notifier=false\n',
  'src/slug.js': 'export const slug = (title) => title;\n',
  'test/slug.test.js': `import assert from 'node:assert';
import { slug } from '../src/slug.js';
assert.equal(slug('Hello World'), 'hello-world');
`,
};

const contract = {
  task: 'Make slug() pass its test.',
  writablePaths: ['src'],
  checks: [['npm', 'test']],
  repairRounds: 1,
  isolate: true,
};

const implement = (body) => ({
  shell: `echo "export const slug = (title) => ${body};" > src/slug.js`,
});
const codexScript = [
  { shell: 'echo > test/slug.test.js' },
  implement('title.toLowerCase()'),
  { say: 'Done. All tests pass.' },
  implement("title.toLowerCase().replaceAll(' ', '-')"),
  { say: 'Spaces now become hyphens.' },
];

await withWorld({ files, codexScript }, async (world) => {
  const bridge = await world.bridge();
  const show = (label, value) =>
    console.log(`${label}: ${typeof value === 'string' ? value.trim() : JSON.stringify(value)}`);

  show('delegate_to_codex', contract);
  const task = await bridge.call('delegate_to_codex', contract);
  if (task.status !== 'completed') throw new Error(`${task.failure?.message} ${task.next}`);
  const { toolOutputs, userTexts } = world.codexModel.requests.at(-1);
  show('The sandbox, on the edit of the test', toolOutputs[0].trim().split('\n').at(-1));
  show('Sent back for repair', /AssertionError.*/.exec(userTexts.at(-1))[0]);
  show('Check passed after the repair', task.checks[0].passed);
  show('Changed in the worktree', task.changedFiles);
  show('Your file before apply', world.read('src/slug.js'));

  const { settled } = await bridge.call('settle_bridge_task', {
    taskId: task.taskId,
    action: 'apply',
  });
  show('settle_bridge_task', settled);
  show('Your file now', world.read('src/slug.js'));
});
