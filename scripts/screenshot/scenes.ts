// A day's tasks. The bridge, both CLIs, git and the checks are real, and the models are scripted.

import { asks } from '../../test/agents/codex/helpers.ts';
import { returning } from '../../test/kinds/support.ts';
import { bag, FILES, FORMAT, hills, LONGER, NEAT } from './project.ts';

const CHECKS = [['node', 'test/total.js']];
const pictures = [];

export const WORLD = {
  name: 'shop',
  files: FILES,
  config: { agents: ['codex', 'claude'] },
  codexHome: { images: true, model: null },
  codexModel: { route: ({ path }) => path.includes('/images/') && returning(pictures.shift()) },
};

const writing = (path, text) => ({ shell: `cat > ${path} <<'END'\n${text}END` });

function plan(...statuses) {
  const steps = ['Find where prices are shown', 'Format them by currency', 'Update the README'];
  const items = steps.map((step, index) => ({ step, status: statuses[index] }));
  return { tool: 'update_plan', args: { plan: items } };
}

const FINDINGS = [
  {
    severity: 'high',
    title: 'The quantity is ignored',
    file: 'src/total.js',
    line: 4,
    detail: 'Three of one item cost as much as one. Multiply each price by its count.',
  },
  {
    severity: 'medium',
    title: 'A discount leaves fractions of a cent',
    file: 'src/total.js',
    line: 5,
    detail: '999 cents less 10% is 899.1, which cannot be charged. Round once, at the end.',
  },
];

async function draw(call, outputPath, task, image, bytes) {
  pictures.push(bytes);
  const args = { capability: 'imagegen', task, outputPath };
  return call('run_codex_capability', args, [{ image }, { say: `Saved as ${outputPath}.` }]);
}

function race(w, call) {
  const attempts = [{ agent: 'codex' }, { agent: 'claude' }, { agent: 'codex', hint: 'Be quick.' }];
  w.claudeModel.setScript([
    { call: 'Read', input: { file_path: 'src/total.js' } },
    { call: 'Write', input: { file_path: 'src/total.js', content: LONGER } },
    { say: 'Each line now has its own total.' },
  ]);
  const task = 'Make the cart total count quantities and round to whole cents';
  return call('race_bridge_task', { task, attempts, checks: CHECKS }, (request) => {
    if (request.afterTool) return { say: 'The total now counts quantities, and is rounded once.' };
    const isQuick = request.userTexts.join().includes('Be quick.');
    return isQuick ? { shell: 'sed -i 3d test/total.js' } : writing('src/total.js', NEAT);
  });
}

/** Gives the address of each view. */
export async function playScenes(w) {
  const bridge = await w.bridge();
  const call = async (tool, args, script) => {
    w.codexModel.setScript(script);
    const result = await bridge.call(tool, args);
    if (!result.taskId) throw new Error(result.failure.message);
    return result;
  };
  const delegate = (args, script) => call('delegate_to_codex', args, script);

  const banner = 'A calm banner: layered teal hills under a peach sky, flat shapes, no text';
  await draw(call, 'banner.png', 'Draw a banner for the front page', banner, hills());
  const icon = 'A flat shopping bag icon in warm orange, on a transparent ground';
  await draw(call, 'icon.png', 'Draw an icon for the shop', icon, bag([236, 132, 60]));
  const teal = 'The same bag, in the teal of the banner';
  const edit = await draw(call, 'icon.png', 'Make the icon teal', teal, bag([42, 130, 128]));
  const summary = 'The total is wrong for most carts.';
  const review = await call('review_with_codex', { paths: ['src'], label: 'Review of pricing' }, [
    { say: JSON.stringify({ summary, findings: FINDINGS }) },
  ]);
  const first = await delegate(
    { task: 'Show prices with their currency', writablePaths: ['.'], isolate: true },
    [writing('src/format.js', FORMAT), { say: 'format() now takes a currency.' }],
  );
  const followUp = { threadId: first.threadId, task: 'Document it, and fix the total too' };
  const done = await call('continue_codex_task', { ...followUp, checks: CHECKS }, [
    plan('completed', 'completed', 'completed'),
    { shell: "echo 'format(1250) gives €12.50.' >> README.md" },
    writing('src/total.js', NEAT),
    { say: 'Done.\n\n- The README shows an example.\n- total() counts quantities, and rounds.' },
  ]);
  const failed = await delegate(
    { task: 'Explain why the cart test fails', checks: CHECKS, repairRounds: 0 },
    [{ say: 'It ignores the count of each item.' }],
  );
  const raced = await race(w, call);
  const finds = (...findings) => ({ say: JSON.stringify({ summary, findings }) });
  const stack = {
    from: [first.taskId],
    writablePaths: ['.'],
    review: { by: ['codex'], rounds: 1 },
    checks: CHECKS,
  };
  const loop = await delegate({ task: 'Add discounts', ...stack }, [
    writing('src/total.js', LONGER),
    { say: 'Discounts are in.' },
    finds(...FINDINGS),
    writing('src/total.js', `${NEAT}// Rounded once.\n`),
    { say: 'F1 is fixed.' },
    finds(FINDINGS[1]),
  ]);
  pictures.push(
    ...[
      [236, 132, 60],
      [42, 130, 128],
      [120, 80, 200],
      [200, 60, 90],
    ].map((colour) => bag(colour)),
  );
  const drawing = ({ afterTool }) => (afterTool ? { say: 'Done.' } : { image: icon });
  const picture = { capability: 'imagegen', task: 'Show me options for the icon' };
  const variants = await call('run_codex_capability', { ...picture, variants: 3 }, drawing);
  const outputs = [{ path: 'favicon.ico' }, { path: 'icon-192.png', size: '192x192' }];
  await call('run_codex_capability', { ...picture, task: 'Make a favicon', outputs }, drawing);
  const open = { writablePaths: ['.'], isolate: true, background: true };
  const asking = await delegate({ task: 'Use one price format on every page', ...open }, [
    plan('completed', 'in_progress', 'pending'),
    { shell: 'grep -rn cents src' },
    writing('src/format.js', FORMAT),
    asks('Which currency is the default?', ['Euro', 'US dollar']),
    { hang: true },
  ]);
  await bridge.call('get_bridge_task', { taskId: asking.taskId, waitSeconds: 60 });

  const tasks = Object.entries({ edit, review, done, failed, race: raced, asking, loop, variants });
  const addresses = tasks.map(([name, { taskId }]) => [name, `task/${taskId}`]);
  return { tasks: '', pictures: 'pictures', ...Object.fromEntries(addresses) };
}
