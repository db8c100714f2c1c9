import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import sharp from 'sharp';
import { startServer } from '../harness/client.js';
import { elementsIn, pageShot, rowOf, sample, saved, textsOf } from './drawing.js';

let server;
before(async () => {
  server = await startServer();
});
after(() => server.close());

const read = async (html) => elementsIn(server, await pageShot(html));
const table = (rows, style = '') =>
  `<style>${style}</style><table>${rows.map((cells) => `<tr>${cells.map((text) => `<td>${text}`).join('')}`).join('')}</table>`;

test("cells that touch their grid lines, and controls' states, in LibreOffice's import dialog", async () => {
  const elements = await elementsIn(server, sample('calc-import.png'));
  assert.deepEqual(rowOf(elements, 'Qty').slice(1), ['Order', 'Region', 'Product', 'Qty', 'Price']);
  assert.deepEqual(rowOf(elements, '1004'), ['5', '1004', 'West', 'Shelf', '5', '220.39']);
  assert.deepEqual(rowOf(elements, '1006'), ['7', '1006', 'South', '[cell]', '38', '853.2']);
  assert.deepEqual(rowOf(elements, 'Fixed width'), ['[radio false]', 'Fixed width', '[radio true]', 'Separated by']);
  assert.deepEqual(rowOf(elements, 'Comma').slice(2, 8), [
    '[checkbox true]',
    'Comma',
    '[checkbox true]',
    'Semicolon',
    '[checkbox false]',
    'Space',
  ]);
});

test('selected cells in Calc, under tool bars whose icons are no text', async () => {
  const elements = await elementsIn(server, sample('calc-selection.png'));
  assert.deepEqual(rowOf(elements, '1002'), ['3', '1002', 'North', 'Sofa', '7', '332.29']);
  assert.deepEqual(rowOf(elements, '1006'), ['7', '1006', 'South', '[cell]', '38', '853.2']);
  assert.equal(rowOf(elements, 'F').slice(0, 8).join(''), 'ABCDEFGH');
  const inToolbars = elements.filter(({ center }) => center.y < 78);
  assert.deepEqual(textsOf(inToolbars), ['Liberation Sans', '10 pt']);
  assert.ok(inToolbars.filter(({ kind }) => kind === 'icon').length > 40);
});

test("Writer's tool bars and ruler give no words but their own", async () => {
  const elements = await elementsIn(server, sample('writer-german.png'));
  const between = (top, bottom) => elements.filter(({ center }) => center.y > top && center.y < bottom);
  assert.deepEqual(textsOf(between(28, 105)).sort(), ['10 pt', 'Liberation Mono', 'Vorformatierter Text']);
  assert.deepEqual(
    textsOf(between(145, 175)).filter((text) => !/^\d+$/.test(text)),
    [],
  );
});

const LEDGER = [
  ['Date', 'Payee', 'Debit', 'Credit'],
  ['2 May', 'Rent', '950.00', ''],
  ['3 May', 'Salary', '', '2,400.00'],
  ['5 May', 'Bakery', '-', '18.20'],
  ['', 'Interest', '', '3.75'],
  ['9 May', 'Books', '42.10', '5.00'],
];
for (const [kind, style] of Object.entries({
  'with grid lines': 'table{border-collapse:collapse}td{border:1px solid #888;padding:2px 8px}',
  'with no lines, and figures on the right': 'td{padding:4px 14px}td:nth-child(n+3){text-align:right}',
})) {
  test(`empty cells and a lone dash keep their places in a table ${kind}`, async () => {
    const elements = await read(table(LEDGER, style));
    assert.deepEqual(rowOf(elements, 'Rent'), ['2 May', 'Rent', '950.00']);
    assert.deepEqual(rowOf(elements, 'Salary'), ['3 May', 'Salary', '[cell]', '2,400.00']);
    assert.deepEqual(rowOf(elements, 'Bakery'), ['5 May', 'Bakery', '-', '18.20']);
    assert.deepEqual(rowOf(elements, 'Interest'), ['[cell]', 'Interest', '[cell]', '3.75']);
  });
}

