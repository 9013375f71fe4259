// The review gate's hooks, for a Codex that has the bridge as a server. The plugin brings its own.

import { join, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Settings } from '../base/config.ts';
import { readText, readUserJson } from '../base/files.ts';
import { fieldsOf, listOf } from '../base/json-schema-parts.ts';
import type { JsonObject } from '../base/schema.ts';
import { commandLine } from '../base/shell-line.ts';
import { installsInCodex } from './codex-installs.ts';
import { asEntry } from './entry.ts';
import { jsonLike, readExactly, type Say, saveWithBackup } from './host-file.ts';

/** Codex names a hook by its file, its event and its place in that event's list. */
const EVENTS = [
  { event: 'UserPromptSubmit', key: 'user_prompt_submit', hook: 'gate-start', timeout: 60 },
  { event: 'Stop', key: 'stop', hook: 'gate-stop', timeout: 900 },
];

/** The groups of a hooks.json, by event. `start` is the command that starts the bridge. */
function gateHooks(start: string[]): Record<string, JsonObject[]> {
  const groups = EVENTS.map(({ event, hook, timeout }) => {
    const command = commandLine([...start, 'internal-hook', hook, 'codex']);
    return [event, [{ hooks: [{ type: 'command', command, timeout }] }]];
  });
  return Object.fromEntries(groups);
}

function hooksPath({ codexHome }: Settings): string {
  return join(codexHome, 'hooks.json');
}

function isOurs(group: unknown): boolean {
  const { hooks } = fieldsOf(group);
  return listOf(hooks).some((hook) => / internal-hook gate-/.test(String(fieldsOf(hook).command)));
}

function groupsIn(file: unknown, event: string): unknown[] {
  return listOf(fieldsOf(fieldsOf(file).hooks)[event]);
}

/** Ours keep their places, since Codex distrusts a hook that has moved. */
function replaceHooks(settings: Settings, wanted: Record<string, JsonObject[]>, say: Say): void {
  const path = hooksPath(settings);
  const file = fieldsOf(readUserJson(path));
  const hooks = { ...fieldsOf(file.hooks) };
  for (const { event } of EVENTS) {
    const groups = groupsIn(file, event);
    const ours = wanted[event] ?? [];
    const place = groups.findIndex(isOurs);
    if (place < 0 && ours.length === 0) continue;
    const changed = place < 0 ? [...groups, ...ours] : groups.toSpliced(place, 1, ...ours);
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
  replaceHooks(settings, gateHooks([command, ...args.slice(0, 1)]), say);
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
  const places = EVENTS.map(({ event, key }) => ({
    key,
    place: pluginId ? 0 : groupsIn(file, event).findIndex(isOurs),
  }));
  if (places.some(({ place }) => place < 0))
    return { detail: 'the review gate has no hooks', fix: 'Run "codex-bridge gate on".' };
  const isOfSource = (name: string): boolean =>
    pluginId ? name.startsWith(`${pluginId}:`) : name.includes(`${sep}hooks.json:`);
  const isTrusted = places.every(({ key, place }) =>
    trustedHooks.some((name) => isOfSource(name) && name.endsWith(`:${key}:${place}:0`)),
  );
  if (isTrusted) return undefined;
  return {
    detail: 'the review gate does not run until you trust its two hooks',
    fix: 'Start Codex, and review them under /hooks.',
  };
}
