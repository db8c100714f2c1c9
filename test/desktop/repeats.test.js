import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { startServer, until } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { clipboardOf, featherpad, mousepad, quit, xterm } from './programs.js';

let display;
let server;
before(async () => {
  display = await startDisplay();
  server = await startServer({ env: display.env });
});
after(async () => {
  await server.close();
  await display.close();
});

for (const [tree, env] of Object.entries({ with: {}, without: { NO_AT_BRIDGE: '1' } })) {
  test(`a key that presses a button is not lost when it repeats, ${tree} an accessibility tree`, async (t) => {
    const calculator = await display.open('galculator', [], '^galculator$', { env });
    t.after(() => quit(display, calculator));
    const { hwnd } = calculator;
    const type = (text) => server.ok('desktop_input', { mode: 'type', hwnd, text });
    const press = (keys) => server.ok('desktop_input', { mode: 'hotkey', hwnd, keys });
    const shown = async () => {
      await press('ctrl+c');
      return clipboardOf(display);
    };
    await until(async () => (await server.ok('desktop_snapshot', { hwnd })).text.includes('sqrt'), 'its keys');

    await type('1100+22=');
    assert.equal(await shown(), '1122');
    await type('1212+1212=');
    assert.equal(await shown(), '2424');
    await type('98765');
    for (const keys of ['Backspace', 'Backspace', '7', '7']) await press(keys);
    assert.equal(await shown(), '98777');

    await press('Escape');
    await server.ok('desktop_mouse', { action: 'hover', hwnd, text: '5' });
    const click = () => server.ok('desktop_mouse', { action: 'click' });
    for (const step of [click, click, () => type('5'), click]) await step();
    assert.equal(await shown(), '5555');
  });
}

for (const [name, open] of Object.entries({ mousepad, featherpad, xterm })) {
  test(`${name} gets a short text with repeated keys exactly`, async (t) => {
    const editor = await open(display);
    t.after(() => quit(display, editor));
    for (const text of ['1100+22=', 'a bookkeeper will see 1100 trees\n\nall too soon']) {
      await server.ok('desktop_input', { mode: 'type', hwnd: editor.hwnd, text });
      assert.equal(await editor.take(server), text);
    }
  });
}
