import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { after, before, test } from 'node:test';
import { refOf, scratch, until } from '../../harness/client.js';
import { readCsv } from '../harness/files.js';
import { writeFiles } from '../harness/service.js';
import { convert, startSession, writerDocument } from './session.js';

// What real programs show is read truly, and what is read can be pointed at.

const ORDERS = Array.from({ length: 300 }, (_, at) => [`${at + 1}`, at % 7 === 6 ? '' : `item ${at + 1}`, `${at % 9}`]);
const PARAGRAPHS = [
  'Project overview',
  ...Array.from({ length: 150 }, (_, at) => `Item ${at} costs €1,0${at}.50 in Öl.`),
];
/** A page's end cuts the long ones between sentences and inside a word. The first only looks cut. */
const PROSE = [
  'This paragraph is as long as a line, and ends in the middle of a sentence with a ',
  `${'Go on now. '.repeat(500)}End.`,
  'w'.repeat(3000),
  'Last',
];
const FILES = {
  'orders.csv': `id,item,qty,label\n${ORDERS.map((row, at) => `${row},"=IF(C${at + 2}>4;""a:b, c"";""x=y"")"`).join('\n')}\n`,
  'report.fodt': writerDocument(PARAGRAPHS.map((text, at) => ({ style: at ? 'Standard' : 'Heading 1', text }))),
  'prose.fodt': writerDocument(PROSE.map((text) => ({ style: 'Standard', text }))),
  'page.html':
    '<title>Basket</title><h1>Basket</h1><p>Two <a href="#">fresh</a> loaves</p><p style="margin-top:3000px">Far below',
};
/** No first-run pages, and nothing fetched. */
const FIREFOX_SETTINGS = [
  ['browser.aboutwelcome.enabled', false],
  ['browser.preonboarding.enabled', false],
  ['datareporting.policy.dataSubmissionEnabled', false],
  ['network.captive-portal-service.enabled', false],
  ['network.connectivity-service.enabled', false],
  ['network.dns.disabled', true],
];
let session;
let server;

before(async () => {
  session = await startSession({ files: FILES });
  server = await session.startServer();
});

after(async () => {
  await server.close();
  await session.close();
});

function windowOf({ hwnd }) {
  let last;
  const snapshot = async (args) => (await server.ok('desktop_snapshot', { hwnd, ...args })).all;
  const matching = async (pattern, args) => {
    last = await snapshot(args);
    return pattern.test(last) && last;
  };
  return {
    hwnd,
    snapshot,
    shows: (pattern, args) => until(() => matching(pattern, args), '', 40_000).catch(() => assert.match(last, pattern)),
    extract: (args) => server.ok('desktop_extract', { hwnd, ...args }),
    click: (args) => server.ok('desktop_mouse', { action: 'click', hwnd, ...args }),
  };
}

async function windowTitled(pattern) {
  const find = async () => (await server.ok('desktop_windows_list')).json.find(({ title }) => pattern.test(title));
  return windowOf(await until(find, `${pattern}`, 60_000));
}

