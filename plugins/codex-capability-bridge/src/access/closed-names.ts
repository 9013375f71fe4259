// The names that no task may write, in every spelling that some disk takes for them. They are
// closed on every system, since Linux mounts such disks too.

/** Settings and hooks live here: an agent that could write them would escape on a later run. */
export const NEVER_WRITABLE = ['.git', '.claude', '.codex', '.agents', '.mcp.json'];

/** HFS+ skips these marks of direction and joining. */
const INVISIBLE = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;
const DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|$)/i;

/** The 8.3 names of `name`, such as CLAUDE~1, or CL1A2B~1 where the first few are taken. */
function shortNamesOf(name: string): string {
  const [stem = '', ending] = name.slice(1).split('.');
  const stems = `${stem.slice(0, 6)}|${stem.slice(0, 2)}[0-9a-f]{4}`;
  return `(${stems})~\\d+${ending ? `\\.${ending.slice(0, 3)}` : ''}`;
}

const SPELLINGS = NEVER_WRITABLE.flatMap((name) => [
  name.replaceAll('.', '\\.'),
  shortNamesOf(name),
]);
/** Windows drops dots and spaces at the end, and a colon starts the name of a stream of the file. */
const CLOSED = new RegExp(`^(${SPELLINGS.join('|')})[. ]*(:|$)`, 'iu');

export function isClosedName(name: string): boolean {
  return CLOSED.test(name.replace(INVISIBLE, ''));
}

/** Why Windows would open something other than a file of exactly this name, if it would. */
export function ambiguityOnWindows(name: string): string | undefined {
  if (name.includes(':')) return 'a colon names a stream of another file';
  if (/["<>|?*]/.test(name)) return 'a name cannot hold any of " < > | ? *';
  if (/[. ]$/.test(name) && name !== '.' && name !== '..')
    return 'a dot or a space at the end of a name is dropped';
  return DEVICE.test(name) ? `"${name}" is a device` : undefined;
}
