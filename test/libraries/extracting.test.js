// Data out of real grids and editors, which keep most of it out of the DOM.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { scratch } from '../harness/client.js';
import { usePages } from '../pages/harness.js';
import { records } from './data/rows.js';
import { buildApps } from './rig.js';

const folder = scratch();
before(() => buildApps(folder, 'data/*'));
// biome-ignore lint/correctness/useHookAtTopLevel: this is the test harness, and no React hook
const pages = usePages({ folder });

const appPage = (name, script = '') =>
  pages.site.page(
    `<meta charset=utf-8><link rel=stylesheet href=${name}.css><body><script>${script}</script><script src=${name}.js></script>`,
  );

async function openGrid(kind, count, columns) {
  await pages.ok('navigate', { url: `${appPage('grids')}#${kind},${count},${columns}`, snapshot: false });
  await pages.ok('wait_for', { text: 'Order 3', timeout_ms: 30_000 });
}

const GRIDS = [
  ['ag', 1500, 0],
  ['ag', 60, 30],
  ['ag-fetching', 330, 0],
  ['vaadin', 600, 1],
  ['tabulator', 600, 1],
  ['mui', 100, 30],
  ['spaced', 500, 1],
];
for (const [kind, count, columns] of GRIDS) {
  test(`${kind}: all ${count} rows of ${columns + 2} columns go to a file`, async () => {
    await openGrid(kind, count, columns);
    const path = join(scratch(), 'rows.csv');
    const { all } = await pages.ok('extract', { path });
    const rows = records(count, columns);
    const expected = [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => `${cells}\n`).join('');
    assert.equal(readFileSync(path, 'utf8'), expected, all);
    assert.match(all, new RegExp(`^Saved ${count} rows and a header`));
  });
}

test('a grid is scrolled back to where it was, and Markdown goes beyond its view too', async () => {
  await openGrid('ag', 300, 0);
  await pages.ok('scroll', { selector: '.ag-root-wrapper', direction: 'down', amount: 4000 });
  const rowsShown = async () => (await pages.ok('snapshot')).text.match(/Order \d+/g);
  const before = await rowsShown();
  assert.match((await pages.ok('extract')).text, /\| Order 1 \| 0 \|[\s\S]*\| Order 300 \| -897 \|/);
  assert.deepEqual(await rowsShown(), before);
});

test('a grid with more pages says how much of it was read', async () => {
  await openGrid('mui', 250, 0);
  const { text } = await pages.ok('extract', { path: join(scratch(), 'rows.csv') });
  assert.match(text, /^Only 100 of its 250 rows .*other pages.* Saved 100 rows/);
});

const CODE = `${Array.from({ length: 400 }, (_, i) => `if x${i}:\n\ty =  "é\u00a0${i}"  \n`).join('\n')}${'long '.repeat(400)}\n`;

test('an editor gives its exact text, however little of it is drawn', async () => {
  await pages.ok('navigate', { url: appPage('editors', `window.text = ${JSON.stringify(CODE)}`), snapshot: false });
  await pages.ok('wait_for', { text: 'Drawn', timeout_ms: 30_000 });
  for (const name of ['monaco', 'codemirror5', 'codemirror6', 'ace']) {
    const { text } = await pages.ok('extract', { selector: `#${name}`, format: 'text', max_chars: 50_000 });
    assert.equal(text, CODE, name);
    const snapshot = await pages.ok('snapshot', { selector: `#${name}` });
    assert.match(snapshot.text, /^ *@\d+ \[textbox\] .*value="if x0:\\n\\ty = {2}.*…"/m, name);
    assert.ok(snapshot.text.split('\n').length <= 2, snapshot.text);
    assert.equal((await pages.ok('extract', { ref: snapshot.ref('[textbox]'), max_chars: 50_000 })).text, CODE, name);
  }
});
