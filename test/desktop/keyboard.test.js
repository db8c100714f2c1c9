import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { refOf, scratch, startServer, until } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { clipboardOf, featherpad, heldDown, mousepad, quit, witness, xterm } from './programs.js';

let display;
let server;
let terminal;
const type = (hwnd, text, more) => server.ok('desktop_input', { mode: 'type', hwnd, text, ...more });
const hotkey = (hwnd, keys) => server.ok('desktop_input', { mode: 'hotkey', hwnd, keys });
const chinese = (count, from = 0x4e00) => String.fromCodePoint(...Array.from({ length: count }, (_, at) => from + at));

before(async () => {
  display = await startDisplay({ size: '1280x800' });
  terminal = await xterm(display);
  server = await startServer({ env: display.env });
});
afterEach(() => display.run('setxkbmap', 'us'));
after(async () => {
  await server.close();
  await display.close();
});

async function opened(t, open) {
  const program = await open(display);
  t.after(() => quit(display, program));
  return program;
}

test('a dialog is told of, and holds the keys back from its window', async (t) => {
  const { hwnd } = await opened(t, mousepad);
  assert.match((await type(hwnd, 'draft')).notices, /Title changed: "\*/);
  const { notices } = await hotkey(hwnd, ['ctrl', 'shift', 's']);
  const dialog = Number(/Window opened: "Save As" \(hwnd (\d+)\)/.exec(notices)[1]);
  assert.equal((await server.ok('desktop_window_info', { hwnd: dialog })).json.dialog_of, hwnd);
  const refusal = /did not get the focus, which is with "Save As"/;
  await server.fails('desktop_input', { mode: 'type', hwnd, text: 'x' }, refusal);
  await hotkey(dialog, 'Escape');
  await until(async () => !(await server.ok('desktop_windows_list')).text.includes('Save As'));
});

test('a ref gives its field the focus, and an empty text clears that field', async (t) => {
  const editor = await opened(t, mousepad);
  await type(editor.hwnd, 'body');
  await hotkey(editor.hwnd, 'ctrl+f');
  const snapshot = async () => (await server.ok('desktop_snapshot', { hwnd: editor.hwnd })).text;
  const ref = refOf(await snapshot(), 'value="body"');
  await type(undefined, ' and more', { ref });
  assert.match(await snapshot(), /value="body and more"/);
  await type(undefined, '', { ref });
  assert.doesNotMatch(await snapshot(), /body/);
});

test('a window without the focus gets it first, and no Enter follows unasked', async (t) => {
  const other = await opened(t, witness);
  await server.ok('desktop_window_activate', { hwnd: other.hwnd });
  const { notices } = await type(terminal.hwnd, 'one\r\ntwo\tthree');
  assert.match(notices, /^Focus: "xterm/);
  await type(undefined, '!', { send: 'None' });
  await type(undefined, '', { send: 'Return' });
  assert.equal(await terminal.take(server), 'one\ntwo\tthree!\n');
  assert.deepEqual(other.events(), []);
});

test('typing stops when the focus is lost, and says exactly how much was sent', async (t) => {
  const thief = await opened(t, xterm);
  const text = '0123456789'.repeat(5000);
  const typing = server.fails(
    'desktop_input',
    { mode: 'type', hwnd: terminal.hwnd, text, send: 'Enter' },
    /focus went/,
  );
  // Held still, so that the theft falls inside the text however fast this machine types.
  await until(() => terminal.read().length > 0);
  process.kill(terminal.child.pid, 'SIGSTOP');
  await display.run('xdotool', 'windowfocus', '--sync', String(thief.hwnd));
  process.kill(terminal.child.pid, 'SIGCONT');
  const { all } = await typing;
  assert.match(all, /Part of the input was sent/);
  const sent = Number(/(\d+) of 50000 characters were sent/.exec(all)[1]);
  assert.equal(await thief.take(server), '');
  assert.equal(await terminal.take(server), text.slice(0, sent));
});

test('text after an Enter that opens a dialog reaches neither window', async (t) => {
  const editor = await opened(t, mousepad);
  for (const keys of ['alt+s', 'End']) await hotkey(editor.hwnd, keys);
  await server.fails('desktop_input', { mode: 'type', text: '\nstray' }, /to "Go To".*1 of 6 characters were sent/);
  await hotkey(undefined, 'Escape');
  assert.equal(await editor.take(server), '');
});

for (const [toolkit, open] of Object.entries({ GTK: mousepad, Qt: featherpad, xterm })) {
  test(`a ${toolkit} program that freezes part-way is waited for, and loses nothing`, async (t) => {
    const editor = await opened(t, open);
    const text = chinese(600);
    let done = false;
    const typing = type(editor.hwnd, text).finally(() => {
      done = true;
    });
    for (let freezes = 0; freezes < 6 && !done; freezes++) {
      for (const [signal, ms] of [
        ['SIGSTOP', 120],
        ['SIGCONT', 15],
      ]) {
        process.kill(editor.child.pid, signal);
        await new Promise((resolve) => setTimeout(resolve, ms));
      }
    }
    await typing;
    assert.equal(await editor.take(server), text);
  });
}

test("neither keys nor clicks go to another program's open menu", async (t) => {
  const editor = await opened(t, mousepad);
  await hotkey(editor.hwnd, 'F10');
  const args = { mode: 'type', hwnd: terminal.hwnd, text: 'q' };
  await server.fails('desktop_input', args, /did not get the focus, which is with ".*Mousepad"/);
  const { x, y } = (await server.ok('desktop_window_info', { hwnd: terminal.hwnd })).json.client;
  await server.fails('desktop_mouse', { action: 'click', hwnd: terminal.hwnd, x, y }, /another program's menu/);
  await hotkey(undefined, 'Escape');
  assert.equal(await terminal.take(server), '');
});

test('a Java program gets characters beyond 16 bits whole', async (t) => {
  const { hwnd } = await opened(t, () => display.open('java', [join(import.meta.dirname, 'Note.java')], 'Swing note'));
  const title = async () => (await server.ok('desktop_window_info', { hwnd })).json.title;
  // Swing drops the keys that come before its field has the focus.
  await until(async () => {
    await type(hwnd, 'x', { send: 'Enter' });
    return (await title()).startsWith('x');
  });
  const text = `é😀𠀁${chinese(150)}🙏`;
  await type(hwnd, text, { send: 'Enter' });
  assert.equal((await until(async () => /é.*/.exec(await title())))[0], text);
});

test('delay_ms spaces the characters out', async () => {
  const start = performance.now();
  await type(terminal.hwnd, 'ab😀d', { delay_ms: 150 });
  assert.ok(performance.now() - start >= 440);
  assert.equal(await terminal.take(server), 'ab😀d');
});

test('shortcuts work under layouts that lack their letters', async (t) => {
  const editor = await opened(t, featherpad);
  for (const layout of ['ru', 'gr,us']) {
    await display.run('setxkbmap', layout);
    // So many that the letters of the shortcuts lie on shifted levels of the spare keys.
    const text = `${chinese(30)}ax`;
    await type(editor.hwnd, text);
    assert.equal(await editor.take(server), text);
  }
});

test('a chord is pressed in order and wholly released', async (t) => {
  const program = await opened(t, witness);
  await hotkey(program.hwnd, '["Control", "shift", "F5"]');
  assert.deepEqual(
    program.events().map(({ kind, key }) => `${kind === 'KeyPress' ? '+' : '-'}${key}`),
    ['+Control_L', '+Shift_L', '+F5', '-F5', '-Shift_L', '-Control_L'],
  );
  assert.deepEqual(await heldDown(display), []);
});

test('a keyboard with a layout of its own neither confuses typing nor is changed by it', async () => {
  const idOf = async (name) => (await display.run('xinput', 'list', '--id-only', name)).trim();
  const [real, fake] = [await idOf('Xvfb keyboard'), await idOf('Virtual core XTEST keyboard')];
  await display.run('setxkbmap', 'de');
  await display.run('setxkbmap', '-device', fake, 'fr');
  const mapOfReal = () => display.run('xkbcomp', '-w', '0', '-i', real, display.env.DISPLAY, '-');
  const before = await mapOfReal();
  await type(terminal.hwnd, 'qwerty@1ü中');
  assert.equal(await terminal.take(server), 'qwerty@1ü中');
  assert.equal(await mapOfReal(), before);
});

test("the person's clipboard is untouched, and the keyboard is as it was once the server has ended", async () => {
  display.start('sh', ['-c', 'printf mine | xclip -quiet -selection clipboard']);
  await until(() => clipboardOf(display).catch(() => ''));
  const keymap = () => display.run('xmodmap', '-pke');
  const before = await keymap();
  const own = await startServer({ env: display.env });
  await own.ok('desktop_input', { mode: 'type', hwnd: terminal.hwnd, text: 'Привет 中文 👩‍👩‍👧' });
  assert.notEqual(await keymap(), before);
  await own.close();
  assert.equal(await keymap(), before);
  assert.equal(await terminal.take(server), 'Привет 中文 👩‍👩‍👧');
  assert.equal(await clipboardOf(display), 'mine');
});

test('nothing is typed while the person holds a modifier', async () => {
  await display.run('xdotool', 'keydown', 'ctrl');
  await server.fails('desktop_input', { mode: 'type', hwnd: terminal.hwnd, text: 'w' }, /modifier key is held down/);
  await display.run('xdotool', 'keyup', 'ctrl');
  assert.equal(await terminal.take(server), '');
});

test('two servers do not interleave their keys', async () => {
  await using second = await startServer({ env: display.env });
  await second.ok('desktop_windows_list');
  const texts = [`${'a'.repeat(1500)}${chinese(200)}`, `${chinese(200, 0x5e00)}${'b'.repeat(1500)}`];
  const { hwnd } = terminal;
  await Promise.all(
    [server, second].map((each, at) => each.ok('desktop_input', { mode: 'type', hwnd, text: texts[at] })),
  );
  assert.ok([texts.join(''), texts.toReversed().join('')].includes(await terminal.take(server)));
});

test('calls that arrive together are typed in their order', async () => {
  const words = Array.from({ length: 30 }, (_, at) => `${at},`);
  await Promise.all(words.map((word) => type(terminal.hwnd, word)));
  assert.equal(await terminal.take(server), words.join(''));
});

test('a secret is typed only in the programs named for it, and is in no answer', async (t) => {
  const secrets = join(scratch(), 'secrets.env');
  writeFileSync(secrets, 'PIN=s3cret-välue\nPIN_APPS=xterm\n');
  await using own = await startServer({ env: display.env, args: ['--secrets', secrets] });
  const other = await opened(t, witness);
  await own.fails(
    'desktop_input',
    { mode: 'type', hwnd: other.hwnd, text: 'a{{PIN}}' },
    /PIN may not be typed in "xev"/,
  );
  assert.deepEqual(other.events(), []);
  const { all } = await own.ok('desktop_input', { mode: 'type', hwnd: terminal.hwnd, text: '{{PIN}} {{other}}' });
  assert.doesNotMatch(all, /s3cret/);
  assert.equal(await terminal.take(server), 's3cret-välue {{other}}');
});

test('bad input is named, and nothing of it is typed', async () => {
  const { hwnd } = terminal;
  for (const [args, pattern] of [
    [{ mode: 'type', text: 'a\x1bb' }, /U\+001B at position 1/],
    [{ mode: 'type', text: 'a\ud800' }, /U\+D800/],
    [{ mode: 'type', text: 'a', send: 'Entr' }, /send: expected a key's name/],
    [{ mode: 'type', text: 'a'.repeat(50_001) }, /text: expected at most 50000/],
    [{ mode: 'type', keys: 'a' }, /expected text/],
    [{ mode: 'hotkey', text: 'a' }, /expected keys/],
    [{ mode: 'hotkey' }, /keys: expected a key/],
    [{ mode: 'type', text: 'a', hwnd: 12_345 }, /no window with hwnd 12345/],
  ]) {
    await server.fails('desktop_input', { hwnd, ...args }, pattern);
  }
  assert.equal(await terminal.take(server), '');
});
