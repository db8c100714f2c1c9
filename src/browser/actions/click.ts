import { DeskhandError } from '../../core/error.ts';
import type { Point } from '../../core/geometry.ts';
import { type PageDocument, PageRefusal } from '../documents/document.ts';
import type { ElementHandle } from '../documents/documents.ts';
import { tryInDocument } from '../documents/frames.ts';
import { type Located, locate, mention, noteTarget, retryUntilActionable, type Target } from '../targets.ts';
import { clickAt, deliver, mouse, type Press } from './input.ts';
import type { Action } from './page-action.ts';

const MOST_MOVES = 3;

export interface ClickOptions extends Press {
  hover?: boolean;
  /** False sends a click event from a script, which needs nothing to be visible. */
  trusted?: boolean;
}

/** The point in the tab's view at which the pointer meets an element, and the documents that it passes through. */
export async function aim(action: Action, element: ElementHandle, press: boolean) {
  const path: PageDocument[] = [element.document];
  try {
    let point: Point & { scrolled: boolean } = await element.document.call('aim', element.id, press);
    let { scrolled } = point;
    for (
      let frame = await action.documents.around(element.document);
      frame;
      frame = await action.documents.around(frame.document)
    ) {
      path.push(frame.document);
      point = await frame.document.call('hitPointThroughFrame', frame.id, point, press, scrolled);
      scrolled ||= point.scrolled;
    }
    return { point: { x: point.x, y: point.y }, path };
  } catch (error) {
    for (const document of path) document.post('stopHitTargetCheck');
    throw error;
  }
}

/** False if a dialog, or the closing of the tab, has cut the click short. */
export async function pressOn(action: Action, element: ElementHandle, press: Press = {}): Promise<boolean> {
  const { tab, call } = action;
  const sent = call.sentInStep;
  const { point, path } = await aim(action, element, true);
  try {
    await action.begin(element);
    if (!(await clickAt(action, point, press))) return false;
    // The old document would not answer until the new one has come, and a navigation shows that the click landed.
    const landings = await action.settler.unlessNavigating(
      Promise.all(path.map((document) => tryInDocument(document, call, () => document.call('stopHitTargetCheck')))),
    );
    if (landings?.includes('stopped')) {
      call.recordInput(sent);
      const message = 'The element moved, or was covered, as the pointer reached it. Nothing was clicked.';
      throw new PageRefusal({ code: 'not_actionable', message, retryable: true }, '');
    }
    if (landings?.[0] !== 'unseen') return true;
    throw new DeskhandError('failed', 'The element was not seen to receive the click.', undefined, { sent: 'unknown' });
  } catch (error) {
    action.endedBy(error);
    if (call.sentInStep === sent && sent === 'no') throw error;
    return false;
  } finally {
    if (tab.loading || tab.dialog || call.deadline.signal.aborted)
      for (const document of path) document.post('stopHitTargetCheck');
  }
}

/** What the pointer leaves may close, and move the element from under it. */
async function hover(action: Action, element: ElementHandle): Promise<void> {
  const { document } = element;
  for (let moves = 0; moves < MOST_MOVES; moves++) {
    const { point } = await aim(action, element, false);
    await action.begin(element);
    if (!(await mouse(action, { type: 'mouseMoved', ...point }))) return;
    const asking = tryInDocument(document, action.call, () => document.call('hasMovedFromPointer'));
    if (!(await action.settler.unlessNavigating(asking).catch((error) => void action.endedBy(error)))) return;
  }
}

export async function click(
  action: Action,
  target: Target,
  options: ClickOptions = {},
): Promise<{ element: Located; done: string }> {
  const { tab, call } = action;
  return retryUntilActionable(tab, call, async () => {
    const element = await locate(tab, target, call);
    const named = mention(tab, element);
    noteTarget(tab, element, call);
    if (options.hover) await hover(action, element);
    else if (options.trusted === false) {
      await element.document.call('checkEnabled', element.id);
      await action.begin(element);
      await deliver(action, () => [
        tryInDocument(element.document, call, () => element.document.call('clickByScript', element.id)),
      ]);
    } else await pressOn(action, element, options);
    const { role, states = [] } = element.line;
    if (role === 'combobox' && states.some((state) => state.startsWith('options=')))
      call.notices.push('The browser draws this list outside the page: choose with browser_type.');
    return { element, done: `${options.hover ? 'Hovered over' : 'Clicked'} ${named}` };
  });
}
