import { parse } from 'node:path';
import { mayWrite } from '../access/access.ts';
import type { MadeImage } from '../agents/agent.ts';
import type { BridgeError } from '../base/errors.ts';
import { advise, guideModel, type Next, option } from '../base/next.ts';
import { isInside } from '../base/paths.ts';
import { redact } from '../base/redact.ts';
import { oneLine } from '../base/text.ts';
import type { WarningName } from '../base/warnings.ts';
import { IMAGE_FORMATS, imageTypeByName, imageTypeOf } from '../images/files.ts';
import type { Size } from '../images/png/format.ts';
import { type FileState, sameBytes } from '../patch/patch.ts';
import type { ImageFailure } from '../tasks/events.ts';
import { fit } from './image-fitting.ts';
import { nameAfter } from './image-names.ts';
import { ImageSaver } from './image-saver.ts';
import type { Collector, TurnYield, Workplace } from './kind.ts';
import { artifactInvalid, Outputs } from './outputs.ts';

export interface ImageSpec {
  /** The task fails with no image. */
  isRequired: boolean;
  /** The thread has made images, so the task fails if it tries again and gets none. */
  isExpected: boolean;
  /** The request's `outputPath` is one of these two: a file for one image, or a folder for all. */
  outputPath?: string;
  setFolder?: string;
  /** Where other images go. Absent where the policy does not allow that folder. */
  folder?: string;
  size?: Size;
  /** For names that are made from prompts. */
  redactEmails?: boolean;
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
  private readonly saver: ImageSaver;
  private readonly failures: ImageFailure[] = [];
  /** The paths of the images that should be transparent. */
  private readonly meantTransparent = new Set<string>();
  /** What `outputPath` held before the task, and what the bridge has put there since. */
  private previous: FileState | null;
  private placed?: FileState;
  /** Why a good image is not at `outputPath`. */
  private obstacle?: string;
  private generated = 0;

  constructor(
    private readonly spec: ImageSpec,
    private readonly workplace: Workplace,
  ) {
    this.outputs = new Outputs(workplace);
    this.saver = new ImageSaver(workplace, this.outputs, spec.outputPath);
    this.previous = spec.outputPath ? this.outputs.capture(spec.outputPath) : null;
  }

  async collect(turn: TurnYield): Promise<void> {
    const { outputPath } = this.spec;
    const images = turn.images.filter(({ bytes }) => imageTypeOf(bytes));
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
    for (const image of images) if (!placed?.bytes.equals(image.bytes)) await this.keep(image);
    if (placed && images.length > 1) this.sayWhichWasPlaced(images.indexOf(placed), images.length);
    this.generated += images.length;
  }

  async verify(answers: string[]): Promise<void> {
    const { outputPath, isRequired, isExpected } = this.spec;
    const { failures } = this;
    const { artifacts } = this.saver;
    if (this.obstacle) {
      throw artifactInvalid(
        `The image could not be saved at ${outputPath}: ${this.obstacle}`,
        'Do not make it again. It is at the path in "artifacts".',
      );
    }
    const hasToolFailed = this.generated === 0 && failures.length > 0;
    if (isRequired && !outputPath && !hasToolFailed) await this.adoptAgentsImages();
    const hasImage = outputPath ? artifacts.has(outputPath) : artifacts.size > 0;
    if (!hasImage && (isRequired || (isExpected && failures.length > 0)))
      throw noImage(failures, answers);
    for (const { message } of failures) this.warn('image_failed', message);
    if (isRequired && this.generated === 0) {
      this.warn(
        'not_from_image_tool',
        'The agent made this image by other means than the image tool.',
      );
    }
    // Beside the file at `outputPath`, the others are drafts.
    for (const path of outputPath ? [outputPath] : artifacts.keys()) {
      if (this.meantTransparent.has(path) && artifacts.get(path)?.transparent === false)
        this.warn('not_transparent', `Codex asked for transparency, but ${path} is opaque.`);
    }
  }

