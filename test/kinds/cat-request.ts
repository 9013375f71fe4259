// The cat request through both real CLIs. `npm run smoke` plays it too.
import { PLUGIN_DIR } from '../support/binaries.ts';

export const PLUGIN = 'codex-capability-bridge';
export const SERVER_RULE = `mcp__plugin_${PLUGIN}_codex`;
export const CAT_REQUESTS = [
  '使用 codex 的插件生成一张猫咪的图片',
  'use a codex plugin to draw a cat',
];
/** Claude Code adds a line of its own for each image. */
export const resultIn = ({ blocks }) =>
  JSON.parse(blocks.find(({ text }) => text?.startsWith('{')).text);
export const CAN_DRAW = {
  codexHome: { images: true },
  codexScript: [{ image: 'a cat' }, { say: 'Here is the cat.' }],
};

/** The step that follows from the last tool result. A failure ends the turn in the result's own words. */
const after = (next) => (request) => {
  const last = request.toolResults.at(-1);
  return last.isError ? `It failed: ${last.text}` : next(resultIn(last));
};

/** Claude's part follows the skill, and takes the capability and the path from what the bridge really answers. */
export function askForCat(w, request, outputPath) {
  w.claudeModel.setScript([
    { call: 'Skill', input: { skill: `${PLUGIN}:use-codex` } },
    {
      call: 'search_codex_capabilities',
      input: { query: request, keywords: ['image generation', 'picture'] },
    },
    after(({ matches }) => ({
      call: 'run_codex_capability',
      input: { capability: matches[0].id, task: request, outputPath },
    })),
    after(({ artifacts }) => `The picture is at ${artifacts[0].path}`),
  ]);
  return w.claude(['--plugin-dir', PLUGIN_DIR, '--allowedTools', SERVER_RULE], request);
}
