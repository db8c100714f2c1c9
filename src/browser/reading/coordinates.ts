// Positions in a tab's viewport.
import type { Point, Rect } from '../../core/geometry.ts';
import type { Documents, ElementHandle } from '../documents/documents.ts';
import type { Tab } from '../tabs/tab.ts';

/** The point in the viewport that the agent means, allowing for any scrolling since the last screenshot. */
export async function viewportPoint(tab: Tab, given: Point, space: 'page' | 'screenshot' | undefined): Promise<Point> {
  const mapped = tab.lastPicture.toSurface(given, space, (loaderId) => loaderId === tab.frames.main.loaderId);
  if (!mapped) return given;
  const { view } = await tab.documents.main.call('documentInfo');
  return { x: mapped.point.x - view.x, y: mapped.point.y - view.y };
}

/** An element's box in the viewport, after scrolling it into view. */
export async function boxOf(documents: Documents, element: ElementHandle): Promise<Rect> {
  let box = await element.document.call('reveal', element.id);
  for (let frame = await documents.around(element.document); frame; frame = await documents.around(frame.document)) {
    await frame.document.call('nextFrame');
    const { x, y, scale } = await frame.document.call('frameBox', frame.id);
    box = { x: x + box.x * scale, y: y + box.y * scale, width: box.width * scale, height: box.height * scale };
  }
  return box;
}
