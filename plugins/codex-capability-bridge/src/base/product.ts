import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import manifest from '../../.claude-plugin/plugin.json' with { type: 'json' };

export const NAME: string = manifest.name;
export const VERSION: string = manifest.version;

/** The running `server.mjs`: every module is part of that one file. */
export const SERVER_PATH: string = fileURLToPath(import.meta.url);
export const PLUGIN_DIR: string = dirname(SERVER_PATH);

/** The build puts a hash of the bundle here, so that two processes can tell that they differ. */
export const BUILD_ID: string = 'not-bundled';

export const AGENT_NAMES = ['codex', 'claude'] as const;
export type AgentName = (typeof AGENT_NAMES)[number];
