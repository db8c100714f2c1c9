// The pointer by position, for what has no elements, and drags.
import type { Protocol } from 'devtools-protocol';
import { DeskhandError } from '../../core/error.ts';
import type { Direction } from '../../core/geometry.ts';
import { centerOf, contains, type Point } from '../../core/geometry.ts';
import { clip, quote } from '../../core/text.ts';
import { renderLine } from '../../elements/line.ts';
import { parseRef } from '../../elements/refs.ts';
import { boxOf, viewportPoint } from '../reading/coordinates.ts';
import type { RecognisedText } from '../tabs/pointer.ts';
import type { Tab } from '../tabs/tab.ts';
import { locate, mention, noteTarget, retryUntilActionable } from '../targets.ts';
import { aim } from './click.ts';
import { type Button, clickAt, deliver, mouse } from './input.ts';
import type { Action } from './page-action.ts';
import { wheelDeltas } from './scroll.ts';

export interface MouseRequest {
  action: 'click' | 'double_click' | 'hover' | 'move' | 'scroll' | 'position';
  x?: number;
  y?: number;
  space?: 'page' | 'screenshot';
  ref?: string;
  text?: string;
  button?: Button;
  clicks?: number;
  direction?: Direction;
  amount?: number;
}

const NOTCH_PX = 100;
const DRAG_STEPS = 6;
/** Further than the distance at which browsers and libraries take a move to be a drag. */
const DRAG_START_PX = 12;

export async function useMouse(action: Action, request: MouseRequest): Promise<string> {
  const { button, direction = 'down', amount = 3 } = request;
  const point = await pointFor(action, request);
  const { view } = await action.documents.main.call('documentInfo');
  const at = `${Math.round(point.x)},${Math.round(point.y)}`;
  if (!contains({ ...view, x: 0, y: 0 }, point)) {
    throw new DeskhandError(
      'bad_argument',
      `${at} is outside the view, ${view.width}x${view.height}.`,
      'Scroll first.',
    );
  }
  await action.begin();
  action.settler.expectFrame();
  if (request.action === 'click' || request.action === 'double_click') {
    await clickAt(action, point, { button, clicks: request.clicks ?? (request.action === 'click' ? 1 : 2) });
    return `Clicked at ${at}`;
  }
  const wheel = { type: 'mouseWheel', ...point, ...wheelDeltas(direction, amount * NOTCH_PX) } as const;
  await mouse(action, { type: 'mouseMoved', ...point }, ...(request.action === 'scroll' ? [wheel] : []));
  return request.action === 'scroll' ? `Turned the wheel ${direction} at ${at}` : `Moved to ${at}`;
}

async function pointFor(action: Action, { x, y, space, ref, text, action: kind }: MouseRequest): Promise<Point> {
  const { tab, call } = action;
  if (x !== undefined && y !== undefined) return viewportPoint(tab, { x, y }, space);
  if (text !== undefined) return findText(tab, action, text);
  const seen = tab.pointer.candidate(parseRef(ref ?? '') ?? 0);
  if (seen) return findText(tab, action, seen.text, seen.at);
  if (ref !== undefined)
    return retryUntilActionable(
      tab,
      call,
      async () => (await aim(action, await locate(tab, { ref }, call), false)).point,
    );
  if (kind === 'scroll' && x === undefined && y === undefined) return tab.pointer.position;
  throw new DeskhandError('bad_argument', `${kind} needs x and y, ref or text.`);
}

