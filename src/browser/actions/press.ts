import { DeskhandError } from '../../core/error.ts';
import type { Effect } from '../../steps/result.ts';
import { fieldTarget, type Step } from '../../steps/step.ts';
import type { PageDocument } from '../documents/document.ts';
import { tryInDocument } from '../documents/frames.ts';
import type { Tab } from '../tabs/tab.ts';
import { locateForInput, namesElement, retryUntilActionable } from '../targets.ts';
import { forgetValues, requireKeptValues } from './fields/kept-values.ts';
import { chordEvents, sendKeys } from './input/keyboard.ts';
import { chordFor } from './input/keys.ts';
import type { PageAction } from './page-action.ts';

const SCROLLING_KEY = /^(Arrow|Page|Home|End| )/;

export const keyOf = ({ key, text }: Step) => key ?? text ?? '';

/** Presses a key or chord, after giving the focus to the step's target if it has one. */
export async function press(action: PageAction, step: Step): Promise<Effect> {
  const { tab, call } = action;
  const chord = chordFor(keyOf(step));
  const { key, modifiers } = chord;
  const target = fieldTarget(step);
  const element = namesElement(target)
    ? await retryUntilActionable(tab, call, () => locateForInput(tab, target, call))
    : undefined;
  const receiver = element?.document ?? (await focusedDocument(tab));
  await action.beforeInput(element, receiver);
  await element?.document.call('focus', element.id);
  const mac = modifiers.length > 0 && (await tab.documents.main.call('documentInfo')).mac;
  const maySend = key.key === 'Enter' || key.key === ' ' || modifiers.some((name) => name !== 'Shift');
  if (maySend) await requireKeptValues(action, ', so the key was not pressed');
  if (key.key !== 'Tab') forgetValues(tab);
  const { repeat = 1 } = step;
  for (let pressed = 1; pressed <= repeat; pressed++) {
    const arrived = await sendKeys(action, chordEvents(chord, mac));
    if (pressed === repeat) break;
    const handled = () => tryInDocument(receiver, call, () => receiver.call('readyForKey'));
    if (arrived && (await action.settler.unlessNavigating(handled())) !== undefined) continue;
    const cause = `A dialog or a new page came after ${pressed} of ${repeat} presses.`;
    throw new DeskhandError('failed', cause, undefined, { sent: 'partly' });
  }
  if (SCROLLING_KEY.test(key.key)) action.settler.expectFrame();
  const isCharacter = [...key.key].length === 1 && modifiers.every((name) => name === 'Shift');
  return {
    kind: 'pressed',
    chord: isCharacter ? undefined : [...modifiers, key.key].join('+'),
    times: repeat,
    target: element?.actedOn,
  };
}

export async function focusedDocument(tab: Tab): Promise<PageDocument> {
  let document = tab.documents.main;
  while (tab.frames.all().length > 1) {
    const line = await document.call('describeFocused');
    const inner = line?.role === 'iframe' && line.id && (await tab.documents.inside({ document, id: line.id }));
    if (!inner) break;
    document = inner;
  }
  return document;
}
