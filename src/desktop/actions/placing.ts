import type { Rect } from '../../core/geometry.ts';
import { type DesktopContext, nameOf } from '../context.ts';

/** Moves or resizes a window's frame, and gives the geometry that it really has then. */
export async function place(
  desktop: DesktopContext,
  hwnd: number,
  bounds: Partial<Rect>,
): Promise<{ hwnd: number } & Rect> {
  const { platform, call } = desktop;
  call.recordTarget(nameOf(await desktop.window(hwnd)));
  await desktop.exclusively(() => platform.place(hwnd, bounds, call.deadline));
  desktop.changed(hwnd);
  const { window } = await desktop.window(hwnd);
  const missed = (['x', 'y', 'width', 'height'] as const).filter(
    (side) => (bounds[side] ?? window[side]) !== window[side],
  );
  if (missed.length > 0) {
    const reached = missed.map((side) => `${side} is ${window[side]}, not ${bounds[side]}`).join(' and ');
    call.notices.push(`The program or the system limits this window: ${reached}.`);
  }
  return { hwnd, ...window };
}
