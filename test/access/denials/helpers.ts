import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const DONE = { say: 'done' };

export const denying = (...deny) => JSON.stringify({ permissions: { deny } });

export function denyAsUser(w, ...rules) {
  w.write(join(w.home, '.claude', 'settings.json'), denying(...rules));
}

/** The files below `folder` whose bytes hold `pattern`, in UTF-8 or UTF-16. */
export function filesHolding(folder, pattern) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return filesHolding(path, pattern);
    if (!entry.isFile()) return [];
    try {
      const text = readFileSync(path, 'latin1').replaceAll('\0', '');
      const found = pattern.exec(text);
      return found ? `${path}: ${found[0]}` : [];
    } catch (error) {
      // A running task removes files, and the blank of a denied file is closed to all.
      if (['ENOENT', 'EACCES'].includes(error.code)) return [];
      throw error;
    }
  });
}

/** A host that answers each question with `answer()`. */
export function asking(questions, answer) {
  const onRequest = (_method, { message }) => {
    questions.push(message);
    return answer() ? { action: 'accept', content: {} } : { action: 'decline' };
  };
  return { capabilities: { elicitation: {} }, onRequest };
}
