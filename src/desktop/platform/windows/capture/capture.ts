import { DeskhandError } from '../../../../core/error.ts';
import { intersection, type Rect, type Size } from '../../../../core/geometry.ts';
import type { Bitmap } from '../../../../core/pictures/bitmap.ts';
import { koffi, type Pointer, sizeOf } from '../../native/ffi.ts';
import { BITMAPINFOHEADER, gdi32, user32 } from '../api.ts';
import { dpiScalingOf, virtualScreen } from '../displays.ts';
import { isResponding, requireDesktop, requireResponsive, windowName } from '../preconditions.ts';
import { threadAndProcessOf } from '../processes.ts';
import { frameOf, isListed, isOverlay, outerRectOf, visibleWindows } from '../window-list.ts';
import { bitmapOf, isBlank, type Surface } from './pixels.ts';

const SRCCOPY = 0x00cc0020;
const CAPTUREBLT = 0x40000000;
const PW_RENDERFULLCONTENT = 2;

export function capture({ x, y, width, height }: Rect): Bitmap {
  requireDesktop();
  using canvas = new Canvas({ width, height });
  const screen = user32.GetDC(0);
  const copied = gdi32.BitBlt(canvas.context, 0, 0, width, height, screen, x, y, SRCCOPY | CAPTUREBLT);
  user32.ReleaseDC(0, screen);
  if (!copied) {
    const remedy = 'A Remote Desktop session has no screen while its window is minimized.';
    throw new DeskhandError('unavailable', 'Windows did not give a picture of the screen.', remedy);
  }
  return bitmapOf(canvas.surface(), { x: 0, y: 0, width, height });
}

export function captureWindow(hwnd: number): { bitmap: Bitmap; rect: Rect } {
  requireDesktop();
  const rect = frameOf(hwnd);
  const bitmap = isResponding(hwnd) ? printWindow(hwnd, rect) : undefined;
  if (bitmap) return { bitmap, rect };
  // PrintWindow fails for elevated and hung programs and some games, so copy them from the screen.
  const shown = intersection(rect, virtualScreen());
  if (shown && !isCovered(hwnd, shown)) return { bitmap: capture(shown), rect: shown };
  requireResponsive(hwnd);
  const cause = `The window ${windowName(hwnd)} is covered, and its program does not draw what is out of sight.`;
  throw new DeskhandError('not_actionable', cause, 'Call desktop_window_activate first.');
}

function printWindow(hwnd: number, frame: Rect): Bitmap | undefined {
  const outerRect = outerRectOf(hwnd);
  using canvas = new Canvas(outerRect);
  // Without the flag, whatever the GPU draws comes out black: browsers, Office, Store apps.
  if (!user32.PrintWindow(hwnd, canvas.context, PW_RENDERFULLCONTENT)) return undefined;
  const surface = canvas.surface();
  if (isBlank(surface)) return undefined;
  // A program that is not DPI-aware may draw unscaled, in the top left corner.
  const scaling = dpiScalingOf(hwnd);
  const isUnscaled = scaling > 1 && isBlank(surface, Math.ceil(outerRect.height / scaling) + 1);
  return bitmapOf(surface, { ...frame, x: frame.x - outerRect.x, y: frame.y - outerRect.y }, isUnscaled ? scaling : 1);
}

/** The window's own open menu does not count as covering it. */
function isCovered(hwnd: number, rect: Rect): boolean {
  const stack = visibleWindows();
  const isOwnMenu = (other: number) =>
    !isListed(other, undefined) && threadAndProcessOf(other).threadId === threadAndProcessOf(hwnd).threadId;
  return stack
    .slice(0, Math.max(0, stack.indexOf(hwnd)))
    .some(
      (above) =>
        !user32.IsIconic(above) && !isOverlay(above) && !isOwnMenu(above) && intersection(frameOf(above), rect),
    );
}

/** A black bitmap that GDI can draw on and we can read. */
class Canvas implements Disposable {
  readonly context: number;
  readonly #size: Size;
  readonly #bitmap: number;
  readonly #bits: Pointer;

  constructor({ width, height }: Size) {
    const header = {
      biSize: sizeOf(BITMAPINFOHEADER),
      biWidth: width,
      // Negative puts the top row first.
      biHeight: -height,
      biPlanes: 1,
      biBitCount: 32,
      biCompression: 0,
      biSizeImage: 0,
      biXPelsPerMeter: 0,
      biYPelsPerMeter: 0,
      biClrUsed: 0,
      biClrImportant: 0,
    };
    const bits: [Pointer | null] = [null];
    this.#bitmap = gdi32.CreateDIBSection(0, header, 0, bits, 0, 0);
    if (!this.#bitmap || !bits[0])
      throw new DeskhandError('failed', `Windows cannot make a picture of ${width} × ${height}.`);
    this.#bits = bits[0];
    this.#size = { width, height };
    this.context = gdi32.CreateCompatibleDC(0);
    gdi32.SelectObject(this.context, this.#bitmap);
  }

  /** Valid until the canvas is disposed of. */
  surface(): Surface {
    gdi32.GdiFlush();
    const { width, height } = this.#size;
    return { width, height, pixels: new Uint32Array(koffi.view(this.#bits, width * height * 4)) };
  }

  [Symbol.dispose](): void {
    gdi32.DeleteDC(this.context);
    gdi32.DeleteObject(this.#bitmap);
  }
}
