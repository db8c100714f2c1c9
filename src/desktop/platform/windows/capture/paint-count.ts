// Windows does not tell when another program paints, so one picture of the screen is compared with the next.
import { intersection } from '../../../../core/geometry.ts';
import type { Bitmap } from '../../../../core/pictures/bitmap.ts';
import { user32 } from '../api.ts';
import { virtualScreen } from '../displays.ts';
import { frameOf } from '../window-list.ts';
import { capture } from './capture.ts';

/** At up to 400%. */
const MAX_CARET_WIDTH = 4;

let last: { hwnd: number; picture: Bitmap } | undefined;
let count = 0;

export function paintCount(hwnd: number): number {
  const rect = user32.IsWindow(hwnd) ? intersection(frameOf(hwnd), virtualScreen()) : undefined;
  if (!rect) return count;
  const picture = capture(rect);
  if (last?.hwnd === hwnd && differsByMoreThanCaret(last.picture, picture)) count++;
  last = { hwnd, picture };
  return count;
}

function differsByMoreThanCaret(before: Bitmap, after: Bitmap): boolean {
  if (before.width !== after.width || before.height !== after.height) return true;
  const [old, now] = [new Uint32Array(before.data.buffer), new Uint32Array(after.data.buffer)];
  const columns = new Set<number>();
  for (let at = 0; at < now.length; at++) {
    if (old[at] !== now[at] && columns.add(at % after.width).size > MAX_CARET_WIDTH) return true;
  }
  return false;
}
