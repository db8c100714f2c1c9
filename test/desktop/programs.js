import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { scratch, until } from '../harness/client.js';
import { startSite } from '../harness/site.js';

// Real programs to send input to. Each editor gives { hwnd, child, take }; `take(server)` gives its text and empties it.

let opened = 0;
const newName = (kind) => `${kind}-${opened++}-`;

export const clipboardOf = (display) => display.run('xclip', '-o', '-selection', 'clipboard');

async function fileEditor(display, command, args, options) {
  const name = newName(command);
  const file = join(scratch(), `${name}.txt`);
  writeFileSync(file, '');
  const { child, hwnd } = await display.open(command, [...args, file], name, options);
  async function take(server) {
    await server.ok('desktop_clipboard_clean');
    for (const keys of ['ctrl+a', 'ctrl+x']) await server.ok('desktop_input', { mode: 'hotkey', hwnd, keys });
    return clipboardOf(display).catch(() => '');
  }
  return { hwnd, child, file, take };
}

export const mousepad = (display, options) => fileEditor(display, 'mousepad', ['--disable-server'], options);
export const featherpad = (display, options) => fileEditor(display, 'featherpad', ['--standalone'], options);

/** A terminal whose keys go straight into a file. It answers no ping. */
export async function xterm(display, args = []) {
  const name = newName('xterm');
  const file = join(scratch(), 'keys');
  const shell = ['sh', '-c', 'stty -icanon -ixon -isig; exec cat >"$0"', file];
  const { child, hwnd } = await display.open('xterm', ['-u8', '-T', name, ...args, '-e', ...shell], name);
  await until(() => existsSync(file));
  let taken = 0;
  const read = () => readFileSync(file, 'utf8').slice(taken);
  async function take(server) {
    await server.ok('desktop_input', { mode: 'hotkey', hwnd, keys: 'ctrl+g' });
    const text = await until(() => read().endsWith('\x07') && read(), 'the keys to pass through the terminal');
    taken += text.length;
    return text.slice(0, -1);
  }
  return { hwnd, child, read, take };
}

/** Chromium with one page, which can `report(text)` to the test. */
export async function chromium(display, body) {
  const name = newName('page');
  const reports = [];
  const site = await startSite({
    '/report': async (request, response) => {
      reports.push(await readAll(request));
      response.end();
    },
  });
  const script = `const report = (body) => fetch('/report', { method: 'POST', body });
    // Chromium drops input until it has shown the page, which is at most half a second after it has loaded.
    addEventListener('load', () => setTimeout(() => { document.title = '${name}'; }, 600));`;
  const flags = ['--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync'];
  const args = [
    ...flags,
    ...(process.getuid() === 0 ? ['--no-sandbox', '--test-type'] : []),
    '--disable-gpu',
    '--password-store=basic',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    '--window-size=800,600',
    `--user-data-dir=${scratch()}`,
    `--app=${site.page(`<script>${script}</script>${body}`)}`,
  ];
  const { child, hwnd } = await display.open('chromium', args, name);
  child.once('exit', site.close);
  return {
    hwnd,
    child,
    next: async () => (await until(() => reports.length > 0 && reports.splice(0, 1), 'a report'))[0],
  };
}

export async function chromiumEditor(display) {
  const onKey = "if (event.key === 'F2') { report(this.value); this.value = ''; }";
  const page = await chromium(display, `<textarea autofocus spellcheck=false onkeydown="${onKey}"></textarea>`);
  async function take(server) {
    await server.ok('desktop_input', { mode: 'hotkey', hwnd: page.hwnd, keys: 'F2' });
    return page.next();
  }
  return { ...page, take };
}

/** A window that tells each event that it gets. */
export async function witness(display, geometry = '300x200+100+100', more = []) {
  const name = newName('witness');
  const log = join(scratch(), 'events');
  const args = ['-name', name, '-geometry', geometry, '-event', 'mouse', '-event', 'keyboard', ...more];
  const { child, hwnd } = await display.open('sh', ['-c', 'exec stdbuf -oL xev "$@" >"$0"', log, ...args], name);
  let taken = 0;
  /** The events since the last call, without any wait: an action has returned only once they were taken. */
  function events(kinds = /Button|Key(Press|Release)/) {
    const text = readFileSync(log, 'utf8');
    const blocks = text.slice(taken).split('\n\n');
    taken = text.length;
    return blocks.map(parseEvent).filter(({ kind }) => kinds.test(kind));
  }
  return { hwnd, child, name, events };
}

function parseEvent(block) {
  const [, x, y] = /root:\((-?\d+),(-?\d+)\)/.exec(block) ?? [];
  return {
    kind: /^(\w+) event/m.exec(block)?.[1] ?? '',
    x: Number(x),
    y: Number(y),
    state: Number(/state (0x\w+)/.exec(block)?.[1]),
    button: Number(/button (\d+)/.exec(block)?.[1]),
    key: /keysym \w+, (\w+)\)/.exec(block)?.[1],
  };
}

export async function quit(display, { child, hwnd }) {
  process.kill(-child.pid, 'SIGKILL');
  await until(
    async () => !(await display.run('xprop', '-root', '_NET_CLIENT_LIST')).includes(`0x${hwnd.toString(16)}`),
  );
}

/** The keys and buttons that are down on the devices through which programs send input. */
export async function heldDown(display) {
  const devices = ['keyboard', 'pointer'].map((kind) =>
    display.run('xinput', 'query-state', `Virtual core XTEST ${kind}`),
  );
  const states = (await Promise.all(devices)).join('');
  assert.match(states, /=up/);
  return states.match(/\S+(?==down)/g) ?? [];
}

/** One of our own programs in programs/. `said()` gives the lines that it has printed since the last call. */
async function ownProgram(display, file, title, options) {
  const log = join(scratch(), 'said');
  const args = ['-c', 'exec /usr/bin/python3 "$1" >"$0"', log, join(import.meta.dirname, 'programs', file)];
  const program = await display.open('sh', args, `^${title}$`, options);
  let taken = 0;
  function said() {
    const lines = readFileSync(log, 'utf8').split('\n').slice(taken, -1);
    taken += lines.length;
    return lines;
  }
  return { ...program, said, [Symbol.asyncDispose]: () => quit(display, program) };
}

export const board = (display) => ownProgram(display, 'board.py', 'Board');

export const lists = (display) => ownProgram(display, 'lists.py', 'Lists');

/** A GTK form. `events()` gives what it held at each thing that was done with it. */
export async function orderForm(display, options) {
  const form = await ownProgram(display, 'order.py', 'Order', options);
  return { ...form, events: () => form.said().map((line) => JSON.parse(line)) };
}
