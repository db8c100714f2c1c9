import { isDeepStrictEqual } from 'node:util';
import { centerOf, contains, intersection, type Point, type Rect } from '../../core/geometry.ts';
import { holds } from '../../perception/layout/boxes.ts';
import type { DesktopContext } from '../context.ts';
import type { DesktopWindow } from '../platform/platform.ts';

/** Something that shows on the desktop: a window's content, its title bar and border, a menu, or the desktop itself. */
export interface Layer {
  kind: 'content' | 'frame' | 'popup' | 'desktop';
  rect: Rect;
  window?: DesktopWindow;
  processId?: number;
}

/** What lies over what at one moment. */
export class Layers {
  /** Front to back. */
  readonly all: Layer[];
  readonly desktop: Layer;

  static async of(desktop: DesktopContext): Promise<Layers> {
    const popups = desktop.popups();
    return new Layers(
      ...(await Promise.all([desktop.call.deadline.race(popups), desktop.windows(), desktop.bounds()])),
    );
  }

  constructor(popups: Omit<Layer, 'kind'>[], windows: DesktopWindow[], bounds: Rect) {
    this.desktop = { kind: 'desktop', rect: bounds };
    this.all = [
      ...popups.filter(({ rect }) => intersection(rect, bounds)).map((popup): Layer => ({ kind: 'popup', ...popup })),
      ...windows
        .filter(({ visible }) => visible)
        .flatMap((window): Layer[] => [
          contentOf(window),
          { kind: 'frame', rect: window.window, window, processId: window.processId },
        ]),
      this.desktop,
    ];
  }

  equals(other: Layers): boolean {
    const outlineOf = ({ all }: Layers) => all.map(({ rect, window }) => [rect, window?.hwnd]);
    return isDeepStrictEqual(outlineOf(this), outlineOf(other));
  }

  at(point: Point): Layer {
    return this.all.find(({ rect }) => contains(rect, point)) ?? this.desktop;
  }

  /** The middle of the part that is on the screen, if any is. */
  middleOf(rect: Rect): Point {
    return centerOf(intersection(rect, this.desktop.rect) ?? rect);
  }

  /** Whether the window, or a menu of its program, is what shows at that point. */
  shows(window: DesktopWindow, point: Point): boolean {
    const front = this.at(point);
    return (
      contains(this.desktop.rect, point) &&
      (front.window?.hwnd === window.hwnd || this.popupsOf(window).includes(front))
    );
  }

  /** The open menus of that window's program. */
  popupsOf({ processId }: DesktopWindow): Layer[] {
    return this.all.filter((layer) => layer.kind === 'popup' && layer.processId === processId);
  }

  /** The windows of which some part is on the screen and under no single other window. */
  get windowsInView(): DesktopWindow[] {
    return this.all.flatMap(({ kind, rect, window }, depth) => {
      const onScreen = intersection(rect, this.desktop.rect);
      if (kind !== 'content' || !window || !onScreen) return [];
      return this.all.slice(0, depth).some((front) => front.window && holds(front.rect, onScreen)) ? [] : [window];
    });
  }
}

export function contentOf(window: DesktopWindow): Layer {
  return { kind: 'content', rect: window.client, window, processId: window.processId };
}

/** Whether it belongs to the MCP client, whose text is never searched: it repeats all that the agent says. */
export function isOwn(desktop: DesktopContext, { processId }: Layer): boolean {
  return processId !== undefined && desktop.isOwn({ processId });
}
