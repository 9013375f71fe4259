import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { BridgeError } from '../../base/errors.ts';
import { PRIVATE_FOLDER, writeAtomic } from '../../base/files.ts';
import { advise, guideModel } from '../../base/next.ts';
import { redact } from '../../base/redact.ts';
import { oneLine } from '../../base/text.ts';
import type { WarningName } from '../../base/warnings.ts';
import type { ImageFailure } from '../../tasks/events.ts';
import type { Artifact } from '../../tasks/result.ts';
import { mayWrite } from '../../workspace/access.ts';
import { type FileState, sameBytes } from '../../workspace/blobs.ts';
import { IMAGE_FORMATS, imageTypeByName, imageTypeOf } from '../../workspace/images.ts';
import type { Collector, TurnYield, Workplace } from './kind.ts';
import { artifactInvalid, Outputs } from './outputs.ts';

export interface ImageSpec {
  /** The task fails with no image. */
  isRequired: boolean;
  /** The thread has made images, so the task fails if it tries again and gets none. */
  isExpected: boolean;
  outputPath?: string;
  /** Where other images go. Absent where the policy does not allow that folder. */
  folder?: string;
}

function noImage(failures: ImageFailure[], answers: string[]): BridgeError {
  const resetsAt = failures.find((failure) => failure.resetsAt)?.resetsAt;
  const said = answers.length > 0 && `Codex said: ${oneLine(redact(answers.join(' ')), 1000)}`;
  const sentences = [
    'The task made no valid image.',
    ...failures.map(({ message }) => message),
    said,
  ];
  const next = resetsAt
    ? advise`Do not retry before ${resetsAt}. ${guideModel('Tell the user that the image limit is reached.')}`
    : advise`Continue the thread once and ask for the image tool by name. ${guideModel('If that fails too, tell the user; do not describe a picture instead.')}`;
  return artifactInvalid(sentences.filter(Boolean).join(' '), next, resetsAt);
}

/** Saves each turn's good images, and leaves nothing bad at `outputPath`. */
export class ImageCollector implements Collector {
  private readonly outputs: Outputs;
  private readonly delivered = new Set<string>();
  private readonly failures: ImageFailure[] = [];
  /** What `outputPath` held before the task. */
  private previous: FileState | null;
  /** Why a good image is not at `outputPath`. */
  private obstacle?: string;
  private generated = 0;

  constructor(
    private readonly spec: ImageSpec,
    private readonly workplace: Workplace,
  ) {
    this.outputs = new Outputs(workplace);
    this.previous = spec.outputPath ? this.outputs.capture(spec.outputPath) : null;
  }

  async collect(turn: TurnYield): Promise<void> {
    const { outputPath } = this.spec;
    const images = turn.images.filter(imageTypeOf);
    this.failures.push(...turn.imageFailures);
    if (images.length < turn.images.length) {
      this.failures.push({
        type: 'image_failed',
        message: `The bytes that came back are no ${IMAGE_FORMATS} image.`,
      });
    }
    const placed = outputPath
      ? await this.fillOutput(outputPath, images, turn.wasLetOut)
      : undefined;
    for (const bytes of images) if (!placed?.equals(bytes)) await this.keep(bytes);
    this.generated += images.length;
  }

  async verify(answers: string[]): Promise<void> {
    const { outputPath, isRequired, isExpected } = this.spec;
    const { failures } = this;
    if (this.obstacle) {
      throw artifactInvalid(
        `The image could not be saved at ${outputPath}: ${this.obstacle}`,
        'Do not make it again. It is at the path in "artifacts".',
      );
    }
    if (isRequired && !outputPath && this.delivered.size + failures.length === 0)
      await this.findAgentsImages();
    const hasImage = outputPath ? this.delivered.has(outputPath) : this.delivered.size > 0;
    if (!hasImage && (isRequired || (isExpected && failures.length > 0)))
      throw noImage(failures, answers);
    for (const { message } of failures) this.warn('image_failed', message);
    if (isRequired && this.generated === 0) {
      this.warn(
        'not_from_image_tool',
        'The agent made this image by other means than the image tool.',
      );
    }
  }

