export const MIB = 1024 * 1024;

export const LIMITS = {
  taskChars: 1_000_000,
  /** Codex refuses more input than this in one turn. */
  promptChars: 1_048_576,
  hostLineBytes: 16 * MIB,
  agentLineBytes: 64 * MIB,
  answerChars: 20_000,
  /** Claude Code cuts the middle out of an error of about 10,000 characters. */
  errorChars: 8_900,
  /** Claude Code moves a result of over 50,000 characters into a file. */
  resultChars: 48_000,
  listEntries: 200,
  /** With its previews. Claude Desktop refuses a result of over 1 MB. */
  resultBytes: 1_000_000,
  previews: 4,
  previewSide: 768,
  /** Of a PNG whose pixels are read. */
  imagePixels: 4096 * 4096,
  imageSide: 16_384,
  resizedSide: 4096,
  /** How long one call of the image tool stops a default deadline. Its failures take five minutes. */
  imageToolMs: 6 * 60_000,
  /** Past this, a task's log keeps only the events that its result needs. */
  eventLogBytes: 4 * MIB,
  /** The longest delay that a Node timer holds. */
  timerMs: 2 ** 31 - 1,
  /** What is copied of one granted path before a task in place. The rest is closed to it. */
  savedForUndo: { files: 50_000, bytes: 1024 * MIB },
  savedForPicture: { files: 5000, bytes: 128 * MIB },
  recordDays: 30,
  /** The settled checkouts that are kept for later worktrees. `bytes` is for all projects. */
  spares: { perProject: 4, bytes: 10 * 1024 * MIB, days: 14 },
} as const;

export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}
