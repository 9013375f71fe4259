import { formatSize } from '../../images/png/format.ts';
import type { Artifact } from '../../tasks/result.ts';

export function pathWithSize({ path, width, height, transparent }: Artifact): string {
  if (!width || !height) return path;
  return `${path} (${formatSize({ width, height })}${transparent ? ', transparent' : ''})`;
}
