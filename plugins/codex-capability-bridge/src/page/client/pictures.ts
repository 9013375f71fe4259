import { type Artifact, byPicture, largestOf } from '../../tasks/result.ts';
import type { Outcome } from '../../tools/tool.ts';
import type { PictureRequest } from '../protocol.ts';
import { post } from './connection.ts';
import { showDialog } from './dialog.ts';
import { button, type Child, el, fill, withProps } from './dom.ts';
import { whenNear } from './lazy.ts';
import { pathFrom } from './pieces.ts';

function enlarge(image: HTMLImageElement): void {
  const copy = withProps(el('img'), { src: image.src, alt: image.alt });
  const dialog = el('dialog', 'enlarged chequered', copy);
  dialog.onclick = () => dialog.close();
  void showDialog(dialog);
}

/** An image's own request could not carry the secret, so the bytes are fetched. */
async function load(frame: HTMLButtonElement, request: PictureRequest, alt: string): Promise<void> {
  const response = await post('picture', request).catch(() => undefined);
  if (response?.status === 404 && !request.isKept && !request.isPrevious)
    return load(frame, { ...request, isKept: true }, alt);
  if (!response?.ok) {
    frame.classList.remove('chequered');
    fill(frame, response ? 'Changed or removed since the task' : 'Not loaded. Try again');
    frame.disabled = !!response;
    frame.onclick = () => load(frame, request, alt);
    return;
  }
  const image = withProps(el('img'), { src: URL.createObjectURL(await response.blob()), alt });
  addEventListener('hashchange', () => URL.revokeObjectURL(image.src), { once: true });
  frame.classList.add('chequered');
  frame.onclick = () => enlarge(image);
  fill(frame, image, request.isKept && el('span', 'tag gone', 'Since changed or removed'));
}

function frameOf(request: PictureRequest, alt: string, tag?: string): HTMLElement {
  const frame = button('', () => {}, 'frame chequered');
  whenNear(frame, () => load(frame, request, alt));
  return el('div', 'framed', frame, tag && el('span', 'tag', tag));
}

function factsOf({ width, height, bytes, transparent }: Artifact): string {
  const size = `${Math.ceil(bytes / 1000).toLocaleString('en-US')} kB`;
  const facts = [width && `${width} × ${height}`, size, transparent && 'transparent'];
  return facts.filter(Boolean).join(' · ');
}

function fileLine(cwd: string, artifact: Artifact): Child {
  return [el('strong', 'mono', pathFrom(cwd, artifact.path)), el('p', 'dim', factsOf(artifact))];
}

function promptOf(prompt: string): HTMLElement {
  const text = withProps(el('p', 'prompt', prompt), { tabIndex: 0 });
  text.onfocus = () => text.classList.add('unfolded');
  return text;
}

/** A card for each of a task's pictures, with all of its files. An edit has the picture that it replaced beside it. */
export function pictureCards(task: Outcome, footer?: () => Child): HTMLElement[] {
  const { taskId = '', cwd = '', artifacts = [] } = task;
  return byPicture(artifacts).map((files) => {
    const shown = largestOf(files);
    const index = artifacts.indexOf(shown);
    const { previousSavedAt: isEdit, variant } = shown;
    const name = pathFrom(cwd, shown.path);
    const prompt = files.find((file) => file.prompt)?.prompt;
    const frames = [
      isEdit && frameOf({ taskId, index, isPrevious: true }, `${name}, before`, 'Before'),
      frameOf({ taskId, index }, name, variant ? `Variant ${variant}` : isEdit && 'After'),
    ];
    const caption = el(
      'figcaption',
      '',
      files.map((file) => fileLine(cwd, file)),
      prompt && promptOf(prompt),
      footer?.(),
    );
    return el('figure', isEdit ? 'edit' : '', el('div', 'frames', frames), caption);
  });
}