  /** Puts the turn's best image at `path` and returns it. With none, `path` is left as it was found. */
  private async fillOutput(
    path: string,
    images: MadeImage[],
    wasLetOut: boolean,
  ): Promise<MadeImage | undefined> {
    const { access } = this.workplace;
    const now = this.outputs.capture(path);
    // Where the agent cannot write, a change is the user's or another task's.
    const isClosed = access.isSandboxed && !wasLetOut && !mayWrite(access, path);
    if (isClosed && !this.placed) this.previous = now;
    const expected = this.placed ?? this.previous;
    const isAgents = !isClosed && !sameBytes(now, expected);
    // An image that the agent put there is its finished version, unless the tool gave it nothing.
    const hasToolFailed = images.length === 0 && this.failures.length > 0;
    const finished = isAgents && !hasToolFailed ? this.imageIn(now) : undefined;
    const last = images.at(-1);
    const chosen = finished
      ? (images.find(({ bytes }) => bytes.equals(finished)) ?? {
          bytes: finished,
          wantsTransparency: last?.wantsTransparency,
        })
      : last;
    if (chosen) return (await this.deliver(path, chosen)) ? chosen : undefined;
    if (isAgents) await this.outputs.write(path, expected, 'replaced');
    return undefined;
  }

  private async deliver(path: string, image: MadeImage): Promise<boolean> {
    const { outputs, previous } = this;
    const fitted = await fit(image.bytes, this.spec.size);
    const file = outputs.fileOf(fitted.bytes, previous?.mode);
    const previousSavedAt = outputs.savePrevious(path, previous);
    // What stands there now is either the previous file, which has its own copy, or the agent's.
    const saveAs = sameBytes(outputs.capture(path), previous) ? 'previous' : 'replaced';
    this.obstacle = await outputs.write(path, file, saveAs);
    if (this.obstacle) return false;
    this.placed = file;
    if (image.wantsTransparency) this.meantTransparent.add(path);
    const { mimeType } = this.saver.announce(path, fitted, {
      prompt: image.prompt,
      previousSavedAt,
    });
    if (imageTypeByName(path)?.mimeType !== mimeType) {
      this.warn(
        'extension_mismatch',
        `${path} holds ${mimeType}, whatever its name says. The bridge converts nothing.`,
      );
    }
    return true;
  }

  /** `index` is negative for an image that the agent finished itself. */
  private sayWhichWasPlaced(index: number, count: number): void {
    const which = index < 0 ? "The agent's own version" : `Number ${index + 1}`;
    this.warn(
      'several_images',
      `${count} images were made. ${which} is at ${this.spec.outputPath}, and "artifacts" lists the others after it.`,
      advise`For a set, end ${option('outputPath')} with "/".`,
    );
  }

  private async keep(
    { bytes, prompt, wantsTransparency }: MadeImage,
    title = prompt,
  ): Promise<void> {
    const { setFolder, folder, size, redactEmails } = this.spec;
    const stem = setFolder
      ? nameAfter(title, redactEmails)
      : `${this.workplace.taskId}-${this.saver.artifacts.size + 1}`;
    const path = this.saver.keep(await fit(bytes, size), setFolder ?? folder, stem, prompt);
    if (wantsTransparency) this.meantTransparent.add(path);
  }

  /** Those in the set's folder always count. Others count where the task has no other image. */
  private async adoptAgentsImages(): Promise<void> {
    const { setFolder, size } = this.spec;
    const { artifacts } = this.saver;
    if (!setFolder && artifacts.size > 0) return;
    const changed = await this.workplace.changedSoFar();
    const paths = changed.filter((path) => imageTypeByName(path) && !artifacts.has(path));
    for (const path of paths) if (setFolder && isInside(setFolder, path)) await this.adopt(path);
    if (artifacts.size > 0) return;
    for (const path of paths) {
      if (setFolder || size) await this.keepCopyOf(path);
      else await this.adopt(path);
    }
  }

  private async adopt(path: string): Promise<void> {
    const { outputs } = this;
    const state = outputs.capture(path);
    const bytes = this.imageIn(state);
    if (!bytes) return;
    const fitted = await fit(bytes, this.spec.size);
    const obstacle =
      fitted.original &&
      (await outputs.write(path, outputs.fileOf(fitted.bytes, state?.mode), 'replaced'));
    if (obstacle) await this.keepCopyOf(path);
    else this.saver.announce(path, fitted);
  }

  private async keepCopyOf(path: string): Promise<void> {
    const bytes = this.imageIn(this.outputs.capture(path));
    if (bytes) await this.keep({ bytes }, parse(path).name);
  }

  private imageIn(state: FileState | null): Buffer | undefined {
    const bytes = this.outputs.bytesOf(state);
    return bytes && imageTypeOf(bytes) ? bytes : undefined;
  }

  private warn(code: WarningName, message: string, next?: Next): void {
    this.workplace.record({ type: 'warning', code, message, next });
  }
}
