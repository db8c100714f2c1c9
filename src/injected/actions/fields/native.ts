// Sets the fields that the browser draws itself and that take no typing: selects, dates, colours and ranges.
import { quote } from '../../../core/text.ts';
import { bestMatches, TextMatcher } from '../../../elements/matching.ts';
import { normalizeForMatch } from '../../../elements/text.ts';
import { labelOfOption } from '../../dom/values.ts';
import { Refusal } from '../../refusal.ts';
import { listOptions } from '../../snapshot/describe.ts';
import { refuse } from '../refuse.ts';
import { inputForm } from './dates.ts';

/** The inputs whose value is set and not typed, each with the form that it takes. */
export const VALUE_FORMS: Record<string, string> = {
  date: 'a date such as 2027-03-31',
  time: 'a time such as 14:30',
  'datetime-local': 'a date and time such as 2027-03-31T14:30',
  month: 'a month such as 2027-03',
  week: 'a week such as 2027-W13',
  color: 'a colour such as #ff8800',
  range: 'a number on its scale',
};

function fireChange(field: Element): void {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

/** The value that the field would hold for `text`. Throws if it takes no such value. */
export function checkValue(field: HTMLInputElement, text: string): string {
  const wanted = inputForm(field.type, text.trim());
  const trial = field.cloneNode() as HTMLInputElement;
  trial.value = wanted;
  const taken =
    field.type === 'range'
      ? wanted !== '' && Number(trial.value) === Number(wanted)
      : field.type === 'color'
        ? trial.value === wanted.toLowerCase()
        : trial.value !== '' || wanted === '';
  if (!taken) throw refuse(field, `takes ${VALUE_FORMS[field.type]}`, false);
  return trial.value;
}

export function setValue(field: HTMLInputElement, text: string): void {
  const value = checkValue(field, text);
  field.value = value;
  fireChange(field);
  if (field.value !== value) throw refuse(field, 'did not keep the value', false);
}

/** `Oregon > Portland` names an option by its group. */
export function splitGroup(text: string): [group: string, label: string] | undefined {
  const [, group, label] = /^(.+?)\s*[>›]\s*(.+)$/.exec(text) ?? [];
  return group && label ? [group, label] : undefined;
}

const groupOf = (option: HTMLOptionElement) => option.closest('optgroup')?.label ?? '';

/** A list of countries often repeats the likely ones at its top. Without a value, only its group says what it is. */
function isRepeat(option: HTMLOptionElement, other: HTMLOptionElement): boolean {
  const toldApart = groupOf(option) && groupOf(other) && groupOf(option) !== groupOf(other);
  return option.value === other.value && !(toldApart && option.value === labelOfOption(option));
}

export function selectOptions(select: HTMLSelectElement, given: string | string[]): void {
  const options = [...select.options];
  /** By label, as any control is matched. An option's value comes before a label that is not exactly the same. */
  const matching = (wanted: string): HTMLOptionElement[] => {
    const exact = options.filter((option) => labelOfOption(option) === wanted);
    const byValue = exact.length > 0 ? exact : options.filter(({ value }) => value === wanted);
    if (byValue.length > 0) return byValue;
    const byLabel = bestMatches(options, wanted, (option) => ({ text: labelOfOption(option), isControl: true }));
    if (byLabel.length > 0) return byLabel.map(({ item }) => item);
    const [group, label] = splitGroup(wanted) ?? [];
    if (group && label) return matching(label).filter((option) => new TextMatcher(group).isWhole(groupOf(option)));
    return options.filter(({ value }) => normalizeForMatch(value) === normalizeForMatch(wanted));
  };
  const listed = (text: string) =>
    select.multiple && matching(text).length === 0 ? text.split(/\s*[,\n]\s*/).filter(Boolean) : [text];
  const chosen = (Array.isArray(given) ? given : listed(given)).map((wanted) => {
    const found = matching(wanted);
    const [option, ...others] = found.filter((each) => !each.matches(':disabled'));
    const remedy = `The options are ${listOptions(select, 60)}.`;
    if (option && others.every((other) => isRepeat(option, other))) return option;
    if (option) {
      const all = [option, ...others];
      const byGroup = new Set(all.map(groupOf).filter(Boolean)).size === all.length;
      const names = all.map((each) => quote(byGroup ? `${groupOf(each)} > ${labelOfOption(each)}` : each.value));
      const how = `Give ${byGroup ? 'one of' : 'a value:'} ${names.join(', ')}.`;
      throw new Refusal('ambiguous', `Several options match ${quote(wanted)}.`, { remedy: how });
    }
    const cause =
      found.length > 0 ? `The option ${quote(wanted)} is disabled.` : `There is no option ${quote(wanted)}.`;
    throw new Refusal('not_found', cause, { remedy, retryable: true });
  });
  for (const option of options) option.selected = chosen.includes(option);
  fireChange(select);
  if (chosen.some((option) => option.isConnected && !option.selected))
    throw refuse(select, 'did not keep the choice', false);
}
