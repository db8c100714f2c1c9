import { codeOf, DeskhandError } from '../../core/error.ts';
import type { Point } from '../../core/geometry.ts';
import type { HitResult, Purpose } from '../../injected/actions/protocol.ts';
import type { Effect } from '../../steps/result.ts';
import type { Step } from '../../steps/step.ts';
import { type PageDocument, PageRefusal } from '../documents/document.ts';
import type { ElementHandle } from '../documents/documents.ts';
import { tryInDocument } from '../documents/frames.ts';
import { locateForInput, retryUntilActionable } from '../targets.ts';
import { forgetValues, hasKeptValues, requireKeptValues } from './fields/kept-values.ts';
import { deliver } from './input/deliver.ts';
import { modifiersFor } from './input/keys.ts';
import { type Buttons, clickEvents, sendMouse } from './input/mouse.ts';
import type { PageAction } from './page-action.ts';

/** How often a hover follows an element that moves as the pointer arrives. */
const MAX_HOVER_MOVES = 3;
const RELEASE_MS = 1000;
const PARTLY = { sent: 'partly' } as const;

/** A click on one of these sets a value, and sends no form. */
const FIELD_ROLES = /box$|^(radio|switch|slider|spinbutton)$/;
/** A click on one of these picks a record, whose values the fields may then rightly show. */
const RECORD_ROLES = /^(row|cell|gridcell|treeitem)$/;

export interface ClickOptions extends Buttons {
  /** Runs between the press and the release. If it throws, the page gets no click. */
  whileDown?(): Promise<unknown>;
  /** The press is what counts, so what it opens may take the release. */
  isHold?: boolean;
}

export function click(action: PageAction, step: Step): Promise<Effect> {
  const { tab, call } = action;
  return retryUntilActionable(tab, call, async () => {
    const element = await locateForInput(tab, step, call);
    const { button, clicks, modifiers = [], hold_ms: holdMs } = step;
    const { role = '', states = [] } = element.line;
    if (!step.hover && (button === 'right' || RECORD_ROLES.test(role))) forgetValues(tab);
    const maySend = !step.hover && !FIELD_ROLES.test(role) && hasKeptValues(tab);
    const checkFields = () => requireKeptValues(action, ', so nothing was clicked', element);
    if (maySend) await checkFields();
    // The press takes the focus from the last field, which may only then drop its text.
    const whileDown = async () => {
      if (maySend) await checkFields();
      if (holdMs) await call.deadline.sleep(holdMs);
    };
    const options = { button, clicks, modifiers: modifiersFor(modifiers), isHold: Boolean(holdMs) };
    if (step.hover) await hover(action, element);
    else if (step.trusted === false) await clickByScript(action, element);
    else await clickElement(action, element, maySend || holdMs ? { ...options, whileDown } : options);
    if (maySend) forgetValues(tab);
    if (role === 'combobox' && states.some((state) => state.startsWith('options=')))
      call.notices.push('The browser draws this list outside the page: choose with browser_type.');
    return { kind: step.hover ? 'hovered' : 'clicked', target: element.actedOn };
  });
}

/**
 * The point in the tab's view at which the pointer meets an element, and the documents that it passes through.
 * For a press, each of those starts a hit target check.
 */
export async function hitPoint({ tab: { documents } }: PageAction, element: ElementHandle, purpose: Purpose) {
  const path: PageDocument[] = [element.document];
  try {
    let point = await element.document.call('hitPoint', element.id, purpose);
    let { scrolled, blursField } = point;
    for (let frame = await documents.around(element.document); frame; frame = await documents.around(frame.document)) {
      path.push(frame.document);
      point = await frame.document.call('hitPointThroughFrame', frame.id, point, purpose === 'press', scrolled);
      scrolled ||= point.scrolled;
      blursField ||= point.blursField;
    }
    return { point: { x: point.x, y: point.y }, path, blursField };
  } catch (error) {
    for (const document of path) document.post('stopHitTargetCheck');
    throw error;
  }
}

/** Clicks, and verifies that the element got the click. False if that opened a dialog or closed the tab. */
export async function clickElement(action: PageAction, element: ElementHandle, options: ClickOptions = {}) {
  const { tab, call } = action;
  const sentBefore = call.sentInStep;
  const { point, path, blursField } = await hitPoint(action, element, 'press');
  try {
    await action.beforeInput(element);
    const inTwoParts = blursField || options.whileDown;
    const sending = inTwoParts
      ? pressThenRelease(action, element, { point, path }, options)
      : sendMouse(action, ...clickEvents(point, options));
    if (!(await sending)) return false;
    // A document that is being left answers nothing, and the navigation shows that the click arrived.
    const results = await action.settler.unlessNavigating(
      Promise.all(path.map((document) => tryInDocument(document, call, () => document.call('stopHitTargetCheck')))),
    );
    if (results?.includes('blocked')) {
      call.recordInput(sentBefore);
      const message = 'The element moved, or was covered, as the pointer reached it. Nothing was clicked.';
      throw new PageRefusal({ code: 'not_actionable', message, retryable: true }, '');
    }
    if (!(options.isHold && results?.[0] === 'press-only')) verifyHit(results?.[0]);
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

/** Leaving a field often shows or hides a message, which moves the element. The release goes to where it then is. */
async function pressThenRelease(
  action: PageAction,
  element: ElementHandle,
  { point, path }: { point: Point; path: PageDocument[] },
  options: ClickOptions,
): Promise<boolean> {
  const { tab, call, settler } = action;
  const eventsAt = (at: Point) => clickEvents(at, options);
  const hasMoved = (document: PageDocument) =>
    tryInDocument(document, call, () => document.call('hasMovedFromPointer', false));
  let at = point;
  try {
    if (!(await sendMouse(action, ...eventsAt(point).slice(0, 2)))) call.deadline.check();
    await options.whileDown?.();
    if ((await settler.unlessNavigating(Promise.all(path.map(hasMoved))))?.includes(true))
      at = await hitPoint(action, element, 'release').then(
        (found) => found.point,
        () => point,
      );
  } catch (error) {
    if (tab.session.ended) return false;
    const interrupted = 'A dialog opened on the press, so the page got no click.';
    if (codeOf(error) === 'dialog_open') throw new DeskhandError('unverified', interrupted, undefined, PARTLY);
    // The button must not stay down, and its release must not become a click.
    const release = async () => {
      await element.document.call('blockClick');
      for (const event of eventsAt(point).slice(2, 3)) await tab.session.send('Input.dispatchMouseEvent', event);
    };
    await call.deadline.atMost(
      RELEASE_MS,
      release().catch(() => {}),
    );
    element.document.post('stopHitTargetCheck');
    throw error instanceof DeskhandError ? new DeskhandError(error.code, error.message, error.remedy, PARTLY) : error;
  }
  return sendMouse(action, ...eventsAt(at).slice(2));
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
    PARTLY,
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
    const { point } = await hitPoint(action, element, 'point');
    await action.beforeInput(element);
    if (!(await sendMouse(action, { type: 'mouseMoved', ...point }))) return;
    const asking = tryInDocument(document, action.call, () => document.call('hasMovedFromPointer', true));
    const moved = await action.settler
      .unlessNavigating(asking)
      .catch((error) => action.rethrowUnlessInterrupted(error));
    if (!moved) return;
  }
}
