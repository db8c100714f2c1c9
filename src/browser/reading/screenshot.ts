import { extname } from 'node:path';
import type { Protocol } from 'devtools-protocol';
import type { Answer, Call } from '../../core/call.ts';
import { contains } from '../../core/geometry.ts';
import { LIMITS } from '../../core/limits.ts';
import { fitSize } from '../../core/pictures/fit.ts';
import { quote } from '../../core/text.ts';
import { describeScale } from '../../elements/picture.ts';
import { hasTarget, type Target } from '../../steps/step.ts';
import { acrossNavigations } from '../documents/frames.ts';
import type { Tab } from '../tabs/tab.ts';
import { locate, retryUntilActionable } from '../targets.ts';
import { boxOf } from './coordinates.ts';

export interface ScreenshotRequest extends Target {
  path?: string;
  overwrite?: boolean;
  full_page?: boolean;
}

/** In page pixels. Chrome cannot draw more at once, and a model could read nothing in a longer strip. */
const MAX_SIDE = { file: 16_000, image: 8000 };
const FORMATS: Record<string, 'jpeg' | 'webp'> = { '.jpg': 'jpeg', '.jpeg': 'jpeg', '.webp': 'webp' };

export async function screenshot(tab: Tab, request: ScreenshotRequest, call: Call): Promise<Answer> {
  const documents = tab.documents;
  const file =
    request.path === undefined ? undefined : await tab.app.files.writable(request.path, request.overwrite, 'picture');
  const box = hasTarget(request)
    ? await retryUntilActionable(tab, call, async () => boxOf(documents, await locate(tab, request, call)))
    : undefined;
  const { view, pixelRatio } = await acrossNavigations(() => documents.main.call('documentInfo'));
  const whole = box
    ? { ...box, x: box.x + view.x, y: box.y + view.y }
    : request.full_page
      ? (await tab.session.send('Page.getLayoutMetrics')).cssContentSize
      : view;
  const longest = MAX_SIDE[file ? 'file' : 'image'];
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

  const exact = whole === view && size.width === view.width;
  tab.lastPicture.record({ rect, size, source: tab.frames.main.loaderId }, exact);
  const facts = describeScale({ ...rect, x: rect.x - view.x, y: rect.y - view.y }, size);
  const how = size.width < rect.width ? ` (shrunk from ${rect.width}x${rect.height})` : box ? ' (cropped)' : '';
  return {
    text: exact ? `${facts}: its pixels are page pixels.` : `${facts}${how}.`,
    picture: { data: Buffer.from(data, 'base64'), mimeType: 'image/jpeg' },
  };
}
