import { readFileSync } from 'node:fs';
import { dirname, parse } from 'node:path';
import type { MadeImage } from '../agents/agent.ts';
import type { BridgeError } from '../base/errors.ts';
import { advise, guideModel, type Next, option } from '../base/next.ts';
import { isInside } from '../base/paths.ts';
import { redact } from '../base/redact.ts';
import { oneLine } from '../base/text.ts';
import type { WarningName } from '../base/warnings.ts';
import {
  formatByName,
  formatOf,
  IMAGE_FORMATS,
  imageTypeByName,
  imageTypeOf,
  isEncodable,
  JPEG_TYPE,
  PNG_TYPE,
} from '../images/files.ts';
import type { Size } from '../images/png/format.ts';
import type { FileState } from '../patch/patch.ts';
import type { ImageFailure } from '../tasks/events.ts';
import { ImageFile } from './image-file.ts';
import { fit } from './image-fitting.ts';
import { nameAfter } from './image-names.ts';
import { ImageSaver } from './image-saver.ts';
import type { ImageSource } from './image-source.ts';
import type { ImageTarget } from './image-targets.ts';
import type { Collector, TurnYield, Workplace } from './kind.ts';
import { artifactInvalid, Outputs } from './outputs.ts';

export interface ImageSpec {
  /** The task fails with no image. */
  isRequired: boolean;
  /** The thread has made images, so the task fails if it tries again and gets none. */
  isExpected: boolean;
  /** The request names files for one image, or a folder for all, or neither. */
  targets: ImageTarget[];
  setFolder?: string;
  /** Of an export: the picture, which no turn has to make. */
  source?: ImageSource;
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

/** Saves each turn's good images, and leaves nothing bad in the named files. */
export class ImageCollector implements Collector {
  private readonly outputs: Outputs;
  private readonly saver: ImageSaver;
  private readonly failures: ImageFailure[] = [];
  /** The paths of the images that should be transparent. */
  private readonly meantTransparent = new Set<string>();
  private readonly files: ImageFile[];
  private generated = 0;

  constructor(
    private readonly spec: ImageSpec,
    private readonly workplace: Workplace,
  ) {
    this.outputs = new Outputs(workplace);
    this.saver = new ImageSaver(workplace, this.outputs);
    this.files = spec.targets.map(
      (target) => new ImageFile(target, workplace, this.outputs, this.saver),
    );
  }

  async collect(turn: TurnYield): Promise<void> {
    const images = turn.images.filter(({ bytes }) => imageTypeOf(bytes));
    this.failures.push(...turn.imageFailures);
    if (images.length < turn.images.length) {
      this.failures.push({
        type: 'image_failed',
        message: `The bytes that came back are no ${IMAGE_FORMATS} image.`,
      });
    }
    this.generated += images.length;
    if (images.some(({ variant }) => variant)) {
      for (const image of images) await this.keepVariant(image);
      return;
    }
    const placed = await this.fillFiles(images, turn.wasLetOut);
    for (const image of images) if (!placed?.bytes.equals(image.bytes)) await this.keep(image);
    if (placed && images.length > 1) this.sayWhichWasPlaced(images.indexOf(placed), images.length);
  }

  async verify(answers: string[]): Promise<void> {
    const { source, isRequired, isExpected } = this.spec;
    const { failures, files } = this;
    const { artifacts } = this.saver;
    if (source)
      await this.collect({
        images: [{ bytes: readFileSync(source.path), prompt: source.prompt }],
        imageFailures: [],
        wasLetOut: false,
      });
    const blocked = files.find(({ obstacle }) => obstacle);
    if (blocked) {
      throw artifactInvalid(
        `The image could not be saved at ${blocked.target.path}: ${blocked.obstacle}`,
        'Do not make it again. It is at the path in "artifacts".',
      );
    }
    const hasToolFailed = this.generated === 0 && failures.length > 0;
    if (isRequired && files.length === 0 && !hasToolFailed) await this.adoptAgentsImages();
    const hasImage = artifacts.size > 0;
    if (!hasImage && (isRequired || (isExpected && failures.length > 0)))
      throw noImage(failures, answers);
    for (const { message } of failures) this.warn('image_failed', message);
    if (isRequired && this.generated === 0) {
      this.warn(
        'not_from_image_tool',
        'The agent made this image by other means than the image tool.',
      );
    }
    for (const path of this.meantTransparent) {
      if (artifacts.get(path)?.transparent === false)
        this.warn('not_transparent', `Codex asked for transparency, but ${path} is opaque.`);
    }
  }

