import type { Protocol } from 'devtools-protocol';
import { DeskhandError } from '../../core/error.ts';
import { centerOf, contains, type Point } from '../../core/geometry.ts';
import type { Effect } from '../../steps/result.ts';
import type { Step } from '../../steps/step.ts';
import { boxOf } from '../reading/coordinates.ts';
import { describeForAgent, type Located, locate, locateForInput, retryUntilActionable, targetFor } from '../targets.ts';
import { hitPoint } from './click.ts';
import { deliver } from './input/deliver.ts';
import { sendMouse } from './input/mouse.ts';
import type { PageAction } from './page-action.ts';

const DRAG_STEPS = 6;
/** Further than the distance at which browsers and libraries take a move to be a drag. */
const DRAG_START_PX = 12;

/** Presses on one element and lets go on another, or at an offset. If the page starts an HTML drag, that is carried through. */
export async function drag(action: PageAction, { from = '', to, dx = 0, dy = 0 }: Step): Promise<Effect> {
  const { tab, call } = action;
  const { session, documents } = tab;
  const endOf = async (destination: Located) => {
    const [box, { view }] = await Promise.all([boxOf(documents, destination), documents.main.call('documentInfo')]);
    const end = { x: centerOf(box).x + dx, y: centerOf(box).y + dy };
    if ((!dx && !dy) || contains({ ...view, x: 0, y: 0 }, end)) return end;
    throw new DeskhandError('bad_argument', `dx,dy leads outside the view, which is ${view.width}x${view.height}.`);
  };
  const { source, destination, start } = await retryUntilActionable(tab, call, async () => {
    const source = await locateForInput(tab, await targetFor(tab, from, call), call);
    const destination = to === undefined ? source : await locate(tab, await targetFor(tab, to, call), call);
    await hitPoint(action, destination, 'point');
    await endOf(destination);
    return { source, destination, start: (await hitPoint(action, source, 'point')).point };
  });
  const done = { kind: 'dragged', target: source.actedOn, destination: destination.actedOn, dx, dy } as const;
  await action.beforeInput(source);
  // The source moves with the pointer, so an offset from it is measured first.
  const ownEnd = to === undefined ? await endOf(source) : start;
  let data: Protocol.Input.DragData | undefined;
  let at = start;
  const held = { button: 'left', buttons: 1 } as const;
  const dragEvent = (type: 'dragEnter' | 'dragOver' | 'drop') =>
    deliver(action, () => (data ? [session.send('Input.dispatchDragEvent', { type, ...at, data })] : []));
  const moveTo = async (point: Point) => {
    at = point;
    await (data ? dragEvent('dragOver') : sendMouse(action, { type: 'mouseMoved', ...at, ...held }));
    await source.document.call('nextFrame');
  };
  const stop = session.on('Input.dragIntercepted', (event) => {
    data = event.data;
  });
  try {
    await session.send('Input.setInterceptDrags', { enabled: true });
    await destination.document.call('watchDrop');
    await sendMouse(action, { type: 'mouseMoved', ...at }, { type: 'mousePressed', ...at, ...held, clickCount: 1 });
    for (const distance of [DRAG_START_PX / 2, DRAG_START_PX])
      if (!data) await moveTo({ x: start.x + distance, y: start.y });
    await dragEvent('dragEnter');
    const end = to === undefined ? ownEnd : await endOf(destination);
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
        : sendMouse(action, { type: 'mouseReleased', ...at, button: 'left', clickCount: 1 })))
    )
      return done;
    const dropped = await destination.document.call('tookDrop');
    if (!data || dropped) return done;
    throw new DeskhandError('not_actionable', `${describeForAgent(destination)} took no drop.`);
  } catch (error) {
    session.post('Input.cancelDragging');
    session.post('Input.dispatchMouseEvent', { type: 'mouseReleased', ...at, button: 'left' });
    throw error;
  } finally {
    stop();
    session.post('Input.setInterceptDrags', { enabled: false });
  }
}
