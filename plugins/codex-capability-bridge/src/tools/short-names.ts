// Gateways refuse a tool name of over 64 characters. With Claude Code's plugin prefix, these two have 68.

const SHORT_NAMES = new Map([
  ['search_codex_capabilities', 'search_codex_skills'],
  ['describe_codex_capability', 'describe_codex_skill'],
]);

/** `text`, with the short name wherever it has a long one. */
export function withShortNames(text: string): string {
  return [...SHORT_NAMES].reduce((result, [long, short]) => result.replaceAll(long, short), text);
}

/** The name under which a tool is defined. Either of its names calls it, whichever is listed. */
export function definedName(name: string): string {
  return [...SHORT_NAMES].find(([, short]) => short === name)?.[0] ?? name;
}