  /** Makes the named files from the turn's best image, and gives that image unless one could not be written. */
  private async fillFiles(images: MadeImage[], wasLetOut: boolean): Promise<MadeImage | undefined> {
    const { files } = this;
    const versions: (Buffer | undefined)[] = [];
    for (const file of files) versions.push(await file.takeAgentsVersion(wasLetOut));
    // An image that the agent put there is its finished version, unless the tool gave it nothing.
    if (files.length === 0 || (images.length === 0 && this.failures.length > 0)) return undefined;
    const last = images.at(-1);
    const isConversion = (bytes?: Buffer): boolean =>
      !!bytes && formatOf(bytes)?.mimeType !== PNG_TYPE;
    const finished = last && isConversion(versions[0]) ? undefined : versions[0];
    const chosen = finished
      ? (images.find(({ bytes }) => bytes.equals(finished)) ?? { ...last, bytes: finished })
      : last;
    if (!chosen) return undefined;
    for (const [index, file] of files.entries()) {
      const { path, size } = file.target;
      const own = versions[index];
      const isConverted =
        own &&
        isConversion(own) &&
        formatOf(own) === formatByName(path) &&
        (index === 0 || !isEncodable(path));
      const fitted = await fit(isConverted ? own : chosen.bytes, size, path);
      const isDerived = files.length > 1 || !fitted.bytes.equals(chosen.bytes);
      const original = isDerived ? chosen.bytes : undefined;
      const about = { prompt: index === 0 ? chosen.prompt : undefined, isOutput: index === 0 };
      // To scale is what several files are for.
      const isPlain = files.length > 1 && !fitted.isCropped;
      const warnings = fitted.warnings.filter(({ code }) => !isPlain || code !== 'image_resized');
      await file.deliver({ ...fitted, original, warnings }, about, this.spec.folder);
      if (
        chosen.wantsTransparency &&
        file.deliveredAt &&
        formatOf(fitted.bytes)?.mimeType !== JPEG_TYPE
      )
        this.meantTransparent.add(file.deliveredAt);
    }
    return files.some(({ obstacle }) => obstacle) ? undefined : chosen;
  }

  /** The user has not named these files, so none is replaced. */
  private async keepVariant({ bytes, prompt, variant }: MadeImage): Promise<void> {
    const { targets, setFolder, folder, size, redactEmails } = this.spec;
    for (const { path, size: ownSize } of targets) {
      const fitted = { ...(await fit(bytes, ownSize, path)), original: bytes };
      this.saver.keep(fitted, dirname(path), `${parse(path).name}-${variant}`, { prompt, variant });
    }
    if (targets.length > 0) return;
    const stem = setFolder ? nameAfter(prompt, redactEmails) : this.workplace.taskId;
    this.saver.keep(await fit(bytes, size), setFolder ?? folder, `${stem}-${variant}`, {
      prompt,
      variant,
    });
  }

  /** `index` is negative for an image that the agent finished itself. */
  private sayWhichWasPlaced(index: number, count: number): void {
    const which = index < 0 ? "The agent's own version" : `Number ${index + 1}`;
    this.warn(
      'several_images',
      `${count} images were made. ${which} is at ${this.files[0]?.deliveredAt}, and "artifacts" lists the others after it.`,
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
    const path = this.saver.keep(await fit(bytes, size), setFolder ?? folder, stem, { prompt });
    // Beside the named files, the others are drafts.
    if (wantsTransparency && this.files.length === 0) this.meantTransparent.add(path);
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
    const fitted = await fit(bytes, this.spec.size, path);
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
