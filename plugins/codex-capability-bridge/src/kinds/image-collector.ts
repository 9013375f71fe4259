import { readFileSync } from 'node:fs';
import { parse } from 'node:path';
import type { BridgeError } from '../base/errors.ts';
import { advise, guideModel, type Next, option } from '../base/next.ts';
import { isInside } from '../base/paths.ts';
import { redact } from '../base/redact.ts';
import { oneLine } from '../base/text.ts';
import type { WarningName } from '../base/warnings.ts';
import {
  formatOf,
  IMAGE_FORMATS,
  imageTypeByName,
  imageTypeOf,
  JPEG_TYPE,
  suitsName,
} from '../images/files.ts';
import type { Size } from '../images/png/format.ts';
import type { FileState } from '../patch/patch.ts';
import type { ImageFailure } from '../tasks/events.ts';
import { saveConversions, savedConversion } from './image-conversions.ts';
import { type Draft, finishedAmong, fitDraft } from './image-drafts.ts';
import { ImageFile, unlessBroken } from './image-file.ts';
import { type Fitted, fit } from './image-fitting.ts';
import { nameAfter } from './image-names.ts';
import { ImageSaver } from './image-saver.ts';
import type { ImageSource } from './image-source.ts';
import type { ImageTarget } from './image-targets.ts';
import type { Collector, Picture, TurnYield, Workplace } from './kind.ts';
import { artifactInvalid, numbered, Outputs } from './outputs.ts';

export interface ImageSpec {
  /** The task fails with no image. */
  isRequired: boolean;
  /** The thread has made images, so the task fails if it tries again and gets none. */
  isExpected: boolean;
  /** The request names files for one image, or a folder for all, or neither. */
  targets: ImageTarget[];
  setFolder?: string;
  /** Of a variant: the files that it is to convert its picture to. */
  conversions?: ImageTarget[];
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
  /** What the named files were last made from. */
  private picture?: Picture;
  private generated = 0;

  constructor(
    private readonly spec: ImageSpec,
    private readonly workplace: Workplace,
  ) {
    this.outputs = new Outputs(workplace);
    this.saver = new ImageSaver(workplace, this.outputs);
    this.files = spec.targets.map((target) => this.fileFor(target));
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
    saveConversions(this.spec.conversions ?? [], this.workplace);
    if (images.some(({ variant }) => variant)) {
      for (const image of images) await this.fillVariant(image);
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

  private fileFor(target: ImageTarget): ImageFile {
    return new ImageFile(target, this.workplace, this.outputs, this.saver);
  }

  /** Makes the named files from the turn's best image, and gives that image unless one could not be written. */
  private async fillFiles(images: Picture[], wasLetOut: boolean): Promise<Picture | undefined> {
    const { files } = this;
    const drafts: Draft[] = [];
    for (const file of files) drafts.push({ file, own: await file.takeAgentsVersion(wasLetOut) });
    // An image that the agent put there is its finished version, unless the tool gave it nothing.
    if (files.length === 0 || (images.length === 0 && this.failures.length > 0)) return undefined;
    const last = images.at(-1) ?? this.picture;
    const finished = finishedAmong(drafts, !!last);
    const picture = finished
      ? (images.find(({ bytes }) => bytes.equals(finished)) ?? { ...last, bytes: finished })
      : last;
    if (!picture) return undefined;
    const isNew = picture !== this.picture;
    this.picture = picture;
    await this.deliver(picture, isNew ? drafts : drafts.filter(({ own }) => own));
    return files.some(({ obstacle }) => obstacle) ? undefined : picture;
  }

  /** A variant has the named files too, with its number in their names. */
  private async fillVariant(picture: Picture): Promise<void> {
    const { variant = 1, savedFolder } = picture;
    const drafts: Draft[] = [];
    for (const [index, target] of this.spec.targets.entries()) {
      const path = numbered(target.path, variant);
      const converted = savedFolder ? savedConversion(savedFolder, target, index) : undefined;
      const own = converted && (await unlessBroken(converted, path, this.workplace));
      drafts.push({ file: this.fileFor({ ...target, path }), own });
    }
    if (drafts.length > 0) await this.deliver(picture, drafts);
    else await this.keep(picture);
  }

  private async deliver(picture: Picture, drafts: Draft[]): Promise<void> {
    const { prompt, variant, wantsTransparency } = picture;
    const fittings: { file: ImageFile; fitted: Fitted; fallsBack: boolean }[] = [];
    for (const draft of drafts) {
      const { file } = draft;
      const fitted = await fitDraft(draft, picture.bytes, this.files.length > 1);
      fittings.push({ file, fitted, fallsBack: !suitsName(fitted.bytes, file.target.path) });
    }
    // A file that falls back to another extension comes last, or it could take another output's name.
    fittings.sort((one, other) => Number(one.fallsBack) - Number(other.fallsBack));
    for (const [index, { file, fitted }] of fittings.entries()) {
      const about = index === 0 ? { prompt, variant, isOutput: !variant } : { variant };
      await file.deliver(fitted, about, this.spec.folder);
      const canBeTransparent = formatOf(fitted.bytes)?.mimeType !== JPEG_TYPE;
      if (wantsTransparency && canBeTransparent && file.deliveredAt)
        this.meantTransparent.add(file.deliveredAt);
    }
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

  private async keep(picture: Picture, title = picture.prompt): Promise<void> {
    const { bytes, prompt, variant, wantsTransparency } = picture;
    const { setFolder, folder, size, redactEmails } = this.spec;
    const stem = setFolder ? nameAfter(title, redactEmails) : this.workplace.taskId;
    // In a set, the prompt tells the pictures apart.
    const number = variant ?? (setFolder ? undefined : this.saver.artifacts.size + 1);
    const name = number ? numbered(stem, number) : stem;
    const fitted = await fit(bytes, size);
    const path = this.saver.keep(fitted, setFolder ?? folder, name, { prompt, variant });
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
    const bytes = await this.imageIn(state, path);
    if (!bytes) return;
    const fitted = await fit(bytes, this.spec.size, path);
    const obstacle =
      fitted.original &&
      (await outputs.write(path, outputs.fileOf(fitted.bytes, state?.mode), 'replaced'));
    if (obstacle) await this.keepCopyOf(path);
    else this.saver.announce(path, fitted);
  }

  private async keepCopyOf(path: string): Promise<void> {
    const bytes = await this.imageIn(this.outputs.capture(path), path);
    if (bytes) await this.keep({ bytes }, parse(path).name);
  }

  private async imageIn(state: FileState | null, path: string): Promise<Buffer | undefined> {
    const bytes = this.outputs.bytesOf(state);
    return bytes && imageTypeOf(bytes) && unlessBroken(bytes, path, this.workplace);
  }

  private warn(code: WarningName, message: string, next?: Next): void {
    this.workplace.record({ type: 'warning', code, message, next });
  }
}
