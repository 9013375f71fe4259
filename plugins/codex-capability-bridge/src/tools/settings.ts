import { type Env, FLAGS, resolveSettings, type Settings, textLayer, VARIABLES } from '../base/config.ts';

/** The flags that the bridge was started with, by their names with dashes. */
export type Flags = Env;

/** Read afresh for each call, so that a corrected config.json takes effect with no restart. */
export function loadSettings(flags: Flags): Settings {
  return resolveSettings(process.env, [textLayer(VARIABLES, process.env), textLayer(FLAGS, flags)]);
}
