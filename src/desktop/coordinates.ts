import { DeskhandError } from '../core/error.ts';
import type { Point, Rect, Size } from '../core/geometry.ts';
import { describeScale, LastPicture } from '../elements/picture.ts';
import type { Step } from '../steps/step.ts';
import { type DesktopContext, nameOf } from './context.ts';
import type { DesktopWindow } from './platform/platform.ts';

/** Maps the pixels of the last screenshot back to the desktop, following a window that has moved since. */
export class Coordinates {
  readonly #last = new LastPicture<DesktopWindow | undefined>('desktop');

  /** Records a screenshot of `rect`, or of `window` there, and says how its pixels relate to the desktop's. */
  show({ rect, size, window }: { rect: Rect; size: Size; window?: DesktopWindow }, desktop: Rect): string {
    const shrunk = size.width !== rect.width || size.height !== rect.height;
    const cropped = rect.x !== 0 || rect.y !== 0 || rect.width !== desktop.width || rect.height !== desktop.height;
    this.#last.record({ rect, size, source: window }, !shrunk && !cropped);
    const facts = describeScale(rect, size);
    if (!shrunk && !cropped) return `${facts}: its pixels are desktop pixels.`;
    const how = [cropped && 'cropped', shrunk && `shrunk from ${rect.width}x${rect.height}`].filter(Boolean);
    return `${facts} (${how.join(', ')}). With x,y pass space: "screenshot" for this picture's pixels, or "desktop".`;
  }

  /** The point on the desktop, and the window that it is meant for if it came from a screenshot of one. */
  async resolve(desktop: DesktopContext, given: Point, space: Step['space']): Promise<{ point: Point; hwnd?: number }> {
    const mapped = this.#last.toSurface(given, space === 'page' ? 'desktop' : space);
    if (!mapped) return { point: { x: Math.round(given.x), y: Math.round(given.y) } };
    const point = { x: Math.floor(mapped.point.x), y: Math.floor(mapped.point.y) };
    const window = mapped.source;
    if (!window) return { point };
    const then = window.window;
    const now = (await desktop.window(window.hwnd)).window;
    if (now.width !== then.width || now.height !== then.height) {
      const cause = `The window ${nameOf(window)} has changed its size since the last picture.`;
      throw new DeskhandError('stale_ref', cause, 'Take a new picture.');
    }
    return { point: { x: point.x + now.x - then.x, y: point.y + now.y - then.y }, hwnd: window.hwnd };
  }
}
