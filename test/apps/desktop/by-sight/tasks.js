// Calc with no accessibility bus, so that all that is known of it comes from its pixels.
import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { readXlsx } from '../../harness/files.js';
import { startDesktopAgent } from '../agent.js';
import { convert, startSession } from '../session.js';

const STOCK = [
  ['Part', 'Count'],
  ['Washer', 40],
  ['Bolt', 250],
  ['Rivet', 75],
];

/** Recognition may read the 1 of A1 as an l. */
const NAME_BOX = /\[textbox\] "A1"/;

const WORDS = {
  en: {
    sort: 'Data > Sort Descending',
    rename: 'Sheet > Rename Sheet',
    sheet: 'Stock',
    sum: '=SUM(B2:B4)',
    keep: '"Use Excel',
  },
  de: {
    sort: 'Daten > Absteigend sortieren',
    rename: 'Tabelle > Tabelle umbenennen',
    sheet: 'Vorräte',
    sum: '=SUMME(B2:B4)',
    keep: /\[button\] "Excel/,
  },
};

const total = (words) => ({
  name: 'sort, add a sum, rename the sheet and save',
  async run(agent, session) {
    const opened = await agent.exec({ op: 'launch', app: 'LibreOffice Calc', path: session.path('stock.xlsx') });
    await agent.exec(
      { op: 'click', text: '250' },
      { op: 'menu', text: words.sort },
      { op: 'fill', ref: opened.ref(NAME_BOX), text: 'B5', submit: true },
      { op: 'type', text: `${words.sum}\n` },
      { op: 'menu', text: words.rename },
    );
    const asked = await agent.exec({ op: 'type', text: `${words.sheet}\n` }, { op: 'press', key: 'ctrl+s' });
    await agent.ok('desktop_mouse', { action: 'click', ref: asked.ref(words.keep), snapshot: false });
  },
  async check(session) {
    const { name, rows, formulas } = await readXlsx(session.path('stock.xlsx'));
    assert.deepEqual(rows, [STOCK[0], STOCK[2], STOCK[3], STOCK[1], [null, 365]]);
    assert.deepEqual([name, formulas], [words.sheet, { B5: '=SUM(B2:B4)' }]);
  },
});

export const jobIn = (language) => ({
  async start() {
    const session = await startSession({ accessibility: false, language, files: { 'stock.csv': STOCK.join('\n') } });
    copyFileSync(await convert(session.path('stock.csv'), 'xlsx'), session.path('stock.xlsx'));
    return session;
  },
  agentFor: startDesktopAgent,
  tasks: [total(WORDS[language])],
});
