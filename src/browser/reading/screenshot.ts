import { extname } from 'node:path';
import type { Protocol } from 'devtools-protocol';
import type { Answer, Call } from '../../core/call.ts';
import { DeskhandError } from '../../core/error.ts';
import { contains, type Point, type Rect, type Size } from '../../core/geometry.ts';
import { LIMITS } from '../../core/limits.ts';
import { fitSize } from '../../core/pictures/fit.ts';
import { quote } from '../../core/text.ts';
import type { Documents, ElementHandle } from '../documents/documents.ts';
import { acrossNavigations } from '../documents/frames.ts';
import type { Tab } from '../tabs/tab.ts';
import { hasTarget, locate, retryUntilActionable, type Target } from '../targets.ts';

export interface ScreenshotRequest extends Target {
  path?: string;
  overwrite?: boolean;
  full_page?: boolean;
}

/** In page pixels. Chrome cannot draw more at once, and a model could read nothing in a longer strip. */
const LONGEST = { file: 16_000, image: 8000 };
const FORMATS: Record<string, 'jpeg' | 'webp'> = { '.jpg': 'jpeg', '.jpeg': 'jpeg', '.webp': 'webp' };

/** The last picture of a tab that the agent was shown, to map its pixels back. */
export class LastPicture {
  /** `rect` is measured from the top of the document. */
  shown: { rect: Rect; size: Size; loaderId: string } | undefined;
  inDoubt = false;
  readonly #tab: Tab;

  constructor(tab: Tab) {
    this.#tab = tab;
  }

  /** The point in the view. */
  async resolve(point: Point, space: 'page' | 'screenshot' | undefined): Promise<Point> {
    if (space === undefined && this.inDoubt) {
      const remedy = 'Pass space:"screenshot" for pixels of the last picture, or space:"page".';
      throw new DeskhandError(
        'bad_argument',
        'space is needed: a picture was shrunk or cropped, so x,y could mean two places.',
        remedy,
      );
    }
    if (space !== 'screenshot') return point;
    if (this.shown?.loaderId !== this.#tab.frames.main.loaderId) {
      throw new DeskhandError(
        'bad_argument',
        'space is "screenshot", but no picture of this page has been taken.',
        'Take one with browser_screenshot.',
      );
    }
    const { rect, size } = this.shown;
    if (!contains({ x: 0, y: 0, ...size }, point)) {
      throw new DeskhandError(
        'bad_argument',
        `${point.x},${point.y} is outside the last picture, ${size.width}x${size.height}.`,
      );
    }
    const { view } = await this.#tab.documents.main.call('documentInfo');
    return {
      x: rect.x + ((point.x + 0.5) * rect.width) / size.width - view.x,
      y: rect.y + ((point.y + 0.5) * rect.height) / size.height - view.y,
    };
  }
}

/** An element's box in the tab's view, once it has been scrolled to. */
export async function boxOf(documents: Documents, element: ElementHandle): Promise<Rect> {
  let box = await element.document.call('reveal', element.id);
  for (let frame = await documents.around(element.document); frame; frame = await documents.around(frame.document)) {
    await frame.document.call('nextFrame');
    const { x, y, scale } = await frame.document.call('frameBox', frame.id);
    box = { x: x + box.x * scale, y: y + box.y * scale, width: box.width * scale, height: box.height * scale };
  }
  return box;
}

export async function screenshot(tab: Tab, request: ScreenshotRequest, call: Call): Promise<Answer> {
  const documents = tab.documents;
  const file = request.path === undefined ? undefined : await tab.app.files.writable(request.path, request.overwrite);
  const box = hasTarget(request)
    ? await retryUntilActionable(tab, call, async () => boxOf(documents, await locate(tab, request, call)))
    : undefined;
  const { view, pixelRatio } = await acrossNavigations(() => documents.main.call('documentInfo'));
  const whole = box
    ? { ...box, x: box.x + view.x, y: box.y + view.y }
    : request.full_page
      ? (await tab.session.send('Page.getLayoutMetrics')).cssContentSize
      : view;
  const longest = LONGEST[file ? 'file' : 'image'];
  const side = (length: number) => Math.max(1, Math.min(Math.round(length), longest));
  const rect = {
    x: Math.max(0, Math.round(whole.x)),
    y: Math.max(0, Math.round(whole.y)),
    width: side(whole.width),
    height: side(whole.height),
  };
  if (Math.max(whole.width, whole.height) > longest)
    call.notices.push(`Only the first ${longest} px of ${Math.round(Math.max(whole.width, whole.height))} are shown.`);

  const drawn = { width: Math.round(rect.width * pixelRatio), height: Math.round(rect.height * pixelRatio) };
  const size = file ? drawn : fitSize(drawn);
  const scale = Math.max(size.width, size.height) / Math.max(drawn.width, drawn.height);
  const inView = contains(view, rect) && contains(view, { x: rect.x + rect.width - 1, y: rect.y + rect.height - 1 });
  const capture = async (options: Protocol.Page.CaptureScreenshotRequest) => {
    const clip = whole === view && scale === 1 ? undefined : { ...rect, scale };
    return (await tab.session.send('Page.captureScreenshot', { ...options, clip, captureBeyondViewport: !inView }))
      .data;
  };
  if (file) {
    await file.write(
      Buffer.from(await capture({ format: FORMATS[extname(file.path).toLowerCase()] ?? 'png' }), 'base64'),
    );
    return { text: `Saved ${quote(file.path)}, ${size.width}x${size.height}.` };
  }
  let data = await capture({ format: 'jpeg', quality: 80, optimizeForSpeed: true });
  for (let quality = 40; data.length >= LIMITS.pictureBytes && quality >= 5; quality /= 2)
    data = await capture({ format: 'jpeg', quality });

  const last = tab.lastPicture;
  last.shown = { rect, size, loaderId: tab.frames.main.loaderId };
  const exact = whole === view && size.width === view.width;
  last.inDoubt ||= !exact;
  const facts = `${size.width}x${size.height}, scale ${Number((size.width / rect.width).toFixed(4))}, origin ${Math.round(rect.x - view.x)},${Math.round(rect.y - view.y)}`;
  const how = size.width < rect.width ? ` (shrunk from ${rect.width}x${rect.height})` : box ? ' (cropped)' : '';
  return {
    text: exact ? `${facts}: its pixels are page pixels.` : `${facts}${how}.`,
    picture: { data: Buffer.from(data, 'base64'), mimeType: 'image/jpeg' },
  };
}
