import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { startServer } from '../harness/client.js';
import { assertLocated, drawing, elementsIn, label, saved, textsOf } from './drawing.js';

let server;
before(async () => {
  server = await startServer();
});
after(() => server.close());

const read = async (parts, options) => elementsIn(server, await saved(drawing(parts, options)));
const box = (x, y, width, height, style) => `<rect x="${x}" y="${y}" width="${width}" height="${height}" ${style}/>`;

test('menu items, tabs and table cells are elements of their own, and a sentence is one', async () => {
  const labels = [
    ...[
      ['File', 10],
      ['Edit', 50],
      ['Search', 91],
      ['Help', 155],
    ].map(([text, x]) => label(text, x, 20)),
    label('General settings', 10, 60),
    label('Advanced', 145, 60),
    ...[
      ['Ana Silva', '42', '$19.99'],
      ['report_v2.pdf', '7', '2026-03-14'],
    ].flatMap((cells, row) => cells.map((text, column) => label(text, [16, 126, 166][column], 108 + row * 26))),
    label('Your changes will be lost if you close this window.', 10, 200),
  ];
  const rules = [10, 120, 160, 260].map((x) => box(x, 90, 1, 52, 'fill="#999"'));
  const rows = [90, 116, 142].map((y) => box(10, y, 251, 1, 'fill="#999"'));
  assertLocated(await read([...labels, ...rules, ...rows]), labels);
});

test("a spreadsheet's cells, whose text stands a pixel from the grid", async () => {
  const cell = (text, x, row) => label(text, x, 24 + 17 * row, { size: 13, font: 'Liberation Sans' });
  const labels = [cell('Item', 12, 0), cell('Cost', 94, 0), cell('Tea', 12, 1), cell('4', 166, 1), cell('12', 159, 2)];
  const rules = [10, 92, 174, 256].map((x) => box(x, 10, 1, 171, 'fill="#ccc"'));
  const rows = Array.from({ length: 11 }, (_, row) => box(10, 10 + 17 * row, 247, 1, 'fill="#ccc"'));
  assertLocated(await read([...labels, ...rules, ...rows]), labels);
});

test('the thin keys of a calculator', async () => {
  const keys = [...'7=-+/*'];
  const outlines = keys.map((_, at) => box(10.5 + 60 * at, 10.5, 50, 32, 'rx="4" fill="#eee" stroke="#aaa"'));
  const elements = await read([...outlines, ...keys.map((key, at) => label(key, 32 + 60 * at, 31))]);
  assert.deepEqual(textsOf(elements), keys);
});

for (const [theme, background, fill] of [
  ['light', '#ffffff', '#222222'],
  ['dark', '#1e1e1e', '#cccccc'],
  ['coloured', '#1565c0', '#ffffff'],
]) {
  test(`D10: 11 px text, and Chinese mixed with English, in a ${theme} theme`, async () => {
    const small = { size: 11, fill };
    const chinese = { size: 14, fill, font: 'Noto Sans CJK SC' };
    const labels = [
      label('Download complete', 20, 30, small),
      label('3 of 128 selected', 220, 30, { ...small, font: 'Liberation Sans' }),
      label('保存文件', 20, 80, chinese),
      label('打开PDF文档', 220, 80, chinese),
      label('网络设置', 20, 130, { ...chinese, size: 11 }),
      label('Settings', 220, 130, chinese),
    ];
    assertLocated(await read(labels, { background }), labels);
  });
}

test('text whose colour is as bright as its background', async () => {
  const labels = [label('Payment failed', 20, 40, { size: 16, fill: '#e02020' })];
  assertLocated(await read(labels, { background: '#208020' }), labels);
});

test('a heading, and text on a textured background', async () => {
  const labels = [label('Welcome back', 30, 100, { size: 64 }), label('Choose an account', 30, 180, { size: 18 })];
  const noise = '<filter id="n"><feTurbulence baseFrequency="0.2" numOctaves="2"/></filter>';
  assertLocated(await read(labels), labels);
  assertLocated(await read([noise, box(0, 0, 640, 240, 'filter="url(#n)" opacity="0.6"'), ...labels]), labels);
});

test('the line under an access key is no part of its letter', async () => {
  const elements = await read([
    label('File', 10, 20),
    box(10, 22, 8, 1, ''),
    label('Edit', 60, 20),
    box(60, 22, 9, 1, ''),
  ]);
  assert.deepEqual(textsOf(elements), ['File', 'Edit']);
});

test('buttons, inputs and icons are told by their shapes', async () => {
  const elements = await read([
    label('Name', 20, 40),
    box(80.5, 20.5, 240, 30, 'fill="none" stroke="#888"'),
    label('City', 20, 90),
    box(80.5, 70.5, 240, 30, 'fill="none" stroke="#888"'),
    label('Lisbon', 88, 90),
    box(80, 130, 90, 32, 'rx="5" fill="#1565c0"'),
    label('Save', 108, 151, { fill: 'white' }),
    '<path d="M400 24h7l2 3h11v14h-20z" fill="#555"/>',
  ]);
  assert.deepEqual(
    elements.map(({ kind, text, source }) => [kind, text, source]),
    [
      ['text', 'Name', 'ocr'],
      ['input', '', 'shape'],
      ['icon', '', 'shape'],
      ['text', 'City', 'ocr'],
      ['input', 'Lisbon', 'ocr'],
      ['button', 'Save', 'ocr'],
    ],
  );
  assert.deepEqual(elements.at(-1).rect, { x: 80, y: 130, w: 90, h: 32 });
});

test('an answer is never stale: one character, a dot or a move is seen', async () => {
  const path = await saved(drawing([]));
  for (const [text, x] of [
    ['Total 1038.50', 20],
    ['Total 1088.50', 20],
    ['Total 1088,50', 20],
    ['Total 1038.50', 300],
    ['Total 1038.50', 20],
  ]) {
    const labels = [label('Invoice', 20, 30), label(text, x, 80)];
    await drawing(labels).toFile(path);
    assertLocated(await elementsIn(server, path), labels);
  }
});

test('pictures that are read at once do not get mixed', async () => {
  const sets = ['Apples', 'Oranges', 'Lemons', 'Plums'].map((text, at) => [label(text, 20 + 90 * at, 50)]);
  const answers = await Promise.all(sets.map((labels) => read(labels)));
  for (const [at, labels] of sets.entries()) assertLocated(answers[at], labels);
});
