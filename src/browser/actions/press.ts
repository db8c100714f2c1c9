import type { Effect } from '../../steps/result.ts';
import { fieldTarget, hasTarget, type Step } from '../../steps/step.ts';
import type { PageDocument } from '../documents/document.ts';
import { locateForInput, retryUntilActionable } from '../targets.ts';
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
  const element = hasTarget(target)
    ? await retryUntilActionable(tab, call, () => locateForInput(tab, target, call))
    : undefined;
  await action.beforeInput(element, element?.document ?? (await focusedDocument(action)));
  await element?.document.call('focus', element.id);
  const mac = modifiers.length > 0 && (await tab.documents.main.call('documentInfo')).mac;
  await sendKeys(action, chordEvents(chord, mac));
  if (SCROLLING_KEY.test(key.key)) action.settler.expectFrame();
  const isCharacter = [...key.key].length === 1 && modifiers.every((name) => name === 'Shift');
  return {
    kind: 'pressed',
    chord: isCharacter ? undefined : [...modifiers, key.key].join('+'),
    target: element?.actedOn,
  };
}

async function focusedDocument({ tab }: PageAction): Promise<PageDocument> {
  let document = tab.documents.main;
  while (tab.frames.all().length > 1) {
    const line = await document.call('describeFocused');
    const inner = line?.role === 'iframe' && line.id && (await tab.documents.inside({ document, id: line.id }));
    if (!inner) break;
    document = inner;
  }
  return document;
}
