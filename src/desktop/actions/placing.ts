import type { Rect } from '../../core/geometry.ts';
import { nameOf, type Turn } from '../turn.ts';

/** Moves or resizes a window's frame, and gives the geometry that it really has then. */
export async function place(turn: Turn, hwnd: number, bounds: Partial<Rect>): Promise<{ hwnd: number } & Rect> {
  const { backend, call } = turn;
  call.recordTarget(nameOf(await turn.window(hwnd)));
  await turn.exclusively(() => backend.place(hwnd, bounds, call.deadline));
  turn.changed(hwnd);
  const { window } = await turn.window(hwnd);
  const missed = (['x', 'y', 'width', 'height'] as const).filter(
    (side) => (bounds[side] ?? window[side]) !== window[side],
  );
  if (missed.length > 0) {
    const reached = missed.map((side) => `${side} is ${window[side]}, not ${bounds[side]}`).join(' and ');
    call.notices.push(`The program or the system limits this window: ${reached}.`);
  }
  return { hwnd, ...window };
}
