import type { Picture } from '../../core/call.ts';
import type { Point, Rect } from '../../core/geometry.ts';
import type { Button, Chord, DesktopWindow, Direction } from '../platform/platform.ts';

/** What an action was applied to. With no `window` it is the bare desktop, or something that is not listed. */
export interface Subject {
  window?: DesktopWindow;
  /** The control or text that the call named: `@12 [button] "Save"`. */
  label?: string;
}

export interface PointSubject extends Subject {
  point: Point;
}

export type Gesture =
  | { kind: 'move' }
  | { kind: 'click'; button: Button; clicks: number }
  | { kind: 'scroll'; direction: Direction; notches: number };

/** The input was sent, but these windows' programs did not read it in time. Undefined is an unlisted window. */
type Unresponsive = (DesktopWindow | undefined)[];

export interface MouseResult {
  action: 'mouse';
  gesture: Gesture;
  subject: PointSubject;
  unresponsive: Unresponsive;
}

export interface DragResult {
  action: 'drag';
  from: PointSubject;
  to: PointSubject;
  unresponsive: Unresponsive;
}

export interface KeysResult {
  action: 'keys';
  subject: Subject;
  /** How many characters the call's text has. */
  characters?: number;
  chord?: Chord;
  /** The keys were those that empty the field. */
  clearing: boolean;
  /** What the named field holds afterwards, with secrets masked, if its program exposes that. */
  value?: string;
  unresponsive: Unresponsive;
}

export interface ActivateResult {
  action: 'activate';
  window: DesktopWindow;
}

export interface BoundsResult {
  action: 'setBounds';
  /** As it is afterwards. */
  window: DesktopWindow;
  requested: Partial<Rect>;
}

export interface ClipboardResult {
  action: 'setClipboard';
  /** Undefined if it was emptied. */
  characters?: number;
}

export interface ScreenshotResult {
  action: 'screenshot';
  window?: DesktopWindow;
  output: { picture: Picture } | { path: string };
  /** How its pixels relate to the desktop's, from `Coordinates.show`. */
  scale: string;
}

/** What an action did. `answer.ts` turns it into text. */
export type ActionResult =
  MouseResult | DragResult | KeysResult | ActivateResult | BoundsResult | ClipboardResult | ScreenshotResult;
