// Positions in a tab's viewport.
import type { Call } from '../../core/call.ts';
import type { Point, Rect } from '../../core/geometry.ts';
import type { PageDocument } from '../documents/document.ts';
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
export async function boxOf(documents: Documents, { document, id }: ElementHandle): Promise<Rect> {
  return throughFrames(documents, document, await document.call('reveal', id));
}

/** The same for a picture of the element: only what its panes let through, with a notice of what cannot be seen. */
export async function pictureBoxOf(documents: Documents, { document, id }: ElementHandle, call: Call): Promise<Rect> {
  const { box, isClipped, cover } = await document.call('frameElement', id);
  if (isClipped)
    call.notices.push('The element is larger than the pane that it scrolls in. Only its part in view is shown.');
  if (cover) call.notices.push(`This stays in front of a part of it: ${documents.render([{ ...cover, document }])}`);
  return throughFrames(documents, document, box);
}

async function throughFrames(documents: Documents, document: PageDocument, inDocument: Rect): Promise<Rect> {
  let box = inDocument;
  for (let frame = await documents.around(document); frame; frame = await documents.around(frame.document)) {
    await frame.document.call('nextFrame');
    const { x, y, scale } = await frame.document.call('frameBox', frame.id);
    box = { x: x + box.x * scale, y: y + box.y * scale, width: box.width * scale, height: box.height * scale };
  }
  return box;
}
