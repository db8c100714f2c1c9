import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { scratch, startServer, until } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { startSite } from '../harness/site.js';

let display;
let server;
let hwnd;

before(async () => {
  display = await startDisplay();
  server = await startServer({ env: display.env });
  // With no tree, all that is known of it comes from its pixels.
  ({ hwnd } = await display.open('galculator', [], '^galculator$', { env: { NO_AT_BRIDGE: '1' } }));
  await until(async () => (await perceive()).some(({ text }) => text === 'sqrt'), 'galculator to be drawn');
});

after(async () => {
  await server.close();
  await display.close();
});

const perceive = async () => (await server.ok('desktop_perceive', { hwnd })).json.elements;

/** The number that stands between the menu bar and the first keys. */
async function displayed() {
  const elements = await perceive();
  const [menu, key] = ['File', 'AC'].map((label) => elements.find(({ text }) => text === label));
  const between = elements.filter(({ center }) => center.y > menu.rect.y + menu.rect.h && center.y < key.rect.y);
  return between.map(({ text }) => text).join('');
}

test('galculator: keys are found by sight and clicked, and the result is read off the screen', async () => {
  const elements = await perceive();
  for (const label of '7 8 * 9 + 1 0 5 - 4 ='.split(' ')) {
    const key = elements.findLast(({ text }) => text === label);
    assert.ok(key, `no key ${label} among ${elements.map(({ text }) => text).join(' ')}`);
    await server.ok('desktop_mouse', { action: 'click', ref: key.id });
  }
  await until(async () => (await displayed()) === '803', 'the result');
});

test('galculator: a key that comes again at once is not lost, typed or clicked', async () => {
  await server.ok('desktop_mouse', { action: 'click', text: 'AC', hwnd });
  await server.ok('desktop_input', { mode: 'type', hwnd, text: '582*12+1.5+1.5+' });
  for (const keys of ['2', '2', '+']) await server.ok('desktop_input', { mode: 'hotkey', hwnd, keys });
  const elements = await perceive();
  for (const label of '1 1 + 1 ='.split(' ')) {
    await server.ok('desktop_mouse', { action: 'click', ...elements.findLast(({ text }) => text === label).center });
  }
  await until(async () => (await displayed()) === '7021', 'the result');
});

test('a value is read from a page and entered in a desktop program', async () => {
  await using site = await startSite({}, { folder: '/usr/share/doc/python3/html' });
  await server.ok('browser_navigate', { url: site.url('/library/http.html') });
  const { text } = await server.ok('browser_extract', { selector: '#http-status-codes', max_chars: 30_000 });
  const [, status] = /(\d{3})\W+IM\W?_A\W?_TEAPOT/.exec(text);
  await server.ok('desktop_mouse', { action: 'click', text: 'AC', hwnd });
  await server.ok('desktop_input', { mode: 'type', hwnd, text: `${status}*2=` });
  await until(async () => (await displayed()) === '836', 'the result');
});

test('Mousepad: two lines with accents and Chinese are saved through its own dialog', async () => {
  const editor = await display.open('mousepad', ['--disable-server'], 'Untitled.*Mousepad');
  const text = 'Crème brûlée, señor Müller\n你好，世界';
  const file = join(scratch(), 'héllo 世界.txt');
  await server.ok('desktop_input', { mode: 'type', hwnd: editor.hwnd, text });
  const { notices } = await server.ok('desktop_input', { mode: 'hotkey', hwnd: editor.hwnd, keys: ['ctrl', 's'] });
  const dialog = Number(/Window opened: "Save As" \(hwnd (\d+)\)/.exec(notices)[1]);
  await server.ok('desktop_input', { mode: 'hotkey', hwnd: dialog, keys: 'ctrl+a' });
  await server.ok('desktop_input', { mode: 'type', hwnd: dialog, text: file });
  await server.ok('desktop_mouse', { action: 'click', hwnd: dialog, text: 'Save' });
  await until(async () =>
    (await server.ok('desktop_window_info', { hwnd: editor.hwnd })).text.includes('héllo 世界.txt'),
  );
  assert.equal(readFileSync(file, 'utf8'), text);
});
