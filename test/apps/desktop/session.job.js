import assert from 'node:assert/strict';
import { test } from 'node:test';
import sharp from 'sharp';
import { until } from '../../harness/client.js';
import { readCsv, readImage, readOdt, readPdf, readXlsx } from '../harness/files.js';
import { convert, startSession, writerDocument } from './session.js';

// Checks the test bed itself, so that a job's failure is the product's.

const FILES = {
  'sums.csv': 'item,count,double\n"bolt, M4",21,=B2*2\nnut,,x\n',
  'letter.fodt': writerDocument([
    { style: 'Heading 1', text: 'Offer' },
    { style: 'Standard', text: 'Dear Smith & Sons,' },
  ]),
  'red.png': await sharp({ create: { width: 64, height: 48, channels: 3, background: 'red' } })
    .png()
    .toBuffer(),
};

async function accessibilityBus(session) {
  const args = ['--session', '--print-reply', '--dest=org.a11y.Bus', '/org/a11y/bus', 'org.a11y.Bus.GetAddress'];
  return session.run('dbus-send', ...args);
}

test('saved files are read back', async () => {
  await using session = await startSession({ files: FILES });
  assert.deepEqual((await readCsv(session.path('sums.csv')))[1], ['bolt, M4', '21', '=B2*2']);
  assert.deepEqual(await readXlsx(await convert(session.path('sums.csv'), 'xlsx')), {
    name: 'sums',
    rows: [
      ['item', 'count', 'double'],
      ['bolt, M4', 21, 42],
      ['nut', null, 'x'],
    ],
    formulas: { C2: '=B2*2' },
    charts: [],
  });
  const letter = await convert(session.path('letter.fodt'), 'odt');
  assert.deepEqual(await readOdt(letter), [
    { style: 'Heading 1', text: 'Offer' },
    { style: 'Standard', text: 'Dear Smith & Sons,' },
  ]);
  assert.match((await readPdf(await convert(letter, 'pdf')))[0], /Offer\s+Dear Smith & Sons,/);
  const { width, height, pixel } = await readImage(session.path('red.png'));
  assert.deepEqual([width, height, pixel(63, 47)], [64, 48, [255, 0, 0]]);
});

for (const [program, words] of Object.entries({
  calc: /Insert/,
  writer: /Insert/,
  gimp: /Filters/,
  thunar: /"Bookmarks"/,
  sqlitebrowser: /"New Database/,
  evince: /Open/,
  terminal: /"Tabs"/,
})) {
  test(`${program} opens with one window`, async () => {
    await using session = await startSession();
    await using server = await session.startServer();
    const { hwnd } = await session.openProgram(program);
    await until(async () => words.test((await server.ok('desktop_snapshot', { hwnd })).all), `${words}`, 60_000);
    await until(async () => (await server.ok('desktop_windows_list')).json.length === 1, 'one window');
    await accessibilityBus(session);
  });
}

test('Calc opens in German with no accessibility bus', async () => {
  await using session = await startSession({ accessibility: false, language: 'de' });
  const { hwnd } = await session.openProgram('calc');
  await until(async () => /Unbenannt 1/.test(await session.run('xdotool', 'getwindowname', String(hwnd))));
  await assert.rejects(accessibilityBus(session), /org\.a11y\.Bus/);
});
