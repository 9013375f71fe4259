// A file that the agent itself must write at `outputPath`.

import { extname } from 'node:path';
import { mayWrite } from '../access/access.ts';
import { invalid } from '../base/errors.ts';
import { advise, option } from '../base/next.ts';
import { relativePath } from '../base/paths.ts';
import { type FileInfo, Tree } from '../base/tree.ts';
import { sameBytes } from '../patch/patch.ts';
import type { Kind } from './kind.ts';
import { artifactInvalid, isImageTask, Outputs, resolveOutput } from './outputs.ts';

const MIME_TYPES: Record<string, string> = {
  '.csv': 'text/csv',
  '.html': 'text/html',
  '.json': 'application/json',
  '.md': 'text/markdown',
  '.pdf': 'application/pdf',
  '.svg': 'image/svg+xml',
  '.txt': 'text/plain',
};

function whyUnfit(info: FileInfo | null): string | undefined {
  if (!info) return 'does not exist';
  if (info.kind === 'link') return 'is a link';
  return info.size === 0 ? 'is empty' : undefined;
}

export const fileKind: Kind<{ path: string }> = {
  async prepare(planning) {
    const { request, authority, granted, whereItWorks } = planning;
    const name = request.outputPath;
    if (name === undefined || isImageTask(planning)) return undefined;
    const wanted = resolveOutput(authority, name);
    if (!mayWrite({ writable: granted, readOnly: [] }, wanted)) {
      throw invalid(
        `"outputPath" ${name} is outside the grant, so the agent could not write it.`,
        advise`Add it to ${option('writablePaths')}.`,
      );
    }
    const path = whereItWorks(wanted);
    return { spec: { path }, outputPaths: [path], notes: `Write the result to ${path}` };
  },

  start({ path }, workplace) {
    const { access, record } = workplace;
    const outputs = new Outputs(workplace);
    const previous = outputs.capture(path);
    return {
      async verify() {
        const info = new Tree(access.cwd).info(relativePath(access.cwd, path));
        const flaw = whyUnfit(info);
        if (flaw || !info) {
          throw artifactInvalid(
            `After the turn, ${path} ${flaw}.`,
            'Read "answer", then continue the thread and ask for the file.',
          );
        }
        const isUnchanged = sameBytes(outputs.capture(path), previous);
        if (isUnchanged)
          record({
            type: 'warning',
            code: 'output_unchanged',
            message: `${path} is as it was before the task.`,
          });
        const artifact = {
          path,
          mimeType: MIME_TYPES[extname(path).toLowerCase()] ?? 'application/octet-stream',
          bytes: info.size,
          previousSavedAt: isUnchanged ? undefined : outputs.savePrevious(path, previous),
        };
        record({ type: 'artifact', artifact, isOutput: true });
      },
    };
  },
};