test('Calc: cells come first, and drop-downs, the formula bar and ranges are read', async () => {
  const calc = windowOf(await session.openProgram('calc', '--infilter=CSV:44,34,76,1', 'orders.csv'));
  const snapshot = await calc.shows(/"A8:D8" value="7 \| {2}\| 6 \| a:b, c"/);
  assert.match(snapshot.split('\n', 3).join(), /\[table\] "Sheet orders"/);
  assert.match(snapshot, /"Font Name" value="Liberation Sans"/);
  assert.ok(snapshot.length < 5000, snapshot);
  assert.deepEqual((await calc.snapshot({ find: 'F2' })).match(/"[A-Z]\d+/g), ['"F2', '"A2']);

  // The formula bar shows that the click reached that cell, and not one a menu bar's height above it.
  await calc.click({ text: 'D3' });
  await calc.shows(/"Input line" value="=IF\(C3>4/);
  const { text } = await calc.extract({ range: 'B295:E295', formulas: true, format: 'json' });
  assert.deepEqual(JSON.parse(text), [['', '5', '=IF(C295>4,"a:b, c","x=y")', '']]);
  await calc.shows(/\[cell\] "D3".*focused\n.*"A1:D1"/);
  await using reader = await session.startServer({ args: ['--read-only'] });
  const unmoved = await reader.call('desktop_extract', { hwnd: calc.hwnd, range: 'D295', formulas: true });
  assert.match(unmoved.all, /=IF\(C295>4,"a…[\s\S]*--read-only/);
  assert.match((await calc.extract({ path: session.path('all.csv') })).all, /301 rows[\s\S]*This is A1:D301/);
  assert.deepEqual(
    (await readCsv(session.path('all.csv'))).slice(1).map((row) => row.slice(0, 3)),
    ORDERS,
  );

  await calc.click({ text: 'Data' });
  assert.doesNotMatch(await calc.shows(/"Sort Ascending"[\s\S]*A menu is open/), /\[row\]/);
  await calc.click({ text: 'Sort' });
  const sort = await windowTitled(/^Sort$/);
  await sort.shows(/\[combobox\] "Column" value="label"/);
  await sort.click({ text: 'Cancel' });

  // The chart that this deletes stays in the tree, and Calc does not survive a question about it.
  const chart = [
    { op: 'menu', text: 'Insert > Chart' },
    { op: 'wait', window: 'Chart Type' },
    { op: 'click', text: 'Cancel' },
  ];
  await server.ok('desktop_exec', { hwnd: calc.hwnd, steps: chart });
  await calc.shows(/"A8:D8"[\s\S]*"Font Name"/);

  const steps = [
    { op: 'click', text: 'B2' },
    { op: 'menu', text: 'View > Freeze Rows and Columns' },
    { op: 'press', key: 'ctrl+End' },
  ];
  await server.ok('desktop_exec', { hwnd: calc.hwnd, steps });
  await calc.shows(/"A1:D1" value="id \| item \| qty \| label"\n.*"A2\d\d:D[\s\S]*"A301:D301" value="300 \| item 300/);
});

test('Writer: a word of a heading is double-clicked, and the document is read beyond the view', async () => {
  const writer = windowOf(await session.openProgram('writer', 'report.fodt'));
  await writer.shows(/"Paragraph Style" value="Heading 1"/);
  assert.equal((await writer.extract()).text, PARAGRAPHS.join('\n'));
  await writer.click({ text: 'overview', clicks: 2 });
  await server.ok('desktop_input', { mode: 'type', hwnd: writer.hwnd, text: 'plan' });
  await writer.shows(/\[heading\] "Project plan"/);

  // Writer no longer tells where a paragraph is once it has been read beyond the view.
  await server.ok('desktop_input', { mode: 'hotkey', hwnd: writer.hwnd, keys: 'ctrl+End' });
  await writer.shows(/"Item 148 costs €1,0148\.50 in Öl\."/);
  await writer.click({ text: '148', clicks: 2 });
  await server.ok('desktop_input', { mode: 'type', hwnd: writer.hwnd, text: '7' });
  await writer.shows(/"Item 7 costs €1,0148/);
});

test('Writer: a paragraph that runs over the end of a page is read as one', async () => {
  session.start('lowriter', [session.path('prose.fodt')]);
  const writer = await windowTitled(/^prose/);
  await writer.shows(/This paragraph/);
  await until(async () => (await writer.extract({ max_chars: 20_000 })).text.endsWith('Last'));
  assert.equal((await writer.extract({ max_chars: 20_000 })).text, PROSE.join('\n'));
});

test("evince: a page has the program's own text, and every page is read", async () => {
  copyFileSync(await convert(session.path('report.fodt'), 'pdf'), session.path('report.pdf'));
  const evince = windowOf(await session.openProgram('evince', 'report.pdf'));
  assert.doesNotMatch(await evince.shows(/Item 3 costs €1,03\.50 in Öl\./), /recognition/);
  assert.equal((await evince.extract()).text, PARAGRAPHS.join('\n'));
});

test("sqlitebrowser: filter boxes and a cell's editor are named, with their values", async () => {
  {
    using database = new DatabaseSync(session.path('shop.db'));
    database.exec('CREATE TABLE orders (id TEXT, item TEXT, qty TEXT)');
    for (const row of ORDERS) database.prepare('INSERT INTO orders VALUES (?, ?, ?)').run(...row);
  }
  const browser = windowOf(await session.openProgram('sqlitebrowser', 'shop.db'));
  await browser.shows(/"orders"/);
  await browser.click({ text: 'Browse Data' });
  const snapshot = await browser.shows(/"Filter item"[\s\S]*"item 3"/);
  const { text } = await browser.extract({ format: 'json', max_chars: 100_000 });
  assert.deepEqual(
    JSON.parse(text),
    ORDERS.map(([id, item, qty]) => ({ id, item, qty })),
  );

  await browser.click({ text: 'item 3' });
  await server.ok('desktop_input', { mode: 'hotkey', hwnd: browser.hwnd, keys: 'F2' });
  await browser.shows(/\[textbox\] "item" value="item 3" focused/);
  await server.ok('desktop_input', { mode: 'hotkey', hwnd: browser.hwnd, keys: 'Escape' });
  await server.ok('desktop_input', { mode: 'type', ref: refOf(snapshot, '"Filter item"'), text: 'item 299' });
  await browser.shows(/"Filter item" value="item 299"[\s\S]*\[cell\] "299"/);
});

test("Thunar: a selected file's name means the file, and not the status bar", async () => {
  const thunar = windowOf(await session.openProgram('thunar'));
  await thunar.shows(/"page\.html"/);
  const place = async () => /at (\d+),(\d+)/.exec((await thunar.click({ text: 'page.html' })).text).slice(1);
  const first = await place();
  await thunar.shows(/page\.html.*bytes/);
  for (const [axis, at] of (await place()).entries()) assert.ok(Math.abs(at - first[axis]) < 8, `${at}, was ${first}`);
});

test('Firefox: the remedy for no tree is given, and works', async () => {
  const start = (env) => {
    const profile = scratch();
    writeFiles(profile, {
      'user.js': FIREFOX_SETTINGS.map((pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});`).join('\n'),
    });
    const args = ['--no-remote', '--offline', '--profile', profile, session.path('page.html')];
    return session.open('firefox-esr', args, '^Basket', { env });
  };
  const silent = await start();
  await windowOf(silent).shows(/by text recognition[\s\S]*GNOME_ACCESSIBILITY=1/);
  process.kill(-silent.child.pid, 'SIGKILL');
  await until(async () => !/Basket/.test((await server.ok('desktop_windows_list')).text));

  const firefox = windowOf(await start({ GNOME_ACCESSIBILITY: '1' }));
  await firefox.shows(/\[heading\] "Basket"/);
  assert.equal((await firefox.extract()).text, 'Basket\nTwo fresh loaves\nFar below');
});
