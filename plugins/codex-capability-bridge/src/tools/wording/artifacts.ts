import { formatSize } from '../../images/png/format.ts';
import type { Artifact } from '../../tasks/result.ts';

export function pathWithSize({ path, width, height, transparent, variant }: Artifact): string {
  const size = width && height && formatSize({ width, height });
  const facts = [variant && `variant ${variant}`, size, transparent && 'transparent'].filter(
    Boolean,
  );
  return facts.length > 0 ? `${path} (${facts.join(', ')})` : path;
}
