import { DeskhandError } from '../core/error.ts';
import { contains, type Point, type Rect, type Size } from '../core/geometry.ts';
import { type DesktopContext, nameOf } from './context.ts';
import type { DesktopWindow } from './platform/platform.ts';

export type Space = 'desktop' | 'screenshot';

interface Shown {
  /** The part of the desktop that the picture shows. */
  rect: Rect;
  size: Size;
  /** The window that it is a picture of, as it was then. */
  window?: DesktopWindow;
}

/** Maps the pixels of the last picture back to the desktop. */
export class Coordinates {
  #last: Shown | undefined;
  #inDoubt = false;

  /** Notes a picture that the agent is given, and says how it relates to the desktop. */
  show(shown: Shown, desktop: Rect): string {
    this.#last = shown;
    const { rect, size } = shown;
    const shrunk = size.width !== rect.width || size.height !== rect.height;
    const cropped = rect.x !== 0 || rect.y !== 0 || rect.width !== desktop.width || rect.height !== desktop.height;
    const scale = Number((size.width / rect.width).toFixed(4));
    const facts = `${size.width}x${size.height}, scale ${scale}, origin ${rect.x},${rect.y}`;
    if (!shrunk && !cropped) return `${facts}: its pixels are desktop pixels.`;
    this.#inDoubt = true;
    const how = [cropped && 'cropped', shrunk && `shrunk from ${rect.width}x${rect.height}`].filter(Boolean);
    return `${facts} (${how.join(', ')}). With x,y pass space: "screenshot" for this picture's pixels, or "desktop".`;
  }

  /** The point on the desktop, and the window that it was meant for if it was read off a picture of one. */
  async resolve(
    desktop: DesktopContext,
    point: Point,
    space: Space | undefined,
  ): Promise<{ point: Point; hwnd?: number }> {
    if (space === 'screenshot') return this.#fromPicture(desktop, point);
    if (space === undefined && this.#inDoubt) {
      throw new DeskhandError(
        'bad_argument',
        'space is needed: a picture was shrunk or cropped, so x,y could mean two places.',
        'Pass space:"screenshot" for pixels of the last picture, or space:"desktop".',
      );
    }
    return { point: { x: Math.round(point.x), y: Math.round(point.y) } };
  }

  async #fromPicture(desktop: DesktopContext, { x, y }: Point): Promise<{ point: Point; hwnd?: number }> {
    if (!this.#last) {
      const remedy = 'Take one with desktop_screenshot, or pass space:"desktop".';
      throw new DeskhandError('bad_argument', 'space is "screenshot", but no picture has been taken.', remedy);
    }
    const { rect, size, window } = this.#last;
    if (!contains({ x: 0, y: 0, ...size }, { x, y })) {
      throw new DeskhandError('bad_argument', `${x},${y} is outside the last picture, ${size.width}x${size.height}.`);
    }
    const point = {
      x: rect.x + Math.floor(((Math.floor(x) + 0.5) * rect.width) / size.width),
      y: rect.y + Math.floor(((Math.floor(y) + 0.5) * rect.height) / size.height),
    };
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
