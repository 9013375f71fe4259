import { homedir } from 'node:os';
import { join, parse } from 'node:path';
import { messageOf } from '../../base/errors.ts';
import { readUserJson } from '../../base/files.ts';
import { isObject } from '../../base/schema.ts';
import { type DenyRule, type DenySettings, denyRule } from '../../workspace/denials.ts';
import { claudeHome } from './login.ts';

const MANAGED_FOLDERS: Record<string, string> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

function deniedIn(file: string): unknown[] {
  const settings = readUserJson(file);
  const deny = isObject(settings) && isObject(settings.permissions) && settings.permissions.deny;
  return Array.isArray(deny) ? deny : [];
}

/** The patterns are those of a .gitignore. `top` is where one slash starts, and two start at the root. */
function ruleOf(text: string, pattern: string, top: string, project: string): DenyRule {
  if (pattern.startsWith('//')) return denyRule('claude', text, parse(project).root, pattern);
  if (pattern.startsWith('~/')) return denyRule('claude', text, homedir(), pattern.slice(2));
  if (pattern.startsWith('/')) return denyRule('claude', text, top, pattern);
  const relative = pattern.replace(/^\.\//, '');
  const isAtAnyDepth = !relative.slice(0, -1).includes('/');
  return denyRule('claude', text, project, isAtAnyDepth ? `**/${relative}` : relative);
}

/** The `Read` deny rules of the organisation, the user and the project. */
export function claudeDenyRules(project: string): DenySettings {
  const home = claudeHome(process.env);
  const managed = MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code';
  const sources = [
    { file: join(managed, 'managed-settings.json'), top: project },
    { file: join(home, 'settings.json'), top: home },
    { file: join(project, '.claude', 'settings.json'), top: project },
    { file: join(project, '.claude', 'settings.local.json'), top: project },
  ];
  const found: DenySettings = { rules: [], faults: [] };
  for (const { file, top } of sources) {
    try {
      for (const rule of deniedIn(file)) {
        const [text, pattern = '//**'] = /^Read(?:\((.+)\))?$/s.exec(String(rule)) ?? [];
        if (text) found.rules.push(ruleOf(text, pattern, top, project));
      }
    } catch (error) {
      found.faults.push(messageOf(error));
    }
  }
  return found;
}
