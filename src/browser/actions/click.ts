import { DeskhandError } from '../../core/error.ts';
import type { Point } from '../../core/geometry.ts';
import type { HitResult } from '../../injected/actions/protocol.ts';
import type { Effect } from '../../steps/result.ts';
import type { Step } from '../../steps/step.ts';
import { type PageDocument, PageRefusal } from '../documents/document.ts';
import type { ElementHandle } from '../documents/documents.ts';
import { tryInDocument } from '../documents/frames.ts';
import { locateForInput, retryUntilActionable } from '../targets.ts';
import { deliver } from './input/deliver.ts';
import { modifiersFor } from './input/keys.ts';
import { type ClickOptions, clickAt, sendMouse } from './input/mouse.ts';
import type { PageAction } from './page-action.ts';

/** How often a hover follows an element that moves as the pointer arrives. */
const MAX_HOVER_MOVES = 3;

export function click(action: PageAction, step: Step): Promise<Effect> {
  const { tab, call } = action;
  return retryUntilActionable(tab, call, async () => {
    const element = await locateForInput(tab, step, call);
    const { button, clicks, modifiers = [] } = step;
    if (step.hover) await hover(action, element);
    else if (step.trusted === false) await clickByScript(action, element);
    else await clickElement(action, element, { button, clicks, modifiers: modifiersFor(modifiers) });
    const { role, states = [] } = element.line;
    if (role === 'combobox' && states.some((state) => state.startsWith('options=')))
      call.notices.push('The browser draws this list outside the page: choose with browser_type.');
    return { kind: step.hover ? 'hovered' : 'clicked', target: element.actedOn };
  });
}

/**
 * The point in the tab's view at which the pointer meets an element, and the documents that it passes through.
 * With `forClick`, each of those starts a hit target check.
 */
export async function hitPoint({ tab: { documents } }: PageAction, element: ElementHandle, forClick: boolean) {
  const path: PageDocument[] = [element.document];
  try {
    let point: Point & { scrolled: boolean } = await element.document.call('hitPoint', element.id, forClick);
    let { scrolled } = point;
    for (let frame = await documents.around(element.document); frame; frame = await documents.around(frame.document)) {
      path.push(frame.document);
      point = await frame.document.call('hitPointThroughFrame', frame.id, point, forClick, scrolled);
      scrolled ||= point.scrolled;
    }
    return { point: { x: point.x, y: point.y }, path };
  } catch (error) {
    for (const document of path) document.post('stopHitTargetCheck');
    throw error;
  }
}

/** Clicks, and verifies that the element got the click. False if that opened a dialog or closed the tab. */
export async function clickElement(action: PageAction, element: ElementHandle, options: ClickOptions = {}) {
  const { tab, call } = action;
  const sentBefore = call.sentInStep;
  const { point, path } = await hitPoint(action, element, true);
  try {
    await action.beforeInput(element);
    if (!(await clickAt(action, point, options))) return false;
    // A document that is being left answers nothing, and the navigation shows that the click arrived.
    const results = await action.settler.unlessNavigating(
      Promise.all(path.map((document) => tryInDocument(document, call, () => document.call('stopHitTargetCheck')))),
    );
    if (results?.includes('blocked')) {
      call.recordInput(sentBefore);
      const message = 'The element moved, or was covered, as the pointer reached it. Nothing was clicked.';
      throw new PageRefusal({ code: 'not_actionable', message, retryable: true }, '');
    }
    verifyHit(results?.[0]);
    return true;
  } catch (error) {
    action.rethrowUnlessInterrupted(error);
    if (call.sentInStep === 'no') throw error;
    return false;
  } finally {
    if (tab.loading || tab.dialog || call.deadline.signal.aborted)
      for (const document of path) document.post('stopHitTargetCheck');
  }
}

function verifyHit(result: HitResult | undefined): void {
  if (result === 'unseen')
    throw new DeskhandError('unverified', 'The element was not seen to receive the click.', undefined, {
      sent: 'unknown',
    });
  if (result !== 'press-only') return;
  throw new DeskhandError(
    'unverified',
    'The element got the press, but had moved, gone or been covered by the release, so the page got no click on it.',
    'If the page does not show the result, click it again.',
    { sent: 'partly' },
  );
}

/** Sends a click event from a script, for which the element need not be visible. */
async function clickByScript(action: PageAction, element: ElementHandle): Promise<void> {
  const { document, id } = element;
  await document.call('checkEnabled', id);
  await action.beforeInput(element);
  await deliver(action, () => [tryInDocument(document, action.call, () => document.call('clickByScript', id))]);
}

/** A menu that the pointer leaves may close, and so move the element from under the pointer. */
async function hover(action: PageAction, element: ElementHandle): Promise<void> {
  const { document } = element;
  for (let moves = 0; moves < MAX_HOVER_MOVES; moves++) {
    const { point } = await hitPoint(action, element, false);
    await action.beforeInput(element);
    if (!(await sendMouse(action, { type: 'mouseMoved', ...point }))) return;
    const asking = tryInDocument(document, action.call, () => document.call('hasMovedFromPointer'));
    const moved = await action.settler
      .unlessNavigating(asking)
      .catch((error) => action.rethrowUnlessInterrupted(error));
    if (!moved) return;
  }
}
