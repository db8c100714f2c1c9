import type { Point, Rect } from '../../../core/geometry.ts';
import type { DesktopWindow } from '../platform.ts';
import { type Frame, fit } from './frame.ts';

/** Programs give places in their own units, which on a scaled display are not pixels, and from their own origin. */
export class Placing {
  readonly #scale: number;
  readonly #origin: Point;
  readonly #popups: Rect[];

  static of(
    { extents, accessible }: Frame,
    window: DesktopWindow,
    popups: { rect: Rect; processId: number }[],
  ): Placing {
    const { scale, outline } = fit(extents, window);
    // A frame that draws its own shadow fits neither outline, but has the same middle.
    const anchor = outline ?? (accessible.program.gtk4 ? window.client : undefined);
    const own = popups.filter(({ processId }) => processId === window.processId).map(({ rect }) => rect);
    return new Placing(scale, anchor ? originFor(extents, anchor, scale) : { x: 0, y: 0 }, own);
  }

  constructor(scale: number, origin: Point, popups: Rect[]) {
    this.#scale = scale;
    this.#origin = origin;
    this.#popups = popups;
  }

  toDesktop({ x, y, width, height }: Rect): Rect {
    const scaled = (length: number, from = 0) => Math.round(from + length * this.#scale);
    return { x: scaled(x, this.#origin.x), y: scaled(y, this.#origin.y), width: scaled(width), height: scaled(height) };
  }

  /** GTK 4 says that a popover is where its button is. Its size tells which pop-up it really is. */
  popupOf(extents: Rect): Rect | undefined {
    const { width, height } = this.toDesktop(extents);
    return this.#popups.find((popup) => popup.width === width && popup.height === height);
  }

  /** The placing for a control with these extents, and for all inside it. */
  within(extents: Rect): Placing {
    const popup = this.popupOf(extents);
    return popup ? new Placing(this.#scale, originFor(extents, popup, this.#scale), this.#popups) : this;
  }
}

function originFor(extents: Rect, onDesktop: Rect, scale: number): Point {
  return {
    x: onDesktop.x + onDesktop.width / 2 - (extents.x + extents.width / 2) * scale,
    y: onDesktop.y + onDesktop.height / 2 - (extents.y + extents.height / 2) * scale,
  };
}
