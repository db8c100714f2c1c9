import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import fc from 'fast-check';
import { parseRange, rangeName } from '../../src/desktop/reading/extract/range.ts';
import { refOf, scratch, startServer, until } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';

const SECRET = 'walnut|"harbour"-58';
const folder = scratch();
let display;
let server;
let stock;

/** Starts a program, and waits until its snapshot matches. */
async function open(command, args, title, shows, env) {
  const { hwnd } = await display.open(command, args, title, { env });
  const snapshot = await until(async () => shows.exec((await server.ok('desktop_snapshot', { hwnd })).all)?.input);
  return { hwnd, snapshot, extract: (args) => server.ok('desktop_extract', { hwnd, ...args }) };
}

const openStock = (env) =>
  open('/usr/bin/python3', [join(import.meta.dirname, 'programs/stock.py')], '^Stock$', /part 4/, env);

before(async () => {
  display = await startDisplay();
  const secrets = join(scratch(), 'secrets.env');
  writeFileSync(secrets, `TOKEN='${SECRET}'\n`);
  server = await startServer({ args: ['--secrets', secrets, '--allow-path', folder], env: display.env });
  stock = await openStock();
});

after(async () => {
  await server.close();
  await display.close();
});

test('a table is read beyond the view, with empty cells in their places', async () => {
  const { text, notices } = await stock.extract({ format: 'json', max_chars: 200_000 });
  const rows = JSON.parse(text);
  assert.equal(rows.length, 1200);
  assert.deepEqual(rows.slice(-2), [
    { Name: 'part 1199', Note: 'a|b, "1199"', Even: 'false' },
    { Name: 'part 1200', Note: '', Even: 'true' },
  ]);
  assert.match(notices, /ref reads another: @\d+ \[textbox\]/);
  assert.equal(
    (await stock.extract({ range: 'b900:$A$899' })).text,
    '| Name | Note |\n| --- | --- |\n| part 899 | a\\|b, "899" |\n| part 900 |  |',
  );
  assert.match((await stock.extract({ max_chars: 300 })).notices, /offset:\d+/);
});

test('a range that is none, or lies outside, or has no table, is refused', async () => {
  const { hwnd, snapshot } = stock;
  await server.fails('desktop_extract', { hwnd, range: 'A0:B' }, /range: expected one such as/);
  await server.fails('desktop_extract', { hwnd, range: 'A1300' }, /has 1200 rows and 3 columns/);
  await server.fails('desktop_extract', { ref: refOf(snapshot, 'bolts'), range: 'A1' }, /needs a table/);
});

test('with path it is a write, and the file gets every row', async () => {
  const path = join(folder, 'stock.csv');
  assert.equal((await server.call('desktop_extract', { hwnd: stock.hwnd, path })).isError, true);
  assert.equal(existsSync(path), false);
  const { text } = await stock.extract({ path, max_chars: 500 });
  assert.match(text, /^Saved 1200 rows and a header .*It begins: "Name,Note,Even\\npart 1,/);
  assert.equal(readFileSync(path, 'utf8').split('\n').at(-3), 'part 1199,"a|b, ""1199""",false');
  await server.fails('desktop_extract', { hwnd: stock.hwnd, path }, /overwrite/);
});

test('a password field is never read', async () => {
  const { all } = await server.fails('desktop_extract', { ref: refOf(stock.snapshot, 'password') }, /never read/);
  assert.doesNotMatch(all, /hunter/);
});

test('a word is clicked where its program says that it is, and never in the status bar', async () => {
  const { hwnd } = stock;
  await server.ok('desktop_mouse', { action: 'click', hwnd, text: 'bolts', clicks: 2 });
  await until(async () => /Stock: bolts"/.test((await server.ok('desktop_snapshot', { hwnd })).text));
  await server.fails('desktop_mouse', { action: 'click', hwnd, text: 'ledger.txt' }, /not found/);
});

for (const [toolkit, command, flags, env] of [
  ['GTK', 'mousepad', ['--disable-server']],
  ['Qt', 'featherpad', ['--standalone'], { QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1' }],
]) {
  test(`${toolkit}: a long document is read exactly, but for its secrets`, async () => {
    const lines = Array.from({ length: 3000 }, (_, at) => `\t  line ${at} 中 🙂 `).join('\n');
    const [file, path] = [join(folder, `${toolkit}-in.txt`), join(folder, `${toolkit}-out.txt`)];
    writeFileSync(file, `${lines}\n\n${SECRET}`);
    const editor = await open(command, [...flags, file], `${toolkit}-in`, /line 0/, env);
    await editor.extract({ path });
    assert.equal(readFileSync(path, 'utf8'), `${lines}\n\n{{TOKEN}}`);
    assert.doesNotMatch((await editor.extract({ format: 'csv', max_chars: 200_000 })).all, /walnut/);
  });
}

test("a browser's document and table are read as a person reads them", async () => {
  const page = join(folder, 'shop.html');
  writeFileSync(
    page,
    `<title>Shop</title><p>Two <a href="#">fresh</a> loaves<table border><tr><th>A<th>B<th>C<tr><td>1<td><td>3</table>
    Size <select><option>Small<option selected>Large</select> <input type="password" value="hunter22">
    <p style="margin-top: 3000px">Far below`,
  );
  const flags = [
    ...['--no-sandbox', '--no-first-run', '--disable-gpu', '--test-type', '--force-renderer-accessibility'],
    ...['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND'],
    ...[`--user-data-dir=${scratch()}`, `--app=file://${page}`],
  ];
  const shop = await open('chromium', flags, '^Shop$', /\[cell\] "1"\n.*\[cell\] ""\n/, { ACCESSIBILITY_ENABLED: '1' });
  assert.match((await shop.extract()).text, /^Two fresh loaves\nA\tB\tC\n1\t\t3\nSize Large *\nFar below$/);
  const { text } = await shop.extract({ ref: refOf(shop.snapshot, '[table]'), format: 'csv' });
  assert.equal(text, 'A,B,C\n1,,3\n');
});

test('with no tree it reads what shows, says so, and gives the remedy', async () => {
  await display.run('xdotool', 'windowkill', String(stock.hwnd));
  const { hwnd, snapshot, extract } = await openStock({ NO_AT_BRIDGE: '1' });
  assert.match(snapshot, /does not describe its controls.*NO_AT_BRIDGE/);
  const { text, notices } = await extract();
  assert.match(text, /^part 4\b/m);
  assert.doesNotMatch(text, /part 900/);
  assert.match(notices, /By text recognition: this is only what shows/);
  await server.fails('desktop_extract', { hwnd, range: 'A1:B2' }, /needs a table.*\n.*NO_AT_BRIDGE/);
});

test('any range is read back from its name, however it is written', () => {
  const [start, length] = [fc.nat(8000), fc.integer({ min: 1, max: 8000 })];
  fc.assert(
    fc.property(fc.record({ row: start, column: start, rows: length, columns: length }), (range) => {
      const name = rangeName(range);
      const forms = [
        name,
        name.toLowerCase(),
        name.split(':').reverse().join(' : '),
        name.replace(/[A-Z]+|\d+/g, '$$$&'),
      ];
      for (const form of forms) assert.deepEqual(parseRange(form), { ...range });
    }),
    { seed: 13 },
  );
  assert.deepEqual(parseRange('AA:z'), { row: 0, column: 25, rows: undefined, columns: 2 });
  assert.deepEqual(parseRange('2:10'), { row: 1, column: 0, rows: 9, columns: undefined });
});