/** Where the text is on a picture of the view. With `formerly`, only a match that is still there counts. */
async function findText(tab: Tab, { call, documents }: Action, text: string, formerly?: Point): Promise<Point> {
  const [{ Reader }, { matchText, nearestTexts }, { decodePicture }, { data }, { view }] = await Promise.all([
    import('../../perception/reader.ts'),
    import('../../perception/match.ts'),
    import('../../core/pictures/decode.ts'),
    tab.session.send('Page.captureScreenshot', { format: 'png', optimizeForSpeed: true }),
    documents.main.call('documentInfo'),
  ]);
  const bitmap = await decodePicture(Buffer.from(data, 'base64'));
  const seen = await tab.app.use(Reader).read(bitmap, call.deadline);
  const matches = matchText(seen, text).filter(({ rect }) => !formerly || contains(rect, formerly));
  const [first] = matches;
  if (!first) {
    if (formerly)
      throw new DeskhandError('stale_ref', 'The ref is stale: its text is no longer there.', 'Pass text again.');
    const near = nearestTexts(seen, text).map(quote).join(', ');
    throw new DeskhandError(
      'not_found',
      `${quote(clip(text, 200))} is not to be seen in the view.`,
      near && `The nearest: ${near}.`,
    );
  }
  const inView = ({ x, y }: Point) => ({ x: (x * view.width) / bitmap.width, y: (y * view.width) / bitmap.width });
  if (matches.length === 1) return inView(centerOf(first.rect));
  const byRef = new Map<number, RecognisedText>();
  tab.pointer.offer(byRef);
  const lines = matches.slice(0, 20).map(({ item, rect }) => {
    const ref = tab.takeRefs();
    byRef.set(ref, { text, at: centerOf(rect) });
    const { x, y } = inView(centerOf(rect));
    return renderLine({
      depth: 0,
      ref,
      role: 'text',
      name: item.text,
      states: [`at=${Math.round(x)},${Math.round(y)}`],
    });
  });
  const cause = `${matches.length} places match the text ${quote(clip(text, 200))}:\n${lines.join('\n')}`;
  throw new DeskhandError('ambiguous', cause, 'Nothing was done. Pass one of these refs.');
}

/** Presses on one element and lets go on another. If the page starts an HTML drag, that is carried through. */
export async function drag(action: Action, from: string, to: string): Promise<string> {
  const { tab, call, documents } = action;
  const { session } = tab;
  const { source, destination, start } = await retryUntilActionable(tab, call, async () => {
    const [source, destination] = await Promise.all([
      locate(tab, { selector: from }, call),
      locate(tab, { selector: to }, call),
    ]);
    await aim(action, destination, false);
    return { source, destination, start: (await aim(action, source, false)).point };
  });
  noteTarget(tab, source, call);
  const done = `Dragged ${mention(tab, source)} to ${mention(tab, destination)}`;
  await action.begin(source);
  let data: Protocol.Input.DragData | undefined;
  let at = start;
  const held = { button: 'left', buttons: 1 } as const;
  const dragEvent = (type: 'dragEnter' | 'dragOver' | 'drop') =>
    deliver(action, () => (data ? [session.send('Input.dispatchDragEvent', { type, ...at, data })] : []));
  const moveTo = async (point: Point) => {
    at = point;
    await (data ? dragEvent('dragOver') : mouse(action, { type: 'mouseMoved', ...at, ...held }));
    await source.document.call('nextFrame');
  };
  const stop = session.on('Input.dragIntercepted', (event) => {
    data = event.data;
  });
  try {
    await session.send('Input.setInterceptDrags', { enabled: true });
    await destination.document.call('watchDrop');
    await mouse(action, { type: 'mouseMoved', ...at }, { type: 'mousePressed', ...at, ...held, clickCount: 1 });
    for (const distance of [DRAG_START_PX / 2, DRAG_START_PX])
      if (!data) await moveTo({ x: start.x + distance, y: start.y });
    await dragEvent('dragEnter');
    const end = centerOf(await boxOf(documents, destination));
    for (let step = 1; step <= DRAG_STEPS; step++) {
      await moveTo({
        x: start.x + ((end.x - start.x) * step) / DRAG_STEPS,
        y: start.y + ((end.y - start.y) * step) / DRAG_STEPS,
      });
    }
    await moveTo(end);
    if (
      !(await (data
        ? dragEvent('drop')
        : mouse(action, { type: 'mouseReleased', ...at, button: 'left', clickCount: 1 })))
    )
      return done;
    const dropped = await destination.document.call('tookDrop');
    if (!data || dropped) return done;
    throw new DeskhandError('not_actionable', `${mention(tab, destination)} took no drop.`);
  } catch (error) {
    session.post('Input.cancelDragging');
    session.post('Input.dispatchMouseEvent', { type: 'mouseReleased', ...at, button: 'left' });
    throw error;
  } finally {
    stop();
    session.post('Input.setInterceptDrags', { enabled: false });
  }
}
