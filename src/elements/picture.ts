// Maps the pixels of a screenshot, which may be cropped or shrunk, back to the page or the desktop.
import { DeskhandError } from '../core/error.ts';
import { contains, type Point, type Rect, type Size } from '../core/geometry.ts';

const SCREENSHOT_TOOLS = { page: 'browser_screenshot', desktop: 'desktop_screenshot' };
type Surface = keyof typeof SCREENSHOT_TOOLS;

export interface Picture<Source> {
  /** The part of the page or desktop that it shows. */
  rect: Rect;
  /** In its own pixels. */
  size: Size;
  /** What the caller needs to tell later whether the picture is out of date. */
  source: Source;
}

/** The last screenshot that the agent was given of one tab, or of the desktop. */
export class LastPicture<Source> {
  readonly #surface: Surface;
  #picture: Picture<Source> | undefined;
  /** Once any picture was cropped or shrunk, a bare x,y could be in its pixels or in the surface's. */
  #needsSpace = false;

  constructor(surface: Surface) {
    this.#surface = surface;
  }

  /** `exact` says that the picture's pixels are the surface's own. */
  record(picture: Picture<Source>, exact: boolean): void {
    this.#picture = picture;
    this.#needsSpace ||= !exact;
  }

  /** Where the middle of that pixel of the picture is on the surface. Undefined if `point` is not in picture pixels. */
  toSurface(
    point: Point,
    space: Surface | 'screenshot' | undefined,
    isCurrent: (source: Source) => boolean = () => true,
  ): { point: Point; source: Source } | undefined {
    const surface = this.#surface;
    if (space === undefined && this.#needsSpace) {
      throw new DeskhandError(
        'bad_argument',
        'space is needed: a picture was shrunk or cropped, so x,y could mean two places.',
        `Pass space:"screenshot" for pixels of the last picture, or space:"${surface}".`,
      );
    }
    if (space !== 'screenshot') return undefined;
    if (!this.#picture || !isCurrent(this.#picture.source)) {
      throw new DeskhandError(
        'bad_argument',
        `space is "screenshot", but no picture ${surface === 'page' ? 'of this page ' : ''}has been taken.`,
        `Take one with ${SCREENSHOT_TOOLS[surface]}, or pass space:"${surface}".`,
      );
    }
    const { rect, size, source } = this.#picture;
    if (!contains({ x: 0, y: 0, ...size }, point)) {
      const cause = `${point.x},${point.y} is outside the last picture, ${size.width}x${size.height}.`;
      throw new DeskhandError('bad_argument', cause);
    }
    const x = rect.x + ((Math.floor(point.x) + 0.5) * rect.width) / size.width;
    const y = rect.y + ((Math.floor(point.y) + 0.5) * rect.height) / size.height;
    return { point: { x, y }, source };
  }
}

/** `800x450, scale 0.5, origin 0,0`, for a picture of `rect`. */
export function describeScale(rect: Rect, size: Size): string {
  const scale = Number((size.width / rect.width).toFixed(4));
  return `${size.width}x${size.height}, scale ${scale}, origin ${Math.round(rect.x)},${Math.round(rect.y)}`;
}
