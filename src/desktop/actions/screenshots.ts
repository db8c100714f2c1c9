import { extname } from 'node:path';
import { intersection, type Rect } from '../../core/geometry.ts';
import { recycle } from '../../core/pictures/buffer-pool.ts';
import { pictureForModel } from '../../core/pictures/fit.ts';
import { fromBitmap } from '../../core/pictures/sharp.ts';
import { around } from '../../perception/layout/boxes.ts';
import type { OutputFile } from '../../policy/files.ts';
import type { DesktopContext } from '../context.ts';
import { Desktop } from '../desktop.ts';
import type { DesktopWindow, Screenshot } from '../platform/platform.ts';
import type { ScreenshotResult } from './result.ts';
import { findWindow, type WindowQuery } from './windows.ts';

/** Grey, beside a menu that reaches beyond its window. */
const BACKDROP = Buffer.from([128, 128, 128, 255]);

/** With `path`, the picture is saved at full size. Without, it is shrunk to fit the model. */
interface Output {
  path?: string;
  overwrite?: boolean;
}

export async function screenshotScreen(
  desktop: DesktopContext,
  args: Output & { region?: Rect },
): Promise<ScreenshotResult> {
  const file = await outputFile(desktop, args);
  return encode(desktop, await desktop.capture(args.region), file);
}

export async function screenshotWindow(desktop: DesktopContext, args: Output & WindowQuery): Promise<ScreenshotResult> {
  const file = await outputFile(desktop, args);
  const window = await findWindow(desktop, args);
  return encode(desktop, await withMenus(desktop, window, await desktop.captureWindow(window)), file, window);
}

/** Draws the window's open menus over it. The picture grows where they reach beyond it. */
async function withMenus(desktop: DesktopContext, window: DesktopWindow, own: Screenshot): Promise<Screenshot> {
  const [popups, bounds, focused] = await Promise.all([
    desktop.popups(),
    desktop.bounds(),
    desktop.platform.windows.focused(),
  ]);
  const front = (await desktop.windows()).filter(({ processId }) => processId === window.processId);
  // A menu tells only its program, and belongs to that one of its windows that is being used.
  if ((front.find(({ hwnd }) => hwnd === focused) ?? front[0])?.hwnd !== window.hwnd) return own;
  const menus = popups.filter(({ processId, rect }) => processId === window.processId && intersection(rect, bounds));
  if (menus.length === 0) return own;
  const parts = [own];
  for (const { rect } of menus.toReversed()) parts.push(await desktop.capture(rect));
  const rect = around(parts.map((part) => part.rect));
  const data = Buffer.alloc(rect.width * rect.height * 4, BACKDROP);
  for (const { bitmap, rect: at } of parts) {
    for (let row = 0; row < bitmap.height; row++) {
      const pixels = bitmap.data.subarray(row * bitmap.width * 4, (row + 1) * bitmap.width * 4);
      data.set(pixels, ((at.y - rect.y + row) * rect.width + at.x - rect.x) * 4);
    }
  }
  return { rect, bitmap: { width: rect.width, height: rect.height, data } };
}

async function outputFile({ app }: DesktopContext, { path, overwrite }: Output): Promise<OutputFile | undefined> {
  return path === undefined ? undefined : app.files.writable(path, overwrite, 'picture');
}

/** Encodes the screenshot, and records it as the one that `space: "screenshot"` refers to. */
async function encode(
  desktop: DesktopContext,
  { bitmap, rect }: Screenshot,
  file?: OutputFile,
  window?: DesktopWindow,
): Promise<ScreenshotResult> {
  const { coordinates } = desktop.app.use(Desktop);
  const bounds = await desktop.bounds();
  if (!file) {
    const { width, height, ...picture } = await pictureForModel(bitmap);
    recycle(bitmap);
    const scale = coordinates.show({ rect, size: { width, height }, window }, bounds);
    return { action: 'screenshot', window, output: { picture }, scale };
  }
  const format = ({ '.jpg': 'jpeg', '.jpeg': 'jpeg', '.webp': 'webp' } as const)[extname(file.path).toLowerCase()];
  await file.write(
    await fromBitmap(bitmap)
      .toFormat(format ?? 'png')
      .toBuffer(),
  );
  desktop.call.recordTarget(file.path);
  const scale = coordinates.show({ rect, size: { width: bitmap.width, height: bitmap.height }, window }, bounds);
  return { action: 'screenshot', window, output: { path: file.path }, scale };
}
