// Prints, as JSON, the median times that scripts/bench/wayland.ts compares: on Wayland in a session, and else on X11.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { time } from '../../scripts/bench/measure.ts';
import { scratch, startServer, until } from '../harness/client.js';
import { DESKTOP } from './session.js';

const TEXT = 'The quick brown fox jumps over the lazy dog, 1234. '.repeat(4).slice(0, 200);
const runs = Number(process.argv[2]);
const stage = await (await import(`../backends/stages/${DESKTOP ? 'wayland' : 'x11'}.js`)).startStage();
const server = await startServer(stage.server);
const path = join(scratch(), 'timed.txt');
writeFileSync(path, '');
stage.openEditor(path);
const { hwnd, x, y } = await until(async () => (await server.ok('desktop_windows_list')).json[0], 'the editor', 60_000);
const press = (keys) => server.ok('desktop_input', { mode: 'hotkey', hwnd, keys });

const timings = {
  Screenshot:
    stage.givesPictures === false
      ? undefined
      : await time(runs, { work: () => server.ok('desktop_screenshot'), check: ({ image }) => assert.ok(image) }),
  Click: await time(runs, {
    // Far enough apart not to be a double click.
    work: (run) =>
      server.ok('desktop_mouse', { action: 'click', hwnd, x: x + 100 + 40 * (run % 8), y: y + 200, space: 'desktop' }),
    check: ({ text }) => assert.match(text, /^Clicked/),
  }),
  '200 characters': await time(runs, {
    before: () => press('ctrl+a').then(() => press('backspace')),
    work: () => server.ok('desktop_input', { mode: 'type', hwnd, text: TEXT }),
    async check() {
      await press('ctrl+a').then(() => press('ctrl+c'));
      await until(async () => (await stage.readClipboard()) === TEXT, 'the typed text');
    },
  }),
};
console.log(JSON.stringify(timings));
await server.close();
await stage.close();
