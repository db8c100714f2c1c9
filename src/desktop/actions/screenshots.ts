import { extname } from 'node:path';
import type { Answer } from '../../core/call.ts';
import { DeskhandError } from '../../core/error.ts';
import { recycle } from '../../core/pictures/buffer-pool.ts';
import { pictureForModel } from '../../core/pictures/fit.ts';
import { fromBitmap } from '../../core/pictures/sharp.ts';
import { quote } from '../../core/text.ts';
import type { OutputFile } from '../../policy/files.ts';
import { type DesktopContext, nameOf, type Screenshot } from '../context.ts';
import { Desktop } from '../desktop.ts';
import type { DesktopWindow } from '../platform/platform.ts';

const MOST_LISTED = 20;

/** The one window that `hwnd`, or else a part of its title, names; with neither, the one in front. */
export async function chooseWindow(
  desktop: DesktopContext,
  { hwnd, title }: { hwnd?: number; title?: string },
): Promise<DesktopWindow> {
  if (hwnd !== undefined) return desktop.window(hwnd);
  const plain = (text: string) => text.normalize().toLowerCase().trim();
  const matches =
    title === undefined
      ? [await desktop.frontWindow()].filter((window) => window !== undefined)
      : (await desktop.windows()).filter((window) => plain(window.title).includes(plain(title)));
  const [first] = matches;
  if (!first) {
    const cause = title === undefined ? 'No window is showing.' : `No window has ${quote(title)} in its title.`;
    throw new DeskhandError('not_found', cause, 'desktop_windows_list shows the windows.');
  }
  if (matches.length === 1) return first;
  const names = matches.slice(0, MOST_LISTED).map(nameOf).join('\n');
  throw new DeskhandError('ambiguous', `${matches.length} windows have that in their titles:\n${names}`, 'Pass hwnd.');
}

/** Gives a picture to the model, shrunk to fit, or to a file at its full size; and says how it maps to the desktop. */
export async function present(
  desktop: DesktopContext,
  { bitmap, rect }: Screenshot,
  file?: OutputFile,
  window?: DesktopWindow,
): Promise<Answer> {
  const { coordinates } = desktop.app.use(Desktop);
  const subject = window ? `Window ${nameOf(window)}` : 'Screen';
  const bounds = await desktop.bounds();
  if (!file) {
    const { width, height, ...picture } = await pictureForModel(bitmap);
    recycle(bitmap);
    return { picture, text: `${subject}, ${coordinates.show({ rect, size: { width, height }, window }, bounds)}` };
  }
  const format = ({ '.jpg': 'jpeg', '.jpeg': 'jpeg', '.webp': 'webp' } as const)[extname(file.path).toLowerCase()];
  await file.write(
    await fromBitmap(bitmap)
      .toFormat(format ?? 'png')
      .toBuffer(),
  );
  desktop.call.recordTarget(file.path);
  const size = { width: bitmap.width, height: bitmap.height };
  return { text: `Saved ${file.path}\n${subject}, ${coordinates.show({ rect, size, window }, bounds)}` };
}
