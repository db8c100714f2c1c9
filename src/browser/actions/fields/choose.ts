// Fields whose value is chosen: check boxes, groups, sliders, and the selects that a page draws itself.
// Each function gives false if a dialog opened or the tab closed on the way.
import { DeskhandError } from '../../../core/error.ts';
import { quote } from '../../../core/text.ts';
import type { Choice } from '../../../injected/actions/protocol.ts';
import { PageRefusal } from '../../documents/document.ts';
import type { ElementHandle } from '../../documents/documents.ts';
import { tryInDocument } from '../../documents/frames.ts';
import { describeForAgent, type Located, retryUntilActionable } from '../../targets.ts';
import { type ClickOptions, clickElement } from '../click.ts';
import { chordEvents, sendKeys } from '../input/keyboard.ts';
import { chordFor } from '../input/keys.ts';
import type { PageAction } from '../page-action.ts';
import { enterText } from './type.ts';

/** A slider's value is read after at most this many key presses, and at most this often. */
const SLIDER_KEYS_PER_ROUND = 300;
const MAX_SLIDER_ROUNDS = 12;
/** A list that renders only the options in view is scrolled through for at most this many pages. */
const MAX_PAGES = 100;
const MAX_REMOVALS = 200;

function clickWhenReady(action: PageAction, element: ElementHandle, options?: ClickOptions): Promise<boolean> {
  return retryUntilActionable(action.tab, action.call, () => clickElement(action, element, options));
}

/** Undefined if the document has gone, or is about to. */
function ask<T>({ call, settler }: PageAction, { document }: ElementHandle, question: () => Promise<T>) {
  return settler.unlessNavigating(tryInDocument(document, call, question));
}

export async function toggle(action: PageAction, element: Located, text: string): Promise<boolean> {
  const { document } = element;
  const id = await document.call('fieldOf', element.id);
  const isSet = async () => !(await ask(action, element, () => document.call('stillNeedsToggle', id, text)));
  // A box in a mixed state may need two clicks.
  for (let clicks = element.line.states?.includes('mixed') ? 2 : 1; clicks > 0; clicks--) {
    if (!(await clickWhenReady(action, { document, id }))) return false;
    if (await isSet()) return true;
    await action.settler.settle();
    if (await isSet()) return true;
  }
  const cause = `${describeForAgent(element)} was clicked, but the page did not let it change.`;
  throw new DeskhandError('not_actionable', cause);
}

/** With `exactly`, other choices are taken away. `field.id` is that of the field itself. */
export async function chooseOptions(action: PageAction, field: Located, values: string[], exactly: boolean) {
  const { document, id } = field;
  for (const value of values) {
    if (exactly && (await document.call('showsChoice', id, value))) continue;
    if (!(await openList(action, field))) return false;
    const option = await findOption(action, field, value);
    if (!option || !(await pick(action, field, option, value))) return false;
  }
  if (exactly && !(await openList(action, field))) return false;
  for (let removed = 0; exactly && removed < MAX_REMOVALS; removed++) {
    const unwanted = await document.call('unwantedChoice', id, values);
    if (unwanted === undefined) break;
    if (!(await clickWhenReady(action, { document, id: unwanted.id }))) return false;
    if (unwanted.needsKey && !(await sendKeys(action, chordEvents(chordFor('Delete'), false)))) return false;
    await action.settler.settle();
    if ((await document.call('unwantedChoice', id, values))?.id === unwanted.id)
      throw new DeskhandError('not_actionable', `${describeForAgent(field)} did not give up an earlier choice.`);
  }
  for (const value of exactly ? values : []) await requireChoice(action, field, undefined, value);
  return closeList(action, field);
}

/** After text was typed into a field with suggestions, clicks the one that is exactly that text, if there is one. */
export async function chooseTyped(action: PageAction, field: Located, text: string): Promise<boolean> {
  await action.settler.settle();
  const option = await ask(action, field, () => optionInSight(field, text, ['not_found', 'ambiguous']));
  return !option || option.isCommand || ((await pick(action, field, option, text)) && closeList(action, field));
}

