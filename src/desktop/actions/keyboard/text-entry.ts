import { intersection } from '../../../core/geometry.ts';
import type { Bitmap } from '../../../core/pictures/bitmap.ts';
import type { DesktopContext } from '../../context.ts';
import type { DesktopWindow } from '../../platform/platform.ts';
import type { KeyboardTarget } from './target.ts';

// A key either enters text, which programs accept at any speed, or may press a button, which ignores the same key for
// the next 100 ms. These functions find evidence of the first. Without any, repeated keys wait.

/** Time for the program to paint the keys' effect. */
const FIRST_SAMPLE_MS = 40;
/** A first sample that ends later than this after the keys were sent could miss a pressed button. */
const FIRST_SAMPLE_LIMIT_MS = 100;
/** By then any button has been drawn released. */
const SECOND_SAMPLE_MS = 190;
/** More than a blinking caret changes, and less than a button. */
const MAX_CARET_PIXELS = 150;

/** Whether a field has the focus, or keys were seen to enter text in this window before. */
export function isKnownTextEntry({ pacing }: DesktopContext, { window, takesText }: KeyboardTarget): boolean {
  return takesText || (window !== undefined && pacing.takesText(window));
}

/**
 * Runs `send`, and returns whether the pixels show that its keys entered text. Text appears and stays; a button is drawn
 * pressed, and then changes again.
 */
export async function detectTextEntry(
  desktop: DesktopContext,
  window: DesktopWindow,
  send: () => Promise<void>,
): Promise<boolean> {
  const { deadline } = desktop.call;
  const [bounds, covered] = await Promise.all([desktop.bounds(), desktop.isCovered(window)]);
  const rect = covered ? undefined : intersection(window.client, bounds);
  // Typing must also work where the screen cannot be captured.
  const sample = async () => rect && desktop.platform.capture.screen(rect, deadline).catch(() => undefined);

  const before = await sample();
  const sentAt = performance.now();
  await send();
  const readAt = performance.now();
  await deadline.sleep(FIRST_SAMPLE_MS);
  const first = before && (await sample());
  if (before && first && performance.now() - sentAt < FIRST_SAMPLE_LIMIT_MS && differs(before, first, 0)) {
    await deadline.sleep(readAt + SECOND_SAMPLE_MS - performance.now());
    const second = (await desktop.inputAcknowledged(window.hwnd)) && (await sample());
    if (second && !differs(first, second, MAX_CARET_PIXELS)) {
      desktop.pacing.recordTakesText(window);
      return true;
    }
  }
  return false;
}

/** Whether more than `tolerance` pixels differ. */
function differs({ data: a }: Bitmap, { data: b }: Bitmap, tolerance: number): boolean {
  let count = 0;
  for (let at = 0; at < a.length && count <= tolerance; at += 4) {
    if (a[at] !== b[at] || a[at + 1] !== b[at + 1] || a[at + 2] !== b[at + 2]) count++;
  }
  return count > tolerance;
}
