import type { Point, Rect } from '../../../../core/geometry.ts';
import type { DesktopWindow, Popup } from '../../platform.ts';
import { type Frame, matchOutline } from './frame.ts';

/** Converts a program's coordinates, which have their own origin and may be scaled, to desktop pixels. */
export class Transform {
  readonly #scale: number;
  readonly #origin: Point;
  readonly #popups: Rect[];

  static of({ extents, accessible }: Frame, window: DesktopWindow, popups: Popup[]): Transform {
    const { scale, outline } = matchOutline(extents, window);
    // A frame that draws its own shadow matches neither rectangle, but has the same centre.
    const { windowCoordinates, qt } = accessible.program;
    const content = qt ? belowTitleBar(window.client, extents.width * scale, extents.height * scale) : window.client;
    const anchor = outline ?? (windowCoordinates ? content : undefined);
    const own = popups.filter(({ processId }) => processId === window.processId).map(({ rect }) => rect);
    return new Transform(scale, anchor ? originFor(extents, anchor, scale) : { x: 0, y: 0 }, own);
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

  /** GTK 4 reports a popover at its button's position, so the real pop-up window is found by size. */
  popupOf(extents: Rect): Rect | undefined {
    const { width, height } = this.toDesktop(extents);
    return this.#popups.find((popup) => popup.width === width && popup.height === height);
  }

  /** The transform for controls that are really this far from where they say. */
  shifted({ x, y }: Point): Transform {
    const origin = { x: this.#origin.x + x * this.#scale, y: this.#origin.y + y * this.#scale };
    return new Transform(this.#scale, origin, this.#popups);
  }

  /** The transform for a control with these extents, and for its descendants. */
  within(extents: Rect): Transform {
    const popup = this.popupOf(extents);
    return popup ? new Transform(this.#scale, originFor(extents, popup, this.#scale), this.#popups) : this;
  }
}

/** Where Qt draws its own frame, it leaves that out of its extents. The border is as wide below as at the sides. */
function belowTitleBar(client: Rect, width: number, height: number): Rect {
  const border = (client.width - width) / 2;
  return { x: client.x + border, y: client.y + client.height - border - height, width, height };
}

function originFor(extents: Rect, onDesktop: Rect, scale: number): Point {
  return {
    x: onDesktop.x + onDesktop.width / 2 - (extents.x + extents.width / 2) * scale,
    y: onDesktop.y + onDesktop.height / 2 - (extents.y + extents.height / 2) * scale,
  };
}
