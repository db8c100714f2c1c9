// A field may show a number with its unit, its decimals or its digits in groups. Nothing else may differ.

const NUMBER = /[-+−]?[.,]?\d+(?:[.,]\d+)*/g;
const WORD = /\p{L}+/gu;

export function isNumber(text: string): boolean {
  return text.match(NUMBER)?.[0] === text;
}

/** Whether `shown` has each number of `typed` in turn, as a date or a time has several, and each of its words. */
export function isSameNumber(shown: string, typed: string): boolean {
  const [held, given] = [shown.match(NUMBER) ?? [], typed.match(NUMBER) ?? []];
  const hasNumber = (number: string, at: number) =>
    readingsOf(number).some((reading) => readingsOf(held[at] ?? '').includes(reading));
  const hasWord = (word: string) => shown.toLowerCase().includes(word.toLowerCase());
  return given.length > 0 && given.every(hasNumber) && (typed.match(WORD) ?? []).every(hasWord);
}

/** Its value with a point or a comma as the decimal sign. What is neither, as 1.2.2030, is a list of numbers. */
function readingsOf(number: string): string[] {
  const text = number.replace('−', '-');
  const values = [text.replace(/,(?=\d{3}\b)/g, ''), text.replace(/\.(?=\d{3}\b)/g, '').replace(',', '.')]
    .map(Number)
    .filter(Number.isFinite);
  if (text === '') return [];
  return values.length > 0 ? values.map(String) : [text.split(/[.,]/).map(Number).join()];
}
