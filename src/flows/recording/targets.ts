// Turns a recent step's target into one that lasts: a role, a name and its surroundings, with no ref or position.
import { DeskhandError } from '../../core/error.ts';
import type { Locator } from '../../elements/locator.ts';
import { parseRef } from '../../elements/refs.ts';
import type { ActedOn } from '../../steps/acted-on.ts';
import type { RecentStep } from '../../steps/recent.ts';
import { fieldTarget, hasTarget, type Step } from '../../steps/step.ts';
import type { Placeholders } from './placeholders.ts';

/** In these steps `text` is a value, so the element is named by `label`. */
const BY_LABEL = new Set(['fill', 'type', 'press', 'scroll', 'extract']);
const FIELD_ROLES = /^(textbox|searchbox|combobox|spinbutton|slider)$/;
/** These say how an element was found, and not what it is. */
const NO_ROLE = new Set(['', 'generic', 'clickable', 'text']);

export function targetOf({ effect }: RecentStep): ActedOn | undefined {
  return 'target' in effect ? effect.target : undefined;
}

/** Throws if nothing lasting names the step's target. */
export function withLastingTarget(recent: RecentStep, placeholders: Placeholders): Step {
  const { ref, hwnd: _hwnd, x, y, to_x, to_y: _toY, space: _space, ...step } = recent.step;
  const locator = targetOf(recent)?.locator;
  const byRef = parseRef(ref ?? step.selector ?? '') !== undefined;
  if (x !== undefined || y !== undefined || to_x !== undefined)
    throw notLasting(recent, 'names a position, which does not last', 'Do it again by text');
  if (step.op === 'drag') return { ...step, ...dragEnds(recent) };
  // A key or a text with no target goes to whatever has the focus.
  if (!hasTarget(BY_LABEL.has(step.op) && step.op !== 'extract' ? fieldTarget(recent.step) : recent.step)) return step;
  // What a reading finds differs from row to row, so its text cannot name it. Only a field has a name apart from that.
  const isNamed = locator && (step.op !== 'extract' || (byRef && FIELD_ROLES.test(locator.role)));
  if (!isNamed) {
    if (byRef) throw notLasting(recent, 'names its element only by a ref', 'Do it again by text, label or selector');
    return step;
  }
  const role = NO_ROLE.has(locator.role) ? undefined : locator.role;
  const { selector, ...rest } = step;
  // The agent's own words were enough to find the element, and leave out what varies, such as a count in its name.
  if (!byRef && selector === undefined) return { ...step, role };
  const within = step.within ?? surroundingsOf(locator, placeholders);
  if (!locator.name && !byRef) return step;
  const name = BY_LABEL.has(step.op) ? { label: locator.name } : { text: locator.name, label: undefined };
  return { ...rest, ...name, role: role ?? (locator.name ? undefined : locator.role), within };
}

/** In a row, whichever text holds an input says which row it is. Otherwise the title of the nearest container does. */
function surroundingsOf({ name, within, itemTexts = [] }: Locator, placeholders: Placeholders): string | undefined {
  const texts = [...itemTexts, ...within];
  const byInput =
    texts.find((text) => placeholders.nameOf(text) !== undefined) ??
    texts.find((text) => placeholders.holdsValue(text));
  if (byInput !== undefined) return placeholders.keyPhrase(byInput);
  const [title] = within;
  // The other texts of an item that an input names belong to that one item.
  if (title === undefined || placeholders.holdsValue(name)) return undefined;
  return itemTexts.includes(title) ? title : longestWithoutDigits(title) || title;
}

/** "Basket" of "Basket (3 items)". */
function longestWithoutDigits(text: string): string {
  const runs = text.split(/\S*\d\S*/).map((run) => run.trim());
  return runs.reduce((longest, run) => (run.length > longest.length ? run : longest));
}

function dragEnds(recent: RecentStep): Pick<Step, 'from' | 'to'> {
  const { step, effect } = recent;
  const lasting = (given: string | undefined, element: ActedOn | undefined) => {
    const name = parseRef(given ?? '') === undefined ? given : element?.locator.name;
    if (name || given === undefined) return name;
    throw notLasting(recent, 'drags between elements that have no names', 'Do it again by selector');
  };
  const destination = 'destination' in effect ? effect.destination : undefined;
  return { from: lasting(step.from, targetOf(recent)), to: lasting(step.to, destination) };
}

function notLasting({ number, step }: RecentStep, why: string, remedy: string): DeskhandError {
  return new DeskhandError(
    'refused',
    `Step ${number} (${step.op}) ${why}.`,
    `${remedy}, and leave this one out with skip.`,
  );
}
