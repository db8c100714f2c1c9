// A page may undo a fill later: as the field is left, or as another one changes. This notices that before a form is sent.
import { TextMatcher } from '../../../elements/matching.ts';
import { normalizeForMatch } from '../../../elements/text.ts';
import { roleOf } from '../../dom/roles.ts';
import { renderedText } from '../../dom/text.ts';
import { closest, focusedElement, isWithin, selfAndAncestors } from '../../dom/tree.ts';
import { checkedOf, fieldValueOf } from '../../dom/values.ts';
import type { PageLine } from '../../protocol.ts';
import { waitForTimers } from '../../settling/settle.ts';
import { nextTask } from '../../settling/waits.ts';
import { lineForElement } from '../../snapshot/entry.ts';
import { hasSameMeaning, isAmount } from './meaning.ts';
import { textsShownBy } from './widgets.ts';

/** A field with suggestions often waits this long after it is left, for a click on one, before it drops its text. */
const BLUR_DELAY_MS = 300;

interface KeptValue {
  text: string;
  /** The text is shown beside the field, and is not its value. */
  drawn?: boolean;
  /** It was typed into a field with suggestions, and none was chosen. */
  tentative?: boolean;
  /** For a check box, in place of the text. */
  checked?: ReturnType<typeof checkedOf>;
}

const kept = new Map<Element, KeptValue>();

export function keepValue(field: Element, value: KeptValue): void {
  kept.set(field, value);
}

/** Outside a form a tick acts at once, and its box may then stand for another item. */
export function keepTick(box: Element): void {
  if (roleOf(box) !== 'radio' && closest(box, 'form')) kept.set(box, { text: '', checked: checkedOf(box) });
}

// One box may rightly change others, as "Select all" does.
addEventListener(
  'click',
  async (event) => {
    if (
      kept.size === 0 ||
      !event.composedPath().some((each) => each instanceof Element && checkedOf(each) !== undefined)
    )
      return;
    await nextTask();
    for (const [field, value] of kept) if (value.checked !== undefined && !stillHolds(field, value)) kept.delete(field);
  },
  true,
);

export function forgetValues(field?: Element): void {
  if (field) kept.delete(field);
  else kept.clear();
}

/** The fields that have lost what they were given. Each is reported once. `target` is what is being clicked. */
export async function takeLostFields(target: Element | undefined): Promise<PageLine[]> {
  if (target && isSuggestion(target)) return [];
  if (kept.entries().some(([field, { tentative }]) => tentative && field !== focusedElement()))
    await waitForTimers(BLUR_DELAY_MS);
  return [...kept].flatMap(([filled, value]) => {
    const field = filled.isConnected ? filled : document.getElementById(filled.id);
    if (!field?.checkVisibility() || stillHolds(field, value)) return [];
    kept.delete(filled);
    return lineForElement(field);
  });
}

function stillHolds(field: Element, { text, drawn, checked }: KeptValue): boolean {
  if (checked !== undefined) return checkedOf(field) === checked;
  const now = drawn ? '' : (fieldValueOf(field) ?? text);
  // Text may have become a chip.
  if (now === '') return text === '' || textsShownBy(field).some((shown) => new TextMatcher(text).mayMatch(shown));
  if (hasSameMeaning(text, now)) return true;
  // An address may have gained its scheme.
  return !isAmount(text) && /^\w+:\/\//.test(now) && now.includes(text);
}

/** A click on a suggestion is meant to replace what was typed. */
function isSuggestion(target: Element): boolean {
  if (target.matches('form :is(button:not([type=button]),[type=submit])')) return false;
  const floats = (around: Element) => getComputedStyle(around).position === 'absolute';
  const popup = closest(target, '[role=listbox],[role=menu],[role=tree]') ?? selfAndAncestors(target).find(floats);
  if (popup && !kept.keys().some((field) => isWithin(field, popup))) return true;
  const shown = normalizeForMatch(renderedText(target));
  return (
    target.localName !== 'button' && kept.values().some(({ text }) => text && shown.includes(normalizeForMatch(text)))
  );
}
