import type { Point, Rect } from '../../core/geometry.ts';
import { clip } from '../../core/text.ts';
import { renderLine } from '../../elements/line.ts';
import type { Locator } from '../../elements/locator.ts';
import type { Control } from '../platform/accessibility.ts';
import type { DesktopWindow } from '../platform/platform.ts';

/** What a ref or a piece of text stands for at this moment. */
export interface Located {
  point: Point;
  /** Of the control, or of the words that were asked for. */
  rect: Rect;
  /** Unset for text that was seen on a menu or on the bare desktop. */
  window?: DesktopWindow;
  ref: number;
  /** `{text: name, role, within}` finds it again, with any one of `within`. */
  locator: Locator;
  /** For the answer and the person, with its text quoted: `@12 [button] "Save"`. */
  label: string;
  role: string;
  name: string;
  password?: boolean;
  /** Set where the program itself described it. */
  control?: Control;
}

export function labelOf(ref: number | undefined, role: string, name: string): string {
  return renderLine({ depth: 0, ref, role, name: clip(name, 120) });
}
