// Ticks, options and sliders.
import { DeskhandError } from '../../../core/error.ts';
import { clip, quote } from '../../../core/text.ts';
import { bestMatches } from '../../../elements/matching.ts';
import { holdsText, nearestItems } from '../../../elements/search.ts';
import type { Item } from '../../platform/accessibility.ts';
import { hasMisnamedCells } from '../../reading/drawn-names.ts';
import type { Located } from '../../reading/located.ts';
import { readCells } from '../../reading/tree.ts';
import { setControlValue } from '../background.ts';
import type { Batch } from '../batch/batch.ts';
import { pressChord } from '../keyboard/press.ts';
import { takeKeyboard } from '../keyboard/target.ts';
import { afterClosingMenus, findInOpenMenu, hasOpenMenu } from '../open-menus.ts';
import { clickOn } from '../pointer/click.ts';
import { sendGesture } from '../pointer/gesture.ts';
import { resolveControl } from '../target.ts';
import { lookAt } from './by-sight.ts';
import { currentControl, focusField, readValue } from './focus.ts';

const MAX_LISTED = 25;
/** Qt shows this many options at once. */
const MAX_SHOWING = 10;
const TICKED = /^(true|yes|on|1|checked)$/i;
const UNTICKED = /^(false|no|off|0|unchecked|)$/i;

export async function setChecked(batch: Batch, field: Located, text: string): Promise<string> {
  const { label } = field;
  const wanted = TICKED.test(text.trim());
  if (!wanted && !UNTICKED.test(text.trim()))
    throw new DeskhandError('bad_argument', `${label} takes true or false, got ${quote(clip(text, 60))}.`);
  if (!field.control) throw new DeskhandError('not_actionable', `The state of ${label} is not told.`, 'Click it.');
  const isSet = async () => {
    const states = (await currentControl(batch.desktop, field))?.states;
    return states && (states.includes('checked') || states.includes('pressed')) === wanted;
  };
  if (await isSet()) return String(wanted);
  if (field.role === 'radio' && !wanted)
    throw new DeskhandError('not_actionable', `${label} is cleared only by choosing another of its group.`);
  await clickOn(batch, field);
  if (!(await isSet())) await batch.settle();
  if ((await isSet()) === false) throw new DeskhandError('failed', `${label} is still ${wanted ? 'not ' : ''}checked.`);
  return String(wanted);
}

export async function setNumber(batch: Batch, field: Located, text: string): Promise<string> {
  const { window, control, label } = field;
  const number = text.trim() === '' ? Number.NaN : Number(text);
  if (Number.isNaN(number)) throw new DeskhandError('bad_argument', `${label} takes a number.`);
  if (!window || !control || !(await setControlValue(batch, window, control.id, { kind: 'number', number })))
    throw new DeskhandError('not_actionable', `${label} takes no value.`, 'Drag it, or use the arrow keys.');
  const value = (await currentControl(batch.desktop, field))?.value ?? '';
  if (Number.parseFloat(value) === number) return value;
  throw new DeskhandError('failed', `${label} holds ${quote(value)} instead.`);
}

export async function optionsOf({ desktop }: Batch, { window, control }: Located): Promise<Item[] | undefined> {
  const { accessibility } = desktop.platform;
  if (!window || !control || !accessibility.capabilities.actions.supported) return undefined;
  return accessibility.options(window, control.id, desktop.call.deadline);
}

/** The one item of that name, or an error that lists those that there are. */
export function itemNamed(items: Item[], name: string, holder: string): Item {
  // A tab or a line break separates a label from its shortcut.
  const describe = (item: Item) => ({ text: item.name, isControl: true, pieces: () => item.name.split(/[\t\n]/) });
  const matches = bestMatches(items, name, describe).map(({ item }) => item);
  const [item, other] = matches;
  if (item && !other) {
    if (!item.states.includes('disabled')) return item;
    throw new DeskhandError('not_actionable', `${quote(item.name)} in ${holder} is disabled.`);
  }
  const texts = (other ? matches : items).map((each) => ({ text: each.name.trim() })).filter(({ text }) => text);
  const many = texts.length > MAX_LISTED;
  const nearest = many ? nearestItems(texts, name) : [];
  const listed = (nearest.length > 0 ? nearest : texts.slice(0, MAX_LISTED)).map(({ text }) => quote(clip(text, 80)));
  const cause = `${holder} has ${other ? 'more than one' : 'no'} ${quote(clip(name, 120))}.`;
  throw new DeskhandError(
    other ? 'ambiguous' : 'not_found',
    `${cause} ${many ? 'Among its items' : 'It has'}: ${listed.join(', ')}.`,
  );
}