  /** Puts the turn's best image at `path` and returns it. With none, `path` is left as it was found. */
  private async fillOutput(
    path: string,
    images: Buffer[],
    wasLetOut: boolean,
  ): Promise<Buffer | undefined> {
    const { access } = this.workplace;
    const now = this.outputs.capture(path);
    const isOurs = this.delivered.has(path);
    // Where the agent cannot write, a change is the user's or another task's.
    const isClosed = access.isSandboxed && !wasLetOut && !mayWrite(access, path);
    if (isClosed && !isOurs) this.previous = now;
    const isAgents = !isOurs && !sameBytes(now, this.previous);
    // An image that the agent put there is its finished version, unless the tool gave it nothing.
    const hasToolFailed = images.length === 0 && this.failures.length > 0;
    const finished = isAgents && !hasToolFailed ? this.imageIn(now) : undefined;
    const chosen = finished ?? images.at(-1);
    if (chosen) return (await this.deliver(path, chosen)) ? chosen : undefined;
    if (isAgents) await this.outputs.write(path, this.previous, 'replaced');
    return undefined;
  }

  private async deliver(path: string, bytes: Buffer): Promise<boolean> {
    const { outputs, previous } = this;
    const previousSavedAt = outputs.savePrevious(path, previous);
    // What stands there now is either the previous file, which has its own copy, or the agent's.
    const saveAs = sameBytes(outputs.capture(path), previous) ? 'previous' : 'replaced';
    this.obstacle = await outputs.write(path, outputs.fileOf(bytes, previous?.mode), saveAs);
    if (this.obstacle) return false;
    const { mimeType } = this.announce(path, bytes, previousSavedAt);
    if (imageTypeByName(path)?.mimeType !== mimeType) {
      this.warn(
        'extension_mismatch',
        `${path} holds ${mimeType}, whatever its name says. The bridge converts nothing.`,
      );
    }
    return true;
  }

  /** Saves an image under a new name: in the working folder, or else in the bridge's home. */
  private async keep(bytes: Buffer): Promise<void> {
    const { store, taskId } = this.workplace;
    const { outputs, spec } = this;
    const name = `${taskId}-${this.delivered.size + 1}${imageTypeOf(bytes)?.extensions[0]}`;
    const inProject = spec.folder && join(spec.folder, name);
    if (inProject && !(await outputs.write(inProject, outputs.fileOf(bytes), 'replaced'))) {
      this.announce(inProject, bytes);
      return;
    }
    const path = join(store.savedFolder(taskId), name);
    mkdirSync(dirname(path), PRIVATE_FOLDER);
    writeAtomic(path, bytes);
    this.announce(path, bytes);
    this.warn(
      'image_outside_project',
      `This image could not be saved in the working folder, and is at ${path}.`,
    );
  }

  private async findAgentsImages(): Promise<void> {
    const changed = await this.workplace.changedSoFar();
    for (const path of changed.filter(imageTypeByName)) {
      const bytes = this.imageIn(this.outputs.capture(path));
      if (bytes) this.announce(path, bytes);
    }
  }

  private imageIn(state: FileState | null): Buffer | undefined {
    const bytes = this.outputs.bytesOf(state);
    return bytes && imageTypeOf(bytes) ? bytes : undefined;
  }

  private announce(path: string, bytes: Buffer, previousSavedAt?: string): Artifact {
    const mimeType = imageTypeOf(bytes)?.mimeType ?? '';
    const artifact = { path, mimeType, bytes: bytes.length, previousSavedAt };
    this.delivered.add(path);
    this.workplace.record({ type: 'artifact', artifact, isOutput: path === this.spec.outputPath });
    return artifact;
  }

  private warn(code: WarningName, message: string): void {
    this.workplace.record({ type: 'warning', code, message });
  }
}