async function openList(action: PageAction, field: ElementHandle): Promise<boolean> {
  if ((await field.document.call('listState', field.id)) !== 'closed') return true;
  if (!(await clickWhenReady(action, field))) return false;
  await action.settler.settle();
  return true;
}

/** A list for several choices stays open, and covers what follows it. */
async function closeList(action: PageAction, field: ElementHandle): Promise<boolean> {
  const state = await ask(action, field, () => field.document.call('listState', field.id));
  return state !== 'open' || sendKeys(action, chordEvents(chordFor('Escape'), false));
}

function optionInSight({ document, id }: ElementHandle, text: string, absent = ['not_found']) {
  return document.call('optionFor', id, text).catch((error: unknown) => {
    if (error instanceof PageRefusal && absent.includes(error.code)) return undefined;
    throw error;
  });
}

/** Looks in the open list, then through its search box, and else by scrolling it. */
async function findOption(action: PageAction, field: ElementHandle, text: string): Promise<Choice | undefined> {
  const { document, id } = field;
  let option = await optionInSight(field, text);
  if (option) return option;
  const search = await document.call('prepareSearch', id, text);
  if (search) {
    await action.beforeInput();
    if (!(await enterText(action, { document, id: search.id }, search))) return undefined;
    await action.settler.settle();
    option = await optionInSight(field, text);
  }
  for (let page = 0; !option && page < MAX_PAGES && (await document.call('turnPage', id, page === 0)); page++)
    option = await optionInSight(field, text);
  return option ?? retryUntilActionable(action.tab, action.call, () => document.call('optionFor', id, text));
}

async function pick(action: PageAction, field: Located, option: Choice, text: string): Promise<boolean> {
  if (option.isChosen) return true;
  if (!(await clickWhenReady(action, { document: field.document, id: option.id }))) return false;
  await action.settler.settle();
  if (!option.isCommand) await requireChoice(action, field, option.id, text);
  return true;
}

async function requireChoice(action: PageAction, field: Located, option: number | undefined, text: string) {
  const { document, id } = field;
  if ((await ask(action, field, () => document.call('tookChoice', id, option, text))) !== false) return;
  const cause = `The option ${quote(text)} was clicked, but ${describeForAgent(field)} does not show it as chosen.`;
  throw new DeskhandError('unverified', cause);
}

/** A page may take a native slider's value only as it is let go, so the value is set while the button is down. */
export async function dragSlider(action: PageAction, field: Located, text: string): Promise<boolean> {
  const { document, id } = field;
  if (!(await clickWhenReady(action, field, { whileDown: () => document.call('setValue', id, text) }))) return false;
  const value = await ask(action, field, () => document.call('fieldValue', id));
  if (value === undefined || Number(value) === Number(text)) return true;
  throw new DeskhandError('not_actionable', `${describeForAgent(field)} went to ${value} as it was let go.`);
}

/** The first press of an arrow key shows how far each one moves the slider. */
export async function moveSlider(action: PageAction, element: Located, to: number): Promise<boolean> {
  const value = () => element.document.call('sliderValue', element.id);
  let at = await value();
  for (let round = 0, step = Math.abs(to - at); at !== to && round < MAX_SLIDER_ROUNDS; round++) {
    const presses = Math.min(Math.round(Math.abs(to - at) / step), SLIDER_KEYS_PER_ROUND);
    const key = chordEvents(chordFor(to > at ? 'ArrowUp' : 'ArrowDown'), false);
    if (!presses) break;
    for (let pressed = 0; pressed < presses; pressed++) {
      if (!(await sendKeys(action, key))) return false;
      await element.document.call('nextTask');
    }
    await element.document.call('nextFrame');
    const from = at;
    at = await value();
    if (at === from) break;
    if (round === 0) step = Math.abs(at - from);
  }
  if (at === to) return true;
  throw new DeskhandError('not_actionable', `The arrow keys took ${describeForAgent(element)} to ${at}, not to ${to}.`);
}
