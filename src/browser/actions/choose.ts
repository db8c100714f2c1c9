// Fields that take no text: check boxes, and the selects and sliders that a page draws itself.
// Each function gives false if a dialog opened or the tab closed on the way.
import { DeskhandError } from '../../core/error.ts';
import { tryInDocument } from '../documents/frames.ts';
import { describeForAgent, type Located, retryUntilActionable } from '../targets.ts';
import { clickElement } from './click.ts';
import { chordEvents, sendKeys } from './input/keyboard.ts';
import { chordFor } from './input/keys.ts';
import type { PageAction } from './page-action.ts';

/** A slider's value is read after at most this many key presses, and at most this often. */
const SLIDER_KEYS_PER_ROUND = 300;
const MAX_SLIDER_ROUNDS = 12;

export async function toggle(action: PageAction, element: Located, text: string): Promise<boolean> {
  const { tab, call, settler } = action;
  const { document } = element;
  const id = await document.call('fieldOf', element.id);
  const isSet = async () =>
    !(await settler.unlessNavigating(tryInDocument(document, call, () => document.call('stillNeedsToggle', id, text))));
  // A box in a mixed state may need two clicks.
  for (let clicks = element.line.states?.includes('mixed') ? 2 : 1; clicks > 0; clicks--) {
    if (!(await retryUntilActionable(tab, call, () => clickElement(action, { document, id })))) return false;
    if (await isSet()) return true;
    await settler.settle();
    if (await isSet()) return true;
  }
  const cause = `${describeForAgent(element)} was clicked, but the page did not let it change.`;
  throw new DeskhandError('not_actionable', cause);
}

export async function chooseOption(action: PageAction, element: Located, text: string, open: boolean) {
  const { tab, call } = action;
  const { document } = element;
  const field = { document, id: await document.call('fieldOf', element.id) };
  if (!open && !(await retryUntilActionable(tab, call, () => clickElement(action, field)))) return false;
  await action.settler.settle();
  const id = await retryUntilActionable(tab, call, () => document.call('optionFor', field.id, text));
  return retryUntilActionable(tab, call, () => clickElement(action, { document, id }));
}

/** The first press of an arrow key shows how far each one moves the slider. */
export async function moveSlider(action: PageAction, element: Located, to: number): Promise<boolean> {
  const value = () => element.document.call('sliderValue', element.id);
  let at = await value();
  for (let round = 0, step = Math.abs(to - at); at !== to && round < MAX_SLIDER_ROUNDS; round++) {
    const presses = Math.min(Math.round(Math.abs(to - at) / step), SLIDER_KEYS_PER_ROUND);
    const key = chordEvents(chordFor(to > at ? 'ArrowUp' : 'ArrowDown'), false);
    if (!presses) break;
    if (!(await sendKeys(action, Array(presses).fill(key).flat()))) return false;
    await element.document.call('nextFrame');
    const from = at;
    at = await value();
    if (at === from) break;
    if (round === 0) step = Math.abs(at - from);
  }
  if (at === to) return true;
  throw new DeskhandError('not_actionable', `The arrow keys took ${describeForAgent(element)} to ${at}, not to ${to}.`);
}
