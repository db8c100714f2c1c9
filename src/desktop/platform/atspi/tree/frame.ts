import { centerOf, type Rect } from '../../../../core/geometry.ts';
import type { DesktopWindow } from '../../platform.ts';
import type { Accessible } from '../accessible.ts';
import { ariaRole, ROLE } from '../roles.ts';

/** A top-level object of a program: a window, a dialog or an open menu. */
export interface Frame {
  accessible: Accessible;
  name: string;
  extents: Rect;
  popup: boolean;
}

export async function framesOf(application: Accessible): Promise<Frame[]> {
  const frames = await Promise.all(
    (await application.children()).map(async (accessible) => {
      const [states, role, name, extents] = await Promise.all([
        accessible.states(),
        accessible.role(),
        accessible.text('Name'),
        accessible.extents(),
      ]);
      const popup = role === ROLE.window || ['menu', 'list', 'listbox'].includes(ariaRole(role));
      return states.has('showing') && extents.width > 0 ? [{ accessible, name, extents, popup }] : [];
    }),
  );
  return frames.flat();
}

/**
 * The frame for this window. AT-SPI has no window ids, so size, position and title are compared. Undefined on a tie.
 */
export function frameFor(window: DesktopWindow, frames: Frame[]): Frame | undefined {
  const score = ({ name, extents, accessible }: Frame) => {
    const { scale, outline } = matchOutline(extents, window);
    const [there, here] = [centerOf(extents), centerOf(outline ?? window.client)];
    const inPlace =
      !accessible.program.windowCoordinates && Math.hypot(there.x * scale - here.x, there.y * scale - here.y) < 24;
    return Number(outline !== undefined) + 2 * Number(inPlace) + 2 * Number(name !== '' && name === window.title);
  };
  const [best, second] = frames.map((frame) => ({ frame, score: score(frame) })).sort((a, b) => b.score - a.score);
  return best && best.score > (second?.score ?? 0) ? best.frame : undefined;
}

/**
 * The scale of the extents, and the window rectangle that they match: some toolkits include the frame and some do not.
 */
export function matchOutline(extents: Rect, window: DesktopWindow): { scale: number; outline?: Rect } {
  for (const outline of [window.client, window.window, window.surface ?? []].flat()) {
    const scale = outline.width / extents.width;
    if (scale > 0.99 && Math.abs(extents.height * scale - outline.height) <= 2 * scale) return { scale, outline };
  }
  return { scale: Math.max(1, Math.round(window.client.width / extents.width)) };
}