/** Chooses in a drop-down list. */
export async function chooseOption(batch: Batch, field: Located, text: string, options?: Item[]): Promise<string> {
  const { desktop } = batch;
  const { window, control, label } = field;
  const option = options && itemNamed(options, text, label);
  const name = option?.name ?? text;
  const shown = async () => (await readValue(desktop, field)) || (await currentControl(desktop, field))?.name;
  const isChosen = async () =>
    bestMatches([(await shown()) ?? ''], name, (each) => ({ text: each, isControl: true })).length > 0;
  if (await isChosen()) return name;
  const taken =
    option &&
    window &&
    control &&
    (await setControlValue(batch, window, control.id, { kind: 'option', id: option.id }));
  if (!taken) {
    batch.refuseInBackground(`Choosing in ${label}`);
    await clickOn(batch, field);
    await batch.settle();
    await clickInOpenList(batch, field, name, options);
  }
  if (!(await isChosen())) await batch.settle();
  if (await isChosen()) return name;
  const value = await shown();
  if (value === undefined) throw new DeskhandError('unverified', `The program does not tell what ${label} holds.`);
  throw new DeskhandError('failed', `${label} holds ${quote(clip(value, 300))} instead.`);
}

async function clickInOpenList(batch: Batch, { window }: Located, name: string, options?: Item[]): Promise<void> {
  try {
    if (options && options.length > MAX_SHOWING) await stepToOption(batch, window, name, options);
    await clickOn(batch, await findInOpenMenu(batch, name));
  } catch (cause) {
    throw await afterClosingMenus(batch, window, cause);
  }
}

/** Scrolls an open list. In a closed one the keys would choose each option on the way. */
async function stepToOption(batch: Batch, window: Located['window'], name: string, options: Item[]): Promise<void> {
  if (!(await hasOpenMenu(batch.desktop, window))) return;
  const keys = await takeKeyboard(batch, window);
  const steps = options
    .filter((each) => each.name && !each.states.includes('disabled'))
    .findIndex((each) => each.name === name);
  for (const key of ['Home', ...Array<string>(steps).fill('ArrowDown')]) await pressChord(batch, keys, key);
  await batch.settle();
}

/** For a drop-down list that is known only by its pixels. */
export async function chooseInOpenList(batch: Batch, field: Located, text: string): Promise<string> {
  await clickInOpenList(batch, field, text);
  await batch.settle();
  const { seen, fits } = await lookAt(batch.desktop, field, (each) => holdsText(each, text));
  if (fits) return text;
  throw new DeskhandError('unverified', `${field.label} now looks like ${quote(clip(seen, 300))}.`);
}

/** Selects exactly these items of a list. */
export async function selectItems(batch: Batch, field: Located, names: string[], options: Item[]): Promise<string> {
  const { desktop } = batch;
  const { window, control, label } = field;
  if (window && control) await readCells(desktop, window, control.id);
  if (window && control && (await hasMisnamedCells(desktop, window, control.id)))
    throw new DeskhandError('not_actionable', `What the program tells of ${label} is out of date.`, 'Click its items.');
  const wanted = names.map((name) => itemNamed(options, name, label));
  const ids = wanted.map(({ id }) => id);
  const taken = window && control && (await setControlValue(batch, window, control.id, { kind: 'selection', ids }));
  if (!taken) await selectOneByOne(batch, field, wanted);
  const selected = ((await optionsOf(batch, field)) ?? []).filter(({ states }) => states.includes('selected'));
  const found = wanted.map(({ name }) => selected.find((each) => each.name === name));
  const isWanted = (item: Item) =>
    found.some((each) => each === item || (item.row !== undefined && each?.row === item.row));
  if (found.every(Boolean) && selected.every(isWanted)) return wanted.map(({ name }) => name).join(', ');
  const value = desktop.app.secrets.redact(selected.map(({ name }) => name).join(', '));
  throw new DeskhandError('failed', `In ${label}, ${quote(clip(value, 300))} is selected instead.`);
}

async function selectOneByOne(batch: Batch, field: Located, wanted: Item[]): Promise<void> {
  const { window, control, label } = field;
  if (wanted.length > 1) {
    batch.refuseInBackground(`Selecting several items of ${label}`);
    // In a GTK list without the focus, a click with Ctrl only moves the focus.
    await takeKeyboard(batch, window);
    await focusField(batch, field);
  }
  for (const [index, { id, name, role }] of wanted.entries()) {
    if (
      !window ||
      !control ||
      (index === 0 && (await setControlValue(batch, window, control.id, { kind: 'option', id })))
    )
      continue;
    batch.refuseInBackground(`Selecting in ${label}`);
    const item = await resolveControl(batch, { text: name, role });
    await sendGesture(batch, item, { kind: 'click', button: 'left', clicks: 1, modifiers: index > 0 ? ['mod'] : [] });
  }
}