test('rows that touch the border of their list, a selected row, and underlined links', async () => {
  const months = ['January', 'February', 'March', 'April', 'May'];
  const links = ['Privacy policy', 'Apply by July', 'query_log.py'];
  const elements = await read(`
    <div style="border:1px solid #222;width:120px;line-height:16px">
      ${months.map((name) => `<div style="${name === 'March' ? 'background:#1565c0;color:#fff' : ''}">${name}</div>`).join('')}
    </div>
    <p><span style="background:#3584e4;color:#fff;line-height:1">budget.ods</span>
    ${links.map((text) => `<p><a href="#" style="text-decoration-skip-ink:none">${text}</a>`).join('')}`);
  assert.deepEqual(textsOf(elements), [...months, 'budget.ods', ...links]);
});

test('a selected label in a screenshot that was scaled and compressed', async () => {
  const page = await pageShot(
    `<p>Archive<p><span style="background:#3584e4;color:#fff;padding:2px 3px;border-radius:4px">notes.txt</span>`,
  );
  const { width } = await sharp(page).metadata();
  const picture = sharp(page)
    .resize(Math.round(0.8 * width))
    .jpeg({ quality: 80 });
  assert.deepEqual(textsOf(await elementsIn(server, await saved(picture, 'scaled.jpg'))), ['Archive', 'notes.txt']);
});

test('a sentence with selected words or inline code is one label', async () => {
  const elements =
    await read(`<p>Please send the <span style="background:#1565c0;color:#fff">signed form</span> back by Friday
    <p>You can run <code style="background:#ddd;padding:1px 2px;font:13px 'DejaVu Sans Mono'">make test</code> at any time`);
  assert.deepEqual(textsOf(elements), [
    'Please send the signed form back by Friday',
    'You can run make test at any time',
  ]);
});

test('a field whose text is selected is an input', async () => {
  const elements = await read(`<p>Name <span style="display:inline-block;width:200px;padding:6px;border:1px solid #888">
    <span style="background:#3584e4;color:#fff;padding:1px 0">Sheet1</span></span>`);
  assert.deepEqual(
    elements.map(({ kind, text }) => `${kind} ${text}`),
    ['text Name', 'input Sheet1'],
  );
});

test('a field whose text is partly selected is one input', async () => {
  const selected = (text) => `<span style="background:#4b6983;color:#fff;padding:2px 0">${text}</span>`;
  const field = (html) =>
    `<p><span style="display:inline-block;width:300px;padding:4px;border:1px solid #444">${html}</span>`;
  const elements = await read(field(`${selected('Diagram')}.odt`) + field(`Annual ${selected('report')}`));
  assert.deepEqual(
    elements.map(({ kind, text }) => `${kind} ${text}`),
    ['input Diagram.odt', 'input Annual report'],
  );
});

test('a label that wraps is one, and the rows of a list are not', async () => {
  const folder =
    '<svg width="48" height="40" style="display:block;margin:auto"><path d="M2 4h16l4 5h24v29H2z" fill="#58d"/></svg>';
  const elements = await read(`
    <div style="width:100px;text-align:center">${folder}Annual report for Denmark</div>
    <p><button style="width:110px;font:inherit;padding:6px">Send to the whole team</button>
    <p style="display:flex;align-items:start;gap:4px;width:190px"><input type="checkbox" checked>Remember this device for thirty days
    <p>Documents<br>notes.txt`);
  assert.deepEqual(textsOf(elements), [
    'Annual report for Denmark',
    'Send to the whole team',
    'Remember this device for thirty days',
    'Documents',
    'notes.txt',
  ]);
});

for (const [scheme, style] of [
  ['light', ''],
  ['dark', ':root{color-scheme:dark}'],
]) {
  test(`the state of Chromium's check boxes and radio buttons, ${scheme}`, async () => {
    const elements = await read(`<style>${style}</style>
      <p><input type="checkbox"> Milk <p><input type="checkbox" checked> Sugar <p><input type="checkbox" id="some"> Spices
      <p><input type="radio"> Small <p><input type="radio" checked> Large <script>some.indeterminate = true</script>`);
    assert.deepEqual(
      ['Milk', 'Sugar', 'Spices', 'Small', 'Large'].map((text) => rowOf(elements, text)[0]),
      ['[checkbox false]', '[checkbox true]', '[checkbox mixed]', '[radio false]', '[radio true]'],
    );
  });
}
