// Sets the fields that the browser draws itself and that take no typing: selects, dates, colours and ranges.
import { quote } from '../../core/text.ts';
import { bestMatches } from '../../elements/matching.ts';
import { normalizeForMatch } from '../../elements/text.ts';
import { labelOfOption } from '../dom/values.ts';
import { Refusal } from '../refusal.ts';
import { listOptions } from '../snapshot/describe.ts';
import { inputForm } from './dates.ts';
import { refuse } from './refuse.ts';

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

export function setValue(field: HTMLInputElement, text: string): void {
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
  field.value = wanted;
  fireChange(field);
  if (field.value !== trial.value) throw refuse(field, 'did not keep the value', false);
}

export function selectOptions(select: HTMLSelectElement, text: string): void {
  const options = [...select.options];
  /** By label, as any control is matched. An option's value comes before a label that is not exactly the same. */
  const matching = (wanted: string) => {
    const exact = options.filter((option) => labelOfOption(option) === wanted);
    const byValue = exact.length > 0 ? exact : options.filter(({ value }) => value === wanted);
    if (byValue.length > 0) return byValue;
    const byLabel = bestMatches(options, wanted, (option) => ({ text: labelOfOption(option), isControl: true }));
    if (byLabel.length > 0) return byLabel.map(({ item }) => item);
    return options.filter(({ value }) => normalizeForMatch(value) === normalizeForMatch(wanted));
  };
  const several = select.multiple && matching(text).length === 0;
  const chosen = (several ? text.split(/\s*[,\n]\s*/).filter(Boolean) : [text]).map((wanted) => {
    const found = matching(wanted);
    const [option, ...others] = found.filter((each) => !each.matches(':disabled'));
    const remedy = `The options are ${listOptions(select, 60)}.`;
    // A list of countries often repeats the likely ones at its top.
    if (option && others.every(({ value }) => value === option.value)) return option;
    if (option) {
      const values = [option, ...others].map(({ value }) => quote(value)).join(', ');
      throw new Refusal('ambiguous', `Several options match ${quote(wanted)}.`, { remedy: `Give a value: ${values}.` });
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
