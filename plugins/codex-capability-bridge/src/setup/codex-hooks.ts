// The review gate's hooks, for a Codex that has the bridge as a server. The plugin brings its own.

import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Settings } from '../base/config.ts';
import { invalid } from '../base/errors.ts';
import { readText, readUserJson } from '../base/files.ts';
import { fieldsOf, isObject, type JsonObject, listOf } from '../base/schema.ts';
import { commandLine } from '../base/shell-line.ts';
import { installsInCodex } from './codex-installs.ts';
import { asEntry } from './entry.ts';
import { jsonLike, readExactly, type Say, saveWithBackup } from './host-file.ts';

/** Codex names a hook by its file, its event and its place in that event's list. */
const EVENTS = [
  { event: 'UserPromptSubmit', key: 'user_prompt_submit', hook: 'gate-start', timeout: 60 },
  { event: 'Stop', key: 'stop', hook: 'gate-stop', timeout: 900 },
];

/** Our hooks, by event. `start` is the command that starts the bridge. */
function gateHooks(start: string[]): Record<string, JsonObject> {
  const hooks = EVENTS.map(({ event, hook, timeout }) => {
    const command = commandLine([...start, 'internal-hook', hook, 'codex']);
    return [event, { type: 'command', command, timeout }];
  });
  return Object.fromEntries(hooks);
}

function hooksPath({ codexHome }: Settings): string {
  return join(codexHome, 'hooks.json');
}

function isOurHook(hook: unknown): boolean {
  return / internal-hook gate-/.test(String(fieldsOf(hook).command));
}

function hooksIn(group: unknown): unknown[] {
  return listOf(fieldsOf(group).hooks);
}

function isOurs(group: unknown): boolean {
  return hooksIn(group).some(isOurHook);
}

/** The user may have put hooks of their own into our group. */
function withOurHook(group: unknown, ours?: JsonObject): JsonObject[] {
  const hooks = hooksIn(group).flatMap((hook) => (isOurHook(hook) ? (ours ?? []) : [hook]));
  return hooks.length > 0 ? [{ ...fieldsOf(group), hooks }] : [];
}

/** Any other shape would be lost when the file is written again. */
function readHooksFile(path: string): JsonObject {
  const file = readUserJson(path) ?? {};
  const { hooks = {} } = fieldsOf(file);
  const hasLists = EVENTS.every(({ event }) => Array.isArray(fieldsOf(hooks)[event] ?? []));
  if (isObject(file) && isObject(hooks) && hasLists) return file;
  throw invalid(
    `${path} does not have the form {"hooks": {"EVENT": […]}}, so it was left alone.`,
    'Correct that file, and try again.',
  );
}

function groupsIn(file: unknown, event: string): unknown[] {
  return listOf(fieldsOf(fieldsOf(file).hooks)[event]);
}

/** Ours keep their places, since Codex distrusts a hook that has moved. */
function replaceHooks(settings: Settings, wanted: Record<string, JsonObject>, say: Say): void {
  const path = hooksPath(settings);
  const file = readHooksFile(path);
  const hooks = { ...fieldsOf(file.hooks) };
  for (const { event } of EVENTS) {
    const groups = groupsIn(file, event);
    const ours = wanted[event];
    const place = groups.findIndex(isOurs);
    if (place < 0 && !ours) continue;
    const changed =
      place < 0
        ? [...groups, { hooks: [ours] }]
        : groups.toSpliced(place, 1, ...withOurHook(groups[place], ours));
    if (changed.length > 0) hooks[event] = changed;
    else delete hooks[event];
  }
  if (isDeepStrictEqual(hooks, fieldsOf(file.hooks))) return;
  saveWithBackup(path, jsonLike(readExactly(path) ?? '', { ...file, hooks }), say);
  say(`Codex: changed the gate's hooks in ${path}`);
}

export function addGateHooks(settings: Settings, say: Say = console.log): void {
  const { server, pluginId } = installsInCodex(settings);
  if (!server || pluginId) return;
  const { command, args } = asEntry(server);
  const guard = join(dirname(args[0] ?? ''), 'hooks', 'when-gated.sh');
  const whenGated =
    process.platform !== 'win32' && isAbsolute(guard) && existsSync(guard) ? ['sh', guard] : [];
  replaceHooks(settings, gateHooks([...whenGated, command, ...args.slice(0, 1)]), say);
}

/** Those of the server's table, such as the path of Claude Code. A turn's two hooks must keep to one home. */
export function serverVariables(settings: Settings): Record<string, string> {
  const { CODEX_BRIDGE_HOME: _, ...variables } = asEntry(installsInCodex(settings).server).env;
  return variables;
}

export function removeGateHooks(settings: Settings): void {
  // A faulty hooks.json must not stop an uninstall that has nothing to remove from it.
  if (readText(hooksPath(settings))?.includes('internal-hook'))
    replaceHooks(settings, {}, console.log);
}

/** Why a gate that is on does not run in Codex, where Codex has the bridge. */
export function gateFaultInCodex(settings: Settings): { detail: string; fix: string } | undefined {
  const { server, pluginId, trustedHooks } = installsInCodex(settings);
  if (!server && !pluginId) return undefined;
  const file = pluginId ? undefined : readUserJson(hooksPath(settings));
  const places = EVENTS.map(({ event, key }) => {
    if (pluginId) return `:${key}:0:0`;
    const groups = groupsIn(file, event);
    const group = groups.findIndex(isOurs);
    return group < 0 ? '' : `:${key}:${group}:${hooksIn(groups[group]).findIndex(isOurHook)}`;
  });
  if (places.includes(''))
    return { detail: 'the review gate has no hooks', fix: 'Run "codex-bridge gate on".' };
  const isOfSource = (name: string): boolean =>
    pluginId ? name.startsWith(`${pluginId}:`) : name.includes(`${sep}hooks.json:`);
  const isTrusted = places.every((place) =>
    trustedHooks.some((name) => isOfSource(name) && name.endsWith(place)),
  );
  if (isTrusted) return undefined;
  return {
    detail: 'the review gate does not run until you trust its two hooks',
    fix: 'Start Codex, and review them under /hooks.',
  };
}
