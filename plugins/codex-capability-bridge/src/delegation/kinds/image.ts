import { mkdirSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import type { TurnLog } from '../../agents/agent.ts';
import { BridgeError, messageOf, type Warning } from '../../base/errors.ts';
import { PRIVATE_FOLDER, writeAtomic } from '../../base/files.ts';
import { realPath, relativePath } from '../../base/paths.ts';
import { redact } from '../../base/redact.ts';
import { oneLine } from '../../base/text.ts';
import { IMAGE_SKILL } from '../../catalog/capabilities.ts';
import type { Artifact } from '../../tasks/result.ts';
import type { Store } from '../../tasks/store.ts';
import { type Access, mayWrite } from '../../workspace/access.ts';
import { Blobs, type FileState, sameBytes } from '../../workspace/blobs.ts';
import { IMAGE_FORMATS, imageTypeByName, imageTypeOf } from '../../workspace/images.ts';
import { runSteps, saveCopy } from '../../workspace/transaction.ts';
import { Tree } from '../../workspace/tree.ts';
import type { Plan } from '../plan/plan.ts';

const MIME_TYPES: Record<string, string> = {
  '.csv': 'text/csv',
  '.html': 'text/html',
  '.json': 'application/json',
  '.md': 'text/markdown',
  '.pdf': 'application/pdf',
  '.svg': 'image/svg+xml',
  '.txt': 'text/plain',
};

/** The files that a task delivers: images that the bridge saves, and the file at `outputPath`. */
export class Artifacts {
  readonly warnings: Warning[] = [];
  /** What the bridge itself wrote in the working folder. */
  readonly ownWrites = new Set<string>();
  private readonly found = new Map<string, Artifact>();
  private readonly cwd: string;
  private readonly blobs: Blobs;
  private original: FileState | null;
  /** Why a good image is not at `outputPath`. */
  private undelivered?: string;
  private readonly rejected: string[] = [];
  private generated = 0;

  /** Made before the turn, so that it knows what `outputPath` held. `access` is what the agent really got. */
  constructor(
    private readonly plan: Plan,
    private readonly store: Store,
    private readonly access: Access,
  ) {
    this.cwd = access.cwd;
    this.blobs = new Blobs(store.scratch(plan.turn.taskId, 'artifacts'));
    this.original = plan.outputPath ? this.capture(plan.outputPath) : null;
  }

  get list(): Artifact[] {
    const { outputPath } = this.plan;
    return [...this.found.values()].sort(
      (one, other) => Number(other.path === outputPath) - Number(one.path === outputPath),
    );
  }

  /** After each turn, however it ended: saves its good images, and leaves nothing bad at `outputPath`. */
  collect(log: TurnLog): void {
    const { outputPath, turn } = this.plan;
    const returned = log.images.splice(0);
    const images = returned.filter(imageTypeOf);
    if (images.length < returned.length)
      this.rejected.push(`The bytes that came back are no ${IMAGE_FORMATS} image.`);
    const delivered =
      outputPath && turn.needsImageTool ? this.fillOutput(outputPath, images, log) : undefined;
    for (const bytes of images) if (!delivered?.equals(bytes)) this.keep(bytes);
    this.generated += images.length;
  }

  /** Puts the turn's best image at `path` and returns it. With none, `path` is left as the task found it. */
  private fillOutput(path: string, images: Buffer[], log: TurnLog): Buffer | undefined {
    const now = this.capture(path);
    const isOurs = this.found.has(path);
    // Where the agent cannot write, a change is the user's or another task's.
    const isClosed =
      this.access.isSandboxed && log.approved.length === 0 && !mayWrite(this.access, path);
    if (isClosed && !isOurs) this.original = now;
    const isAgents = !isOurs && !sameBytes(now, this.original);
    // An image that the agent put there is its finished version, unless the tool gave it nothing to finish.
    const hasToolFailed = images.length === 0 && log.imageErrors.length + this.rejected.length > 0;
    const chosen = (isAgents && !hasToolFailed ? this.imageIn(now) : undefined) ?? images.at(-1);
    if (chosen) return this.deliver(path, chosen) ? chosen : undefined;
    if (isAgents) this.write(path, this.original);
    return undefined;
  }

  /** Throws unless the task delivered what it had to. `changed` lists the files that it made or changed. */
  async verify(log: TurnLog, changed: () => Promise<string[]>): Promise<void> {
    const { outputPath, turn, thread } = this.plan;
    const problems = [...log.imageErrors.map(({ message }) => message), ...this.rejected];
    if (this.undelivered) {
      throw artifactInvalid(
        `The image could not be saved at ${outputPath}: ${this.undelivered}`,
        'Do not make it again. Tell the user that it is at the path in "artifacts".',
      );
    }
    if (outputPath && !turn.needsImageTool) this.verifyFile(outputPath);
    if (turn.needsImageTool && !outputPath && this.found.size + problems.length === 0) {
      for (const path of (await changed()).filter(imageTypeByName)) {
        const bytes = this.imageIn(this.capture(path));
        if (bytes) this.note(path, bytes);
      }
    }
    const hasImage =
      outputPath && turn.needsImageTool
        ? this.found.has(outputPath)
        : this.generated > 0 || (turn.needsImageTool && this.found.size > 0);
    if (
      !hasImage &&
      (turn.needsImageTool || (thread.capability === IMAGE_SKILL && problems.length > 0))
    ) {
      throw noImage(problems, log);
    }
    for (const message of problems) this.warnings.push({ code: 'image_failed', message });
    if (turn.needsImageTool && this.generated === 0) {
      this.warnings.push({
        code: 'not_from_image_tool',
        message: 'The agent made this image by other means than the image tool.',
      });
    }
  }

  private verifyFile(path: string): void {
    const info = new Tree(this.cwd).info(relativePath(this.cwd, path));
    if (info?.kind !== 'file' || info.size === 0) {
      const state = !info ? 'does not exist' : info.kind === 'link' ? 'is a link' : 'is empty';
      throw artifactInvalid(
        `After the turn, ${path} ${state}.`,
        'Read "answer", then continue the thread and ask for the file.',
      );
    }
    const isUnchanged = sameBytes(this.capture(path), this.original);
    if (isUnchanged)
      this.warnings.push({
        code: 'output_unchanged',
        message: `${path} is as it was before the task.`,
      });
    const mimeType = MIME_TYPES[extname(path).toLowerCase()] ?? 'application/octet-stream';
    this.found.set(path, {
      path,
      mimeType,
      bytes: info.size,
      previousSavedAt: isUnchanged ? undefined : this.saveOriginal(path),
    });
  }

  private capture(path: string): FileState | null {
    return this.blobs.capture(new Tree(this.cwd), relativePath(this.cwd, path));
  }

  private imageIn(state: FileState | null): Buffer | undefined {
    const bytes = state?.kind === 'file' && state.hash ? this.blobs.read(state.hash) : undefined;
    return bytes && imageTypeOf(bytes) ? bytes : undefined;
  }

  private saveOriginal(path: string): string | undefined {
    const folder = this.store.saved(this.plan.turn.taskId, 'previous');
    return (
      this.original?.hash &&
      saveCopy(folder, relativePath(this.cwd, path), this.original, this.blobs)
    );
  }

  /** Gives the reason where it cannot write, since the image has cost usage and can still go elsewhere. */
  private write(path: string, after: FileState | null): string | undefined {
    const step = { path: relativePath(this.cwd, path), before: null, after };
    // What stands there now is either the original, which has its own copy, or the agent's.
    const isOriginal = sameBytes(this.capture(path), this.original);
    const { taskId } = this.plan.turn;
    try {
      if (realPath(dirname(path)) !== dirname(path))
        return 'a folder above it became a link during the task.';
      runSteps(
        this.cwd,
        [step],
        this.blobs,
        this.store.saved(taskId, isOriginal ? 'previous' : 'replaced'),
      );
    } catch (error) {
      return messageOf(error);
    }
    this.ownWrites.add(path);
    return undefined;
  }

  private fileOf(bytes: Buffer, mode = 0o644): FileState {
    return { kind: 'file', mode, hash: this.blobs.put(bytes) };
  }

  private deliver(path: string, bytes: Buffer): boolean {
    const previousSavedAt = this.saveOriginal(path);
    this.undelivered = this.write(path, this.fileOf(bytes, this.original?.mode));
    if (this.undelivered) return false;
    const { mimeType } = this.note(path, bytes, previousSavedAt);
    if (imageTypeByName(path)?.mimeType !== mimeType) {
      this.warnings.push({
        code: 'extension_mismatch',
        message: `${path} holds ${mimeType}, whatever its name says. The bridge converts nothing.`,
      });
    }
    return true;
  }

  /** Saves an image under a new name: in the working folder, or else in the bridge's home. */
  private keep(bytes: Buffer): void {
    const { imageFolder, turn } = this.plan;
    const name = `${turn.taskId}-${this.found.size + 1}${imageTypeOf(bytes)?.extensions[0]}`;
    if (imageFolder && this.write(join(imageFolder, name), this.fileOf(bytes)) === undefined) {
      this.note(join(imageFolder, name), bytes);
      return;
    }
    mkdirSync(this.store.saved(turn.taskId), PRIVATE_FOLDER);
    writeAtomic(this.store.saved(turn.taskId, name), bytes);
    const { path } = this.note(this.store.saved(turn.taskId, name), bytes);
    this.warnings.push({
      code: 'image_outside_project',
      message: `This image could not be saved in the working folder, and is at ${path}.`,
    });
  }

  private note(path: string, bytes: Buffer, previousSavedAt?: string): Artifact {
    const artifact = {
      path,
      mimeType: imageTypeOf(bytes)?.mimeType ?? '',
      bytes: bytes.length,
      previousSavedAt,
    };
    this.found.set(path, artifact);
    return artifact;
  }
}

function artifactInvalid(message: string, next: string, resetsAt?: string): BridgeError {
  return new BridgeError('artifact_invalid', message, next, { phase: 'artifacts', resetsAt });
}

function noImage(problems: string[], log: TurnLog): BridgeError {
  const resetsAt = log.imageErrors.find((error) => error.resetsAt)?.resetsAt;
  const said = log.answer && `Codex said: ${oneLine(redact(log.answer), 1000)}`;
  const next = resetsAt
    ? `Do not retry before ${resetsAt}. Tell the user that the image limit is reached.`
    : 'Continue the thread once and ask for the image tool by name. If that fails too, tell the user; do not describe a picture instead.';
  return artifactInvalid(
    ['The task made no valid image.', ...problems, said].filter(Boolean).join(' '),
    next,
    resetsAt,
  );
}
