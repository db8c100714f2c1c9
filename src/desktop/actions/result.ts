import type { Picture } from '../../core/call.ts';
import type { Rect } from '../../core/geometry.ts';
import type { DesktopWindow } from '../platform/platform.ts';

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

/** What a tool that is no step did. `answer.ts` turns it into text. */
export type ActionResult = BoundsResult | ClipboardResult | ScreenshotResult;
