// Prints, as JSON, the median times that scripts/bench/wayland.ts compares: on Wayland in a session, and else on X11.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { time } from '../../scripts/bench/measure.ts';
import { scratch, startServer, until } from '../harness/client.js';
import { floors } from './floors.js';
import { DESKTOP } from './session.js';

const TEXT = 'The quick brown fox jumps over the lazy dog, 1234. '.repeat(4).replace('dog', 'cat').slice(0, 200);
const runs = Number(process.argv[2]);
const stage = await (await import(`../backends/stages/${DESKTOP ? 'wayland' : 'x11'}.js`)).startStage();
const server = await startServer(stage.server);
const path = join(scratch(), 'timed.txt');
writeFileSync(path, '');
stage.openEditor(path);
const editor = async () => (await server.ok('desktop_windows_list')).json[0];
const { hwnd, process_id } = await until(editor, 'the editor', 60_000);
const snapshot = async () => (await server.ok('desktop_snapshot', { hwnd })).text;
await until(async () => /\[textbox\]/.test(await snapshot()), 'its text', 60_000);

const press = (keys) => server.ok('desktop_input', { mode: 'hotkey', hwnd, keys });
const clear = () => press('ctrl+a').then(() => press('backspace'));
async function check() {
  await server.ok('desktop_clipboard_clean');
  await press('ctrl+a').then(() => press('ctrl+c'));
  await until(async () => (await stage.readClipboard()) === TEXT, 'the typed text');
}
const typing = await time(runs, {
  before: clear,
  work: () => server.ok('desktop_input', { mode: 'type', hwnd, text: TEXT }),
  check,
});

await press('ctrl+end').then(() => press('ctrl+home'));
const moved = await server.ok('desktop_mouse', { action: 'move', hwnd, text: 'cat' });
const [x, y] = / at (\d+),(\d+)/.exec(moved.text).slice(1).map(Number);
/** In the one line of text, so that each click moves the caret, and far enough apart not to be a double click. */
const pointFor = (run) => ({ x: x - 40 * (run % 8), y });

const calls = {
  '200 characters': typing,
  Click: await time(runs, {
    work: (run) => server.ok('desktop_mouse', { action: 'click', hwnd, ...pointFor(run), space: 'desktop' }),
    check: ({ text }) => assert.match(text, /^Clicked/),
  }),
  Screenshot:
    stage.givesPictures === false
      ? undefined
      : await time(runs, { work: () => server.ok('desktop_screenshot'), check: ({ image }) => assert.ok(image) }),
};
const job = { runs, stage, processId: process_id, pointFor, text: TEXT, clear, check };
console.log(JSON.stringify({ calls, floors: DESKTOP ? await floors(job) : {} }));
await server.close();
await stage.close();
