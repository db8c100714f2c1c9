import { extname } from 'node:path';
import type { Rect } from '../../core/geometry.ts';
import { recycle } from '../../core/pictures/buffer-pool.ts';
import { pictureForModel } from '../../core/pictures/fit.ts';
import { fromBitmap } from '../../core/pictures/sharp.ts';
import type { OutputFile } from '../../policy/files.ts';
import type { DesktopContext } from '../context.ts';
import { Desktop } from '../desktop.ts';
import type { DesktopWindow, Screenshot } from '../platform/platform.ts';
import type { ScreenshotResult } from './result.ts';
import { findWindow, type WindowQuery } from './windows.ts';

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
  return encode(desktop, await desktop.captureWindow(window), file, window);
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
