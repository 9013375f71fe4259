import { type Flags, resolveSettings, type Settings } from '../base/config.ts';
import { FLAGS, textLayer, VARIABLES } from '../base/config-text.ts';
import { toBridgeError, unlessThrows } from '../base/errors.ts';
import type { AgentName } from '../base/product.ts';
import { ccBridgeLayer } from './compat-settings/cc-bridge.ts';
import { safeAgentLayer } from './compat-settings/safe-agent.ts';

/**
 * Read afresh for each call, so that a corrected file takes effect with no restart.
 * The other bridges' settings can hold one agent to reading, which counts where `agent` names it.
 */
export function loadSettings(flags: Flags, agent?: AgentName): Settings {
  const foreign = [ccBridgeLayer(process.env, agent), safeAgentLayer(flags, process.env)];
  return resolveSettings(
    process.env,
    [
      ...foreign.map(({ layer }) => layer),
      textLayer(VARIABLES, process.env),
      textLayer(FLAGS, flags),
    ],
    foreign.flatMap(({ warnings }) => warnings),
  );
}

/** For what must work whatever is wrong with the settings: it does without those that cannot be read. */
export function loadReadableSettings(flags: Flags, agent?: AgentName): Settings {
  try {
    return loadSettings(flags, agent);
  } catch (error) {
    const { message, next } = toBridgeError(error);
    const variables = unlessThrows(() => textLayer(VARIABLES, process.env)) ?? {};
    const layers = [variables, unlessThrows(() => textLayer(FLAGS, flags)) ?? {}];
    return resolveSettings(process.env, layers, [{ code: 'settings_unread', message, next }], {});
  }
}
