import Papa from 'papaparse';
import type { Grid } from '../../elements/table.ts';

const DELIMITERS = [',', ';', '\t', '|'];
/** How spreadsheets are told to keep a number's leading zeros. */
const TEXT_FORMULA = /^="(.*)"$/s;

/** The text as a table under each delimiter. The header shows which is the right one. */
export function* gridsOfCsv(text: string): Generator<Grid> {
  const lines = text.replace(/\r\n?/g, '\n');
  const head = lines.slice(0, 10_000);
  const used = DELIMITERS.filter((delimiter) => head.includes(delimiter));
  let malformed: Error | undefined;
  for (const delimiter of used.length > 0 ? used : [',']) {
    // People type a space after the delimiter, which would make the quotes after it part of the value.
    const tidied = lines.replace(
      new RegExp(`"(?:[^"]|"")*"(?= *(?:[${delimiter}\\n]|$))|(?<=^|[${delimiter}\\n]) +(?=")`, 'g'),
      (part) => part.trimStart(),
    );
    const { data, errors } = Papa.parse<string[]>(tidied, { delimiter, newline: '\n' });
    const [error] = errors;
    if (error)
      malformed ??= new Error(`row ${(error.row ?? 0) + 1} has a quote that is not closed where its value ends.`);
    else yield data.map((cells) => cells.map((cell) => cell.replace(TEXT_FORMULA, '$1')));
  }
  if (malformed) throw malformed;
}
