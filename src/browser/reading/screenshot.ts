import { extname } from 'node:path';
import type { Protocol } from 'devtools-protocol';
import type { Answer, Call } from '../../core/call.ts';
import { contains, type Rect } from '../../core/geometry.ts';
import { LIMITS } from '../../core/limits.ts';
import { fitSize } from '../../core/pictures/fit.ts';
import { quote } from '../../core/text.ts';
import { describeScale } from '../../elements/picture.ts';
import { hasTarget, type Target } from '../../steps/step.ts';
import type { ElementHandle } from '../documents/documents.ts';
import { acrossNavigations } from '../documents/frames.ts';
import type { Tab } from '../tabs/tab.ts';
import { locate, retryUntilActionable } from '../targets.ts';
import { pictureBoxOf } from './coordinates.ts';

export interface ScreenshotRequest extends Target {
  path?: string;
  overwrite?: boolean;
  full_page?: boolean;
}

/** In page pixels. Chrome cannot draw more at once, and a model could read nothing in a longer strip. */
const MAX_SIDE = { file: 16_000, image: 8000 };
const FORMATS: Record<string, 'jpeg' | 'webp'> = { '.jpg': 'jpeg', '.jpeg': 'jpeg', '.webp': 'webp' };

export async function screenshot(tab: Tab, request: ScreenshotRequest, call: Call): Promise<Answer> {
  const { path, overwrite } = request;
  const file = path === undefined ? undefined : await tab.app.files.writable(path, overwrite, 'picture');
  const part = hasTarget(request)
    ? await retryUntilActionable(tab, call, async () =>
        pictureBoxOf(tab.documents, await locate(tab, request, call), call),
      )
    : request.full_page
      ? 'page'
      : 'view';
  const { rect, view, drawn, capture } = await frame(tab, part, MAX_SIDE[file ? 'file' : 'image'], call);
  if (file) {
    const data = await capture({ format: FORMATS[extname(file.path).toLowerCase()] ?? 'png' }, 1);
    await file.write(Buffer.from(data, 'base64'));
    return { text: `Saved ${quote(file.path)}, ${drawn.width}x${drawn.height}.` };
  }
  const size = fitSize(drawn);
  const scale = Math.max(size.width, size.height) / Math.max(drawn.width, drawn.height);
  let data = await capture({ format: 'jpeg', quality: 80, optimizeForSpeed: true }, scale);
  for (let quality = 40; data.length >= LIMITS.pictureBytes && quality >= 5; quality /= 2)
    data = await capture({ format: 'jpeg', quality }, scale);

  const exact = part === 'view' && size.width === view.width;
  tab.lastPicture.record({ rect, size, source: tab.frames.main.loaderId }, exact);
  const facts = describeScale({ ...rect, x: rect.x - view.x, y: rect.y - view.y }, size);
  const cropped = typeof part === 'object' ? ' (cropped)' : '';
  const how = size.width < rect.width ? ` (shrunk from ${rect.width}x${rect.height})` : cropped;
  return {
    text: exact ? `${facts}: its pixels are page pixels.` : `${facts}${how}.`,
    picture: { data: Buffer.from(data, 'base64'), mimeType: 'image/jpeg' },
  };
}

/** An element's pixels, at their full size and without loss. */
export async function capturePng(tab: Tab, element: ElementHandle, call: Call): Promise<Buffer> {
  const { capture } = await frame(tab, await pictureBoxOf(tab.documents, element, call), MAX_SIDE.image, call);
  return Buffer.from(await capture({ format: 'png', optimizeForSpeed: true }, 1), 'base64');
}

/** Works out the part of the page to capture, which may be given as a box in the viewport. */
async function frame(tab: Tab, part: Rect | 'page' | 'view', longest: number, call: Call) {
  const { documents, session } = tab;
  const [{ view, pixelRatio }, metrics] = await Promise.all([
    acrossNavigations(() => documents.main.call('documentInfo')),
    session.send('Page.getLayoutMetrics'),
  ]);
  // Chrome takes a clip in pixels of the unzoomed page.
  const zoom = metrics.cssVisualViewport.zoom ?? 1;
  const whole =
    part === 'view'
      ? view
      : part === 'page'
        ? metrics.cssContentSize
        : { ...part, x: part.x + view.x, y: part.y + view.y };
  const side = (length: number) => Math.max(1, Math.min(Math.round(length), longest));
  const rect = {
    x: Math.max(0, Math.round(whole.x)),
    y: Math.max(0, Math.round(whole.y)),
    width: side(whole.width),
    height: side(whole.height),
  };
  if (Math.max(whole.width, whole.height) > longest)
    call.notices.push(`Only the first ${longest} px of ${Math.round(Math.max(whole.width, whole.height))} are shown.`);
  const panes = part === 'page' ? await documents.main.call('panesWithMore') : [];
  if (panes.length > 0) {
    const lines = documents.render(panes.map((line) => ({ ...line, document: documents.main })));
    call.notices.push(`These scroll by themselves, and only their part in view is in the picture:\n${lines}`);
  }
  const inView = contains(view, rect) && contains(view, { x: rect.x + rect.width - 1, y: rect.y + rect.height - 1 });
  const capture = async (options: Protocol.Page.CaptureScreenshotRequest, scale: number) => {
    const zoomed = { x: rect.x * zoom, y: rect.y * zoom, width: rect.width * zoom, height: rect.height * zoom, scale };
    const clip = part === 'view' && scale === 1 ? undefined : zoomed;
    return (await session.send('Page.captureScreenshot', { ...options, clip, captureBeyondViewport: !inView })).data;
  };
  const drawn = { width: Math.round(rect.width * pixelRatio), height: Math.round(rect.height * pixelRatio) };
  return { rect, view, drawn, capture };
}
