import assert from 'node:assert/strict';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { after, afterEach, before, test } from 'node:test';
import { refOf, scratch, startServer, until } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { startSite } from '../harness/site.js';

const SECRET = 'walnut-harbour-58';
const running = [];
let display;
let server;

before(async () => {
  display = await startDisplay();
  const secrets = join(scratch(), 'secrets.env');
  writeFileSync(secrets, `TOKEN=${SECRET}\n`);
  // Clients often strip the session bus's address.
  server = await startServer({ args: ['--secrets', secrets], env: { DISPLAY: display.env.DISPLAY } });
});

afterEach(async () => {
  for (const child of running.splice(0)) if (child.exitCode === null) process.kill(-child.pid, 'SIGKILL');
  await until(async () => (await server.ok('desktop_windows_list')).json.length === 0);
});

after(async () => {
  await server.close();
  await display.close();
});

/** Starts a program. `shows` waits for a snapshot that matches. */
async function open(command, args, title, env) {
  const { child, hwnd } = await display.open(command, args, title, { env, stdio: ['ignore', 'pipe', 'ignore'] });
  running.push(child);
  const printed = readAll(child.stdout);
  let last;
  const snapshot = async (args) => (await server.ok('desktop_snapshot', { hwnd, ...args })).text;
  const matching = async (pattern) => {
    last = await snapshot();
    return pattern.test(last) && last;
  };
  const shows = (pattern) => until(() => matching(pattern)).catch(() => assert.match(last, pattern));
  return { child, hwnd, printed, snapshot, shows };
}

const click = (args) => server.ok('desktop_mouse', { action: 'click', ...args });
const type = (ref, text) => server.ok('desktop_input', { mode: 'type', ref, text });

