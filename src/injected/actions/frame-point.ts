// Carries a hit point from a frame out to the document around it.
import type { Point, Rect } from '../../core/geometry.ts';
import { elementAt, selfAndAncestors } from '../dom/tree.ts';
import { nextFrame } from '../settling/waits.ts';
import { rememberHit, waitUntilStable } from './hit-point.ts';
import { covered, refuse } from './refuse.ts';

/** Where a frame's own pixels lie in this document: its content box, and how much a transform has scaled it. */
export function frameBox(frame: Element): Rect & { scale: number } {
  const box = frame.getBoundingClientRect();
  const scale = box.width / (frame as HTMLElement).offsetWidth || 1;
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const x = box.left + (frame.clientLeft + Number.parseFloat(paddingLeft)) * scale;
  const y = box.top + (frame.clientTop + Number.parseFloat(paddingTop)) * scale;
  return { x, y, width: box.width, height: box.height, scale };
}

/** Carries a point in a frame out into this document, scrolling to it if necessary. */
export async function hitPointThroughFrame(
  frame: Element,
  inner: Point,
  moved: boolean,
): Promise<Point & { scrolled: boolean }> {
  // A frame in another process scrolls its ancestors a little later, and Chrome routes input by the last drawn frame.
  if (moved) await nextFrame().then(nextFrame);
  await waitUntilStable(frame);
  const outer = () => {
    const { x, y, scale } = frameBox(frame);
    return { x: x + inner.x * scale, y: y + inner.y * scale };
  };
  const hit = () => elementAt(outer().x, outer().y);
  const scrolled = hit() !== frame;
  if (scrolled) {
    frame.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    for (const around of [...selfAndAncestors(frame).drop(1), window]) {
      if (hit() !== frame) around.scrollBy({ top: outer().y - innerHeight / 2, behavior: 'instant' });
    }
    await nextFrame().then(nextFrame);
  }
  const found = hit();
  if (!found) throw refuse(frame, 'lies outside the view, where no scrolling reaches it');
  if (found !== frame) throw covered(frame, found);
  rememberHit(frame);
  return { ...outer(), scrolled };
}
