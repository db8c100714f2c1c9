import assert from 'node:assert/strict';
import { readXlsx } from '../../harness/files.js';
import { startDesktopAgent } from '../agent.js';
import { startSession } from '../session.js';

const REGIONS = ['North', 'South', 'East', 'West'];
const SALES = Array.from({ length: 500 }, (_, at) => [
  `Item ${at + 1}`,
  REGIONS[at % 4],
  ((at * 37) % 501) + 1,
  ((at * 13) % 90) + 10,
]);
const HEADER = ['Item', 'Region', 'Units', 'Price'];
/** The sort keeps the order of rows with equal totals. */
const SORTED = SALES.map((row) => [...row, row[2] * row[3]]).sort((a, b) => b[4] - a[4]);

const report = {
  name: 'add a formula column to 500 rows, sort, read a range, make a chart and save as xlsx',
  async run(agent, session) {
    await agent.exec({ op: 'launch', app: 'LibreOffice Calc', path: session.path('sales.csv') });
    const nameBox = (await agent.exec({ op: 'click', text: 'OK' })).ref(/\[textbox\].* value="A1"/);
    const select = (range) => ({ op: 'fill', ref: nameBox, text: range, submit: true });
    await agent.exec(
      { op: 'fill', label: 'E1', text: 'Total' },
      select('E2:E501'),
      { op: 'type', text: '=C2*D2' },
      { op: 'press', key: 'alt+Enter' },
      select('A1'),
      { op: 'menu', text: 'Data > Sort' },
    );
    const sorted = await agent.exec(
      { op: 'fill', label: 'Column', within: 'Sort Key 1', text: 'Total' },
      { op: 'click', text: 'Descending', within: 'Sort Key 1' },
      { op: 'click', text: 'OK' },
      { op: 'extract', range: 'A499:E501', format: 'csv' },
    );
    await agent.exec(select('E1:E11'), { op: 'menu', text: 'Insert > Chart' });
    await agent.exec(
      { op: 'click', text: 'Finish' },
      { op: 'press', key: 'Escape', repeat: 2 },
      { op: 'menu', text: 'File > Save As' },
    );
    const asked = await agent.exec({ op: 'fill', label: 'Name', text: 'sales.xlsx', submit: true });
    await agent.ok('desktop_mouse', { action: 'click', ref: asked.ref('"Use Excel'), snapshot: false });
    return sorted.json.read[0].value;
  },
  async check(session, lastRows) {
    assert.deepEqual(lastRows.trim().split(/\r?\n/), SORTED.slice(-3).map(String));
    const { rows, formulas, charts } = await readXlsx(session.path('sales.xlsx'));
    assert.deepEqual(rows, [[...HEADER, 'Total'], ...SORTED]);
    assert.deepEqual(formulas, Object.fromEntries(SALES.map((_, at) => [`E${at + 2}`, `=C${at + 2}*D${at + 2}`])));
    assert.deepEqual(charts, [['sales!$E$1', 'sales!$E$2:$E$11']]);
  },
};

export const job = {
  start: () => startSession({ files: { 'sales.csv': `${[HEADER, ...SALES].join('\n')}\n` } }),
  agentFor: startDesktopAgent,
  tasks: [report],
};
