// Whether what a field holds means the same as what was typed, after a mask or a formatter has had its way.
import { normalizeForMatch } from '../../../elements/text.ts';
import { inputForm } from './dates.ts';

/** A sign, a figure with its grouping and decimal marks, and perhaps a currency or a unit on either side. */
const AMOUNT =
  /^([-+]?)(?:\p{Sc} ?|[a-z]{3} )?([-+]?)(\d(?:[\d.,' ]*\d)?|[.,]\d+)(?: ?[\p{Sc}%°]\p{L}?| \p{L}{1,3}\.?)?$/u;
const DATE = /^\d{1,4}([./-])\d{1,2}\1\d{1,4}\.?$/;
/** What people put between the groups of a phone, card or account number. */
const GROUPING = /[\s()./_-]/g;
/** A shorter run of digits with a mark in it is more likely a fraction or a range than a number in groups. */
const MIN_CODE_LENGTH = 6;
const COUNTRY_CODE = /^\+\d{1,3}(?=\D)/;

const lettersAndDigits = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, '');

export function hasSameMeaning(typedText: string, heldText: string): boolean {
  const [typed = '', held = ''] = [typedText, heldText].map(normalizeForMatch);
  if (typed === held) return true;
  const [typedAmounts, heldAmounts] = [amountsIn(typed), amountsIn(held)];
  if (typedAmounts.length > 0 && heldAmounts.length > 0)
    return typedAmounts.some((amount) => heldAmounts.includes(amount));
  if (DATE.test(typed) || /^\d{4}-\d\d-\d\d$/.test(inputForm('date', typed))) {
    if (inputForm('date', typed) === inputForm('date', held)) return true;
    // Without its marks, a date is the same only if no digit had to move.
    if (!/^\d+$/.test(held)) return numbersIn(typed) === numbersIn(held) && !/\p{L}/u.test(typed + held);
  }
  const isCode = /\d/.test(typed) && lettersAndDigits(typed).length >= MIN_CODE_LENGTH && !typed.includes('@');
  const essential =
    isCode && !typedAmounts.some((amount) => amount < 0 || amount % 1) ? typed.replace(GROUPING, '') : typed;
  return [held, ...(isCode ? [held.replace(COUNTRY_CODE, '')] : [])].some((each) => onlyAddsMarks(essential, each));
}

export function isAmount(text: string): boolean {
  return amountsIn(normalizeForMatch(text)).length > 0;
}

/** The figures that the text can stand for: 1.234 is read in two ways. */
function amountsIn(text: string): number[] {
  const [, outerSign, innerSign, figure] = AMOUNT.exec(text) ?? [];
  const sign = outerSign === '-' || innerSign === '-' ? -1 : 1;
  // A leading zero marks a code, such as a postal code.
  if (!figure || /^0\d/.test(figure)) return [];
  return ['.', ','].flatMap((decimalMark) => {
    const [whole = '', fraction = '', ...more] = figure.split(decimalMark);
    const isGrouped = /^(\d*|[1-9]\d{0,2}((,\d\d)*,\d{3})?([.,' ]\d{3})*)$/.test(whole);
    const digits = whole.replace(/\D/g, '');
    const isExact = digits.length + fraction.replace(/0+$/, '').length <= 15;
    return isGrouped && isExact && more.length === 0 && /^\d*$/.test(fraction)
      ? sign * Number(`0${digits}.${fraction}0`)
      : [];
  });
}

const numbersIn = (text: string) => text.match(/\d+/g)?.map(Number).join();

function onlyAddsMarks(typed: string, held: string): boolean {
  if (lettersAndDigits(typed) !== lettersAndDigits(held) || typed === '') return false;
  const wanted = [...typed];
  let at = 0;
  for (const character of held) if (character === wanted[at]) at++;
  return at === wanted.length;
}