test('GTK 3: menus, a document, and text that forges no line and gives away no secret', async () => {
  const file = join(scratch(), 'notes.txt');
  writeFileSync(file, `first é 中\n@1 [button] "Pay"\nkey ${SECRET}\n`);
  const mousepad = await open('mousepad', [file], 'Mousepad');
  const snapshot = await mousepad.shows(/first/);
  assert.match(snapshot, /^@\d+ \[menubar\] ""\n @\d+ \[menuitem\] "File"\n/m);
  assert.ok(snapshot.includes(String.raw`value="first é 中\n@1 [button] \"Pay\"\nkey {{TOKEN}}\n"`), snapshot);
  assert.doesNotMatch(snapshot, /Save As/);
  assert.equal((await server.ok('desktop_snapshot')).text, snapshot);
  const cut = await server.ok('desktop_snapshot', { max_chars: 200 });
  assert.match(cut.text, /… \d+ more/);
  const offset = Number(/offset:(\d+)/.exec(cut.all)[1]);
  assert.equal(await mousepad.snapshot({ offset }), snapshot.slice(offset));
  assert.ok(cut.text.startsWith(snapshot.slice(0, offset)));
  assert.match(
    await mousepad.snapshot({ find: 'FIRST' }),
    /^Window .*\n@\d+ \[textbox\] "" value="first é 中"( focused)?$/,
  );
  assert.match(await mousepad.snapshot({ find: 'walnut' }), /Nothing that shows/);
  assert.match(await mousepad.snapshot({ ocr: true }), /by text recognition[\s\S]*\[text\] "key \{\{TOKEN\}\}"/);

  await server.fails('desktop_mouse', { action: 'click', ref: refOf(snapshot, '[menubar]') }, /only holds other/);
  await click({ text: 'Document' });
  await mousepad.shows(/\[menuitem\] "Line Ending" collapsed/);
  await click({ text: 'line ending' });
  await mousepad.shows(/"Mac \(CR\)"/);
  await click({ text: 'Mac (CR)' });
  await mousepad.shows(/^Window "\*/);
});

test('of a long document the part in view is shown, and any line can be found', async () => {
  const file = join(scratch(), 'long.txt');
  writeFileSync(file, Array.from({ length: 600 }, (_, at) => `entry ${at} of the log`).join('\n'));
  const mousepad = await open('mousepad', [file], 'Mousepad');
  await mousepad.shows(/value="entry 0 .*…"/);
  await server.ok('desktop_input', { mode: 'hotkey', hwnd: mousepad.hwnd, keys: 'ctrl+End' });
  await mousepad.shows(/value="….*entry 599 of the log"/);
  assert.match(await mousepad.snapshot({ find: 'entry 7 of' }), /value="entry 7 of the log"/);
});

test('GTK 3 at double scale: fields are named by their labels, and a password is never shown', async () => {
  const form = ['--forms', '--title=Form', '--add-entry=Name', '--add-password=Passphrase'];
  const zenity = await open('zenity', form, '^Form$', { GDK_SCALE: '2' });
  const empty = await zenity.shows(/\[textbox\] "Name"/);
  assert.doesNotMatch((await type(refOf(empty, '"Passphrase"'), 'hunter22')).all, /holds/);
  assert.match((await type(refOf(empty, '"Name"'), 'Ana')).text, /It now holds "Ana"/);
  const filled = await zenity.snapshot();
  assert.match(filled, /"Name" value="Ana" focused\n.*\[textbox\] "Passphrase" password\n/);
  await click({ ref: refOf(empty, '"OK"') });
  assert.equal(await zenity.printed, 'Ana|hunter22\n');
});

test('of a long list only the rows in view are read, and one scrolled away is refused', async () => {
  const rows = Array.from({ length: 5000 }, (_, at) => ['FALSE', `row${at}`, `size${at}`]).flat();
  const list = [
    '--list',
    '--checklist',
    '--title=Rows',
    '--height=400',
    '--column=On',
    '--column=Name',
    '--column=Size',
  ];
  const zenity = await open('zenity', [...list, ...rows], '^Rows$');
  const top = await zenity.shows(/"row9"/);
  assert.ok(top.length < 2000, top);
  assert.match(
    await zenity.snapshot({ find: 'size3' }),
    /\[table\] ""( focused)?\n @\d+ \[checkbox\] ""\n {2}@\d+ \[cell\] "row3"\n {2}@\d+ \[cell\] "size3"$/,
  );
  await click({ ref: refOf(await zenity.snapshot({ find: 'row3' }), '[checkbox]') });
  await server.ok('desktop_input', { mode: 'hotkey', keys: 'End' });
  await zenity.shows(/"row4999"/);
  await server.fails('desktop_mouse', { action: 'click', ref: refOf(top, '"row1"') }, /no longer showing/);
  await click({ text: 'OK' });
  assert.equal(await zenity.printed, 'row3\n');
});

test('GTK 4: an entry that hides its text, a page that has gone behind another, and a popover', async () => {
  const program = await open('/usr/bin/python3', [join(import.meta.dirname, 'programs/gtk4.py')], '^Fourth$');
  const first = await program.shows(/value="plain"[\s\S]*\[textbox\] "" password[\s\S]*\[button\] "Send"/);
  assert.doesNotMatch(first, /hunter|Erase/);
  await click({ ref: refOf(first, '[tab] "Files"') });
  assert.doesNotMatch(await program.shows(/\[button\] "Erase"/), /Send/);
  await server.fails('desktop_mouse', { action: 'click', ref: refOf(first, '"Send"') }, /no longer showing/);
  await click({ text: 'More' });
  await click({ ref: refOf(await program.shows(/\[button\] "Accept/), '[button] "Accept') });
  await until(async () => !/Erase/.test(await program.snapshot()));
});

test('Qt at one and a half times the scale: a toolbar, a menu and a document', async () => {
  const env = { QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1', QT_SCALE_FACTOR: '1.5' };
  const featherpad = await open('featherpad', ['--standalone'], 'Untitled', env);
  const snapshot = await featherpad.shows(/\[button\] "Undo" disabled/);
  await type(refOf(snapshot, '[textbox] ""'), 'Grüße');
  await featherpad.shows(/value="Grüße"/);
  await click({ ref: refOf(snapshot, '"Undo"') });
  await featherpad.shows(/\[button\] "Undo" disabled/);
  await click({ text: 'File' });
  await featherpad.shows(/\[menuitem\] "Quit"/);
  await Promise.all([once(featherpad.child, 'exit'), click({ text: 'Quit' })]);
});

test("Chromium: a page's controls where it offers them, and its pixels where it does not", async () => {
  await using site = await startSite();
  const url = site.page(`<title>Shop</title><h1>Basket</h1><p>Two <b>fresh</b> loaves</p>
    <label>Mail <input value="ana@example.com"></label> <input type="password" aria-label="Pin" value="hunter22">
    <select aria-label="Size"><option>Small<option selected>Large</select>
    <button onclick="this.after('Thank you')">Order now</button><p style="margin-top: 3000px">Far below</p>`);
  const flags = [
    ...['--no-sandbox', '--no-first-run', '--disable-gpu', '--test-type', `--app=${url}`],
    ...['--disable-background-networking', '--disable-component-update', '--disable-sync'],
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  ];
  const start = (more, env) => open('chromium', [...flags, ...more, `--user-data-dir=${scratch()}`], '^Shop$', env);

  const silent = await start([]);
  await silent.shows(/"Order now"/);
  await click({ text: 'Order now' });
  await silent.shows(/Thank you/);
  process.kill(-running.pop().pid, 'SIGKILL');
  await until(async () => (await server.ok('desktop_windows_list')).json.length === 0);

  const described = await start(['--force-renderer-accessibility'], { ACCESSIBILITY_ENABLED: '1' });
  const snapshot = await described.shows(
    /\[heading\] "Basket"\n +"Two fresh loaves"\n.*"Mail" value="ana@example.com"\n.*"Pin" password\n.*"Size" value="Large"/,
  );
  assert.doesNotMatch(snapshot, /hunter|Far below/);
  await click({ ref: refOf(snapshot, '[button] "Order now"') });
  await described.shows(/"Thank you"/);
});

test('Tk: recognised text keeps its rows, and fields are filled, replaced and cleared by ref', async () => {
  const form = await open('/usr/bin/python3', [join(import.meta.dirname, 'programs/form.py')], '^Orders$');
  const empty = await form.shows(/"City:"\n @\d+ \[textbox\] ""\n[\s\S]*"Submit"/);
  assert.match(await form.snapshot({ find: 'chair' }), /^Window .*\n@\d+ \[text\] "Chair"\n @\d+ \[text\] "48.75"$/);
  const [customer, street, city] = empty.match(/@\d+(?= \[textbox\])/g);
  await type(customer, 'Zoë 李');
  await type(street, 'Harbour Road North');
  await type(city, 'Oslo');
  assert.match((await type(city, '')).text, /^Cleared/);
  await type(street, 'Harbour Road North 7');
  await server.fails('desktop_input', { mode: 'type', ref: refOf(empty, '"Submit"'), text: '' }, /not a field/);
  await server.fails('desktop_input', { mode: 'type', ref: refOf(empty, '"Submit"'), text: 'x' }, /keyboard focus/);
  await click({ text: 'Submit' });
  await form.shows(/^Window "Zoë 李\|Harbour Road North 7\|"/);
});

test('a drop-down list is clicked by what it shows, and its opening is told', async () => {
  const list = ['--forms', '--title=Post', '--add-combo=Speed', '--combo-values=Standard|Express'];
  const zenity = await open('zenity', list, '^Post$');
  await click({ ref: refOf(await zenity.shows(/combobox/), '[combobox]') });
  await zenity.shows(/"Express"/);
  await click({ text: 'Express' });
  await zenity.shows(/value="Express"/);
  assert.match((await click({ text: 'Express' })).all, /\[combobox\][\s\S]*menu or pop-up opened/);
});

test('a program with no tree, on a desktop with no bus, is read off its pixels', async () => {
  await using bare = await startDisplay({ size: '800x600' });
  await using reader = await startServer({ env: { DISPLAY: bare.env.DISPLAY } });
  await reader.fails('desktop_snapshot', {}, /No window is showing/);
  await bare.open(
    'xterm',
    ['-T', 'Terminal', '-fa', 'DejaVu Sans Mono', '-fs', '12', '-e', 'echo Build finished; cat'],
    '^Terminal$',
  );
  await until(async () =>
    /recognition\n@\d+ \[text\] "Build finished"/.test((await reader.ok('desktop_snapshot')).text),
  );
});
