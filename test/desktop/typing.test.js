import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import fc from 'fast-check';
import { startServer } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { chromiumEditor, featherpad, mousepad, quit, xterm } from './programs.js';

const LAYOUTS = [['us'], ['de'], ['fr'], ['ru'], ['us', '-variant', 'dvorak'], ['tr'], ['gr,us,ru']];
const SCRIPTS = [
  [0x21, 0x7e],
  [0xa1, 0xac],
  [0xc0, 0x17f],
  [0x391, 0x3a1],
  [0x400, 0x45f],
  [0x5d0, 0x5ea],
  [0x2010, 0x2027],
  [0x3041, 0x3096],
  [0x4e00, 0x9fa5],
  [0xac00, 0xd7a3],
  [0x1f600, 0x1f64f],
  [0x20000, 0x20100],
];
const character = fc.oneof(
  ...SCRIPTS.map(([min, max]) => fc.integer({ min, max }).map((point) => String.fromCodePoint(point))),
  // Editors indent a line like the one before it, so no line starts with a space.
  fc.constantFrom('a ', '\n', '@', 'y', 'z', '/', 'é', '^', '`', '~', '€', 'e\u0301', '\u200d'),
);
const SEED = Number(process.env.SEED ?? 20_270_101);
const RUNS = Number(process.env.RUNS ?? 7);

for (const manager of ['openbox', 'xfwm4']) {
  describe(`typing under ${manager}`, () => {
    let display;
    let server;
    before(async () => {
      display = await startDisplay({ manager, size: '1280x800' });
      server = await startServer({ env: display.env });
    });
    after(async () => {
      await server.close();
      await display.close();
    });

    for (const [toolkit, open] of Object.entries({ GTK: mousepad, Qt: featherpad, xterm, Chromium: chromiumEditor })) {
      test(`${toolkit} gets exactly the text, under any layout and Caps Lock`, async (t) => {
        const editor = await open(display);
        t.after(() => quit(display, editor));
        const texts = fc.sample(fc.string({ unit: character, minLength: 20, maxLength: 160, size: 'max' }), {
          seed: SEED + toolkit.length + manager.length,
          numRuns: RUNS,
        });
        for (const [run, random] of texts.entries()) {
          const layout = LAYOUTS[run % LAYOUTS.length];
          await display.run('setxkbmap', '-variant', '', '-layout', ...layout);
          await server.ok('desktop_input', { mode: 'hotkey', hwnd: editor.hwnd, keys: 'CapsLock' });
          const capsLock = /Caps Lock: +(\w+)/.exec(await display.run('xset', 'q'))[0];
          const text = `@yz/é Яя${random}.`;
          await server.ok('desktop_input', { mode: 'type', hwnd: editor.hwnd, text });
          assert.equal(await editor.take(server), text, `${layout.join(' ')}, ${capsLock}`);
          assert.ok((await display.run('xset', 'q')).includes(capsLock));
        }
      });
    }
  });
}
