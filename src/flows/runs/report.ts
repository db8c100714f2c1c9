// One HTML page with each row's outcome and the pictures of failures. It needs no other file, and runs no script.
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import type { RowRecord } from './journal.ts';

/** Each takes up to a megabyte. The rest stay in the run's folder. */
const MAX_PICTURES = 50;
const STYLE = `body { font: 14px system-ui, sans-serif; margin: 2em }
table { border-collapse: collapse }
td, th { border: 1px solid #ccc; padding: 4px 8px; text-align: left; vertical-align: top; white-space: pre-wrap }
.failed { background: #fde2e2 }
.unconfirmed { background: #fff3cd }
img { max-width: 100%; border: 1px solid #ccc }`;

const asHtml = (text: string) => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
const cellsOf = (tag: string, texts: string[]) => texts.map((text) => `<${tag}>${asHtml(text)}</${tag}>`).join('');

export async function renderReport(
  title: string,
  { header, rows }: { header: string[]; rows: string[][] },
  records: (RowRecord | undefined)[],
  folder: string,
): Promise<string> {
  const failures = records.flatMap((record, at) => (record?.picture ? { ...record, picture: record.picture, at } : []));
  const figures = failures.slice(0, MAX_PICTURES).map(async ({ at, step, error = '', picture }) => {
    // The person may have deleted it since.
    const data = await readFile(join(folder, picture), 'base64').catch(() => undefined);
    const image = data && `<img alt="The screen" src="data:image/${asHtml(extname(picture).slice(1))};base64,${data}">`;
    return `<h2>Row ${at + 1}, step ${step}</h2>\n<p>${asHtml(error)}</p>\n${image ?? ''}`;
  });
  const lines = rows.map(
    (texts, at) => `<tr class="${asHtml(records[at]?.outcome ?? '')}">${cellsOf('td', texts)}</tr>`,
  );
  return `<!doctype html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>${asHtml(title)}</title>
<style>${STYLE}</style>
<h1>${asHtml(title)}</h1>
<table>
<tr>${cellsOf('th', header)}</tr>
${lines.join('\n')}
</table>
${(await Promise.all(figures)).join('\n')}
`;
}
