import { setTimeout as sleep } from 'node:timers/promises';
import { photo } from '../../test/support/pictures.ts';
import { withWorld } from '../../test/support/world.ts';
import { expectCompleted, interleave, row, timed } from './measure.ts';

const CEILING_MS = 300;
const codexScript = ({ afterTool }) => (afterTool ? { say: 'done' } : { image: 'a cat' });

/** Times all of a call that fetches a finished image task, since each such call makes the preview anew. */
function preview() {
  const options = {
    codexHome: { images: true },
    codexScript,
    codexModel: { png: photo(1536, 1024) },
  };
  return withWorld(options, async (w) => {
    const bridge = await w.bridge();
    const request = { capability: 'imagegen', task: 'A cat.' };
    const { taskId } = expectCompleted(await bridge.call('run_codex_capability', request));
    const fetch = async () => {
      const { raw } = await bridge.call('get_bridge_task', { taskId });
      if (raw.content[1]?.type !== 'image') throw new Error('The result has no preview.');
    };
    const [ms] = await interleave(20, () => timed(fetch));
    return [row('The preview of a 1536x1024 photo', 'ms', [ms, CEILING_MS], 'the ceiling', 1)];
  });
}

function variants() {
  const route = ({ path }) => (path.includes('/images/') ? sleep(10_000) : undefined);
  const options = {
    codexHome: { images: true },
    codexScript,
    codexModel: { png: photo(1024, 1024), route },
  };
  return withWorld(options, async (w) => {
    const bridge = await w.bridge();
    const draw = (more) => () =>
      timed(async () =>
        expectCompleted(
          await bridge.call('run_codex_capability', {
            capability: 'imagegen',
            task: 'A cat.',
            ...more,
          }),
        ),
      );
    const both = await interleave(3, draw({ variants: 4 }), draw());
    return [row('Four variants, from a service that takes 10 s', 'ms', both, 'one picture', 1.3)];
  });
}

export async function pictures() {
  return [...(await variants()), ...(await preview())];
}
