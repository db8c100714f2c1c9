import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import sharp from 'sharp';
import { refOf, scratch, startServer, until } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { board, featherpad, heldDown, mousepad, orderForm, quit } from './programs.js';

let display;
let server;
const exec = (hwnd, ...steps) => server.ok('desktop_exec', { hwnd, steps });
const fails = (hwnd, steps, pattern) => server.fails('desktop_exec', { hwnd, steps }, pattern);
const fill = (label, text, more) => ({ op: 'fill', label, text, ...more });
const click = (text, more) => ({ op: 'click', text, ...more });

before(async () => {
  display = await startDisplay({ size: '1280x900' });
  server = await startServer({ env: display.env });
});
after(async () => {
  await server.close();
  await display.close();
});

test('one call fills a form of every kind of field, and answers with what changed', async () => {
  await using form = await orderForm(display);
  const { all } = await exec(
    form.hwnd,
    ...[fill('Name', 'Zoë'), fill('City', 'York'), fill('PIN', 'hunter22'), fill('Count', '400')],
    ...[fill('Size', 'Large'), fill('Gift', 'true'), fill('Volume', '7'), fill('Note', 'a\n\tb')],
    { op: 'fill', label: 'Extras', values: ['Ribbon', 'Box'] },
    click('Show'),
  );
  const held = { name: 'Zoë', city: 'York', pin: 'hunter22', count: 400, size: 'Large', gift: true, volume: 7 };
  assert.deepEqual(form.events(), [{ event: 'shown', ...held, note: 'a\n\tb', extras: ['Ribbon', 'Box'] }]);
  assert.match(all, /^~ @\d+ \[checkbox\] "Gift" checked/m);
  assert.doesNotMatch(all, /hunter22|"Later"/);
});

test('text typed by ref replaces a one-line field, and Enter waits until the field holds it', async () => {
  await using form = await orderForm(display);
  const { text } = await server.ok('desktop_snapshot', { hwnd: form.hwnd });
  const type = (label, typed) => ({ mode: 'type', ref: refOf(text, `"${label}"`), text: typed });
  await server.ok('desktop_mouse', { action: 'click', ref: refOf(text, '"Name"') });
  await server.ok('desktop_input', type('Name', 'Ana\n'));
  assert.equal(form.events()[0].name, 'Ana');
  await server.fails('desktop_input', type('Code', 'ABCDE\n'), /holds "ABC" instead/);
  assert.deepEqual(form.events(), []);
});

test('a value that a control cannot take fails the step, and the rest is not run', async () => {
  await using form = await orderForm(display);
  const { hwnd } = form;
  await fails(hwnd, [fill('Count', '900'), click('Show')], /made \\"500\\" of it.*"not_run":1/s);
  await fails(hwnd, [fill('Size', 'Huge')], /"refused".*It has: \\"Small\\", \\"Medium\\", \\"Large\\"/);
  await fails(hwnd, [fill('Gift', 'perhaps')], /takes true or false/);
  await fails(hwnd, [fill('Name', 'a\nb')], /holds one line/);
  await fails(hwnd, [click('Show'), { op: 'menu', text: 'File >' }], /Step 2: menu needs text.*No step was run/s);
  assert.deepEqual(form.events(), []);
});

test('a menu command is chosen by its path, and a wrong path leaves no menu open', async () => {
  await using form = await orderForm(display);
  const menu = (text) => ({ op: 'menu', text });
  await fails(form.hwnd, [menu('File > Import')], /"refused".*It has: \\"Export\\", \\"Send...\\"/);
  await fails(form.hwnd, [menu('File > Print')], /"refused".*is disabled/);
  await exec(form.hwnd, menu('File > Export > As text'), menu('File > Send'), click('Yes'), click('Show'));
  assert.deepEqual(
    form.events().map(({ event }) => event),
    ['exported', 'sent', 'shown'],
  );
});

test('a menu that is known only by sight works too, and a disabled item is not called done', async () => {
  await using form = await orderForm(display, { env: { NO_AT_BRIDGE: '1' } });
  await fails(form.hwnd, [{ op: 'menu', text: 'File > Print' }], /may be disabled/);
  await exec(form.hwnd, fill('Size', 'Large'), fill('City', 'Oslo'), { op: 'menu', text: 'File > Export > As text' });
  assert.deepEqual(
    form.events().map(({ event, size, city }) => [event, size, city]),
    [['exported', 'Large', 'Oslo']],
  );
});

test('a number that a field known only by sight does not keep is not called done', async () => {
  await using form = await orderForm(display, { env: { NO_AT_BRIDGE: '1' } });
  await exec(form.hwnd, fill('Count', '42'), click('Show'));
  assert.equal(form.events()[0].count, 42);
  await fails(form.hwnd, [fill('Count', '900'), click('Show')], /"unconfirmed".*looks like \\"500.*"not_run":1/s);
});

test('after a click or text in an editor, the answer holds what that changed', async (t) => {
  const editor = await mousepad(display);
  t.after(() => quit(display, editor));
  const { hwnd } = editor;
  const text = 'one two three '.repeat(15);
  const typed = await server.ok('desktop_input', { mode: 'type', hwnd, text });
  assert.ok(typed.text.includes(`value="${text}"`), typed.text);
  const { x, y } = (await server.ok('desktop_window_info', { hwnd })).json.client;
  await server.ok('desktop_mouse', { action: 'click', hwnd, x: x + 300, y: y + 60, space: 'desktop' });
  const { all } = await server.ok('desktop_input', { mode: 'type', hwnd, text: '#' });
  assert.match(all, /value="one two [^"]*#[^"]* three "/);
  assert.doesNotMatch(all, /Changed since/);
});

test('a menu and its submenu are each read off their own pixels', async () => {
  await using form = await orderForm(display, { env: { NO_AT_BRIDGE: '1' } });
  await exec(form.hwnd, click('File'), click('Export'), { op: 'wait', text: 'As table' });
  for (let reading = 0; reading < 5; reading++)
    assert.match((await server.ok('desktop_snapshot', { hwnd: form.hwnd })).text, /"As table".*"Print"/s);
});

test('an expander that is wider than its title is opened and closed', async () => {
  await using form = await orderForm(display);
  assert.match((await exec(form.hwnd, click('More'))).notices, /^\+ +"Fine print"/m);
  assert.match((await exec(form.hwnd, click('More'))).notices, /^- +"Fine print"/m);
});

test('a click reaches its control while a list of completions or a menu is open', async () => {
  await using form = await orderForm(display);
  await exec(form.hwnd, fill('Code', 'XY'), { op: 'wait', text: 'XYZ' }, click('Show'));
  await exec(form.hwnd, click('File'), click('Show'));
  assert.deepEqual(
    form.events().map(({ event }) => event),
    ['shown', 'shown'],
  );
});

test('a Qt drop-down list is chosen from, and its dialog stays open', async (t) => {
  const editor = await featherpad(display);
  t.after(() => quit(display, editor));
  const { all } = await exec(editor.hwnd, { op: 'menu', text: 'Options > Preferences' }, fill('Tab position', 'East'));
  assert.match(all, /"Tab position:" value="East"/);
  await exec(undefined, fill('Tab position', 'North'), click('Close'));
});

test('an answer holds the dialog that opened, whose window then takes no click', async () => {
  await using form = await orderForm(display);
  const { hwnd } = form;
  const show = refOf((await server.ok('desktop_snapshot', { hwnd })).text, '"Show"');
  const { text } = await server.ok('desktop_mouse', { action: 'click', hwnd, text: 'Send' });
  assert.match(text, /"Send the order\?"/);
  await server.fails('desktop_mouse', { action: 'click', ref: show }, /while its dialog "Sure\?" \(hwnd \d+\) is open/);
  const answer = await server.ok('desktop_mouse', { action: 'click', ref: refOf(text, '"No"'), snapshot: false });
  assert.match(answer.text, /^Clicked [^\n]*$/);
  assert.equal(form.events()[0].event, 'kept');
});

for (const [toolkit, open] of Object.entries({ GTK: mousepad, Qt: featherpad })) {
  test(`keys that follow a shortcut go to the ${toolkit} dialog that it opens`, async (t) => {
    const editor = await open(display);
    t.after(() => quit(display, editor));
    const file = join(scratch(), 'saved.txt');
    await exec(
      editor.hwnd,
      { op: 'type', text: 'body' },
      { op: 'press', key: 'ctrl+shift+s' },
      { op: 'press', key: 'ctrl+a' },
      { op: 'type', text: `${file}\n` },
      { op: 'wait', window: 'saved.txt' },
    );
    assert.equal(readFileSync(file, 'utf8').trimEnd(), 'body');
  });
}

test('what comes late leads the next answer', async () => {
  await using form = await orderForm(display);
  await exec(form.hwnd, click('Later'));
  await new Promise((resolve) => setTimeout(resolve, 2000));
  assert.match((await exec(form.hwnd, click('Gift'))).notices, /^Changed since the last answer:\n.*"Arrived"/);
});

test('what comes late can be waited for', async () => {
  await using form = await orderForm(display);
  await fails(form.hwnd, [{ op: 'wait', text: 'Arrived', ms: 100 }], /After 100 ms, \\"Arrived\\" is not showing/);
  assert.match((await exec(form.hwnd, click('Later'), { op: 'wait', text: 'Arrived' })).notices, /"Arrived"/);
});

test('a script reads, decides and acts', async () => {
  await using form = await orderForm(display);
  const script = `const old = await h.extract({ label: 'Name' });
    await h.fill('Name', old.toUpperCase(), { submit: true });
    return old;`;
  assert.equal((await server.ok('desktop_exec', { hwnd: form.hwnd, script })).json.result, 'Nobody');
  assert.equal(form.events()[0].name, 'NOBODY');
});

test('a window is maximized, minimized, restored and closed, and says so when it asks first', async () => {
  const { hwnd } = await mousepad(display);
  const info = async () => (await server.ok('desktop_window_info', { hwnd })).json;
  const window = (action) => ({ op: 'window', window: 'Mousepad', action });
  await exec(undefined, window('maximize'));
  assert.equal((await info()).maximized, true);
  await exec(undefined, window('restore'), window('minimize'));
  assert.deepEqual([(await info()).maximized, (await info()).minimized], [false, true]);
  const { all } = await exec(undefined, window('activate'), { op: 'type', text: 'x' }, window('close'));
  assert.match(all, /still open: it asks first/);
  await exec(undefined, { op: 'click', ref: refOf(all, "Don't Save") });
  await until(async () => !(await server.ok('desktop_windows_list')).text.includes('Mousepad'));
});

test('two clicks on one spot are two clicks, and a program that polls the button sees both', async () => {
  await using program = await board(display);
  const { x, y } = (await server.ok('desktop_window_info', { hwnd: program.hwnd })).json.client;
  const spot = { x: x + 300, y: y + 50, snapshot: false };
  for (const action of ['click', 'click']) await server.ok('desktop_mouse', { action, ...spot });
  assert.deepEqual(program.said(), ['click', 'polled', 'click', 'polled']);
  await server.ok('desktop_mouse', { action: 'double_click', ...spot });
  await server.ok('desktop_mouse', { action: 'click', modifiers: ['shift'], hold_ms: 100, ...spot });
  assert.deepEqual(
    program.said().filter((line) => line !== 'polled'),
    ['click', 'double', 'click with shift'],
  );
  assert.deepEqual(await heldDown(display), []);
});

test('a drag goes from one name to another, or by an offset', async () => {
  await using program = await board(display);
  await server.ok('desktop_mouse_drag', { hwnd: program.hwnd, from: 'Parcel', to: 'Harbour' });
  await exec(program.hwnd, { op: 'drag', from: 'Parcel', dx: 200 });
  assert.deepEqual(
    program.said().filter((line) => line.startsWith('dropped')),
    ['dropped at 500', 'dropped at 300'],
  );
});

test("a window's picture shows its open menu", async () => {
  await using form = await orderForm(display);
  const folder = scratch();
  await using own = await startServer({ env: display.env, args: ['--allow-path', folder] });
  const path = join(folder, 'menu.png');
  await own.ok('desktop_mouse', { action: 'click', hwnd: form.hwnd, text: 'File' });
  await own.ok('desktop_window_screenshot', { hwnd: form.hwnd, path });
  assert.ok((await sharp(path).metadata()).height > 300);
  assert.match((await own.ok('desktop_perceive', { path })).text, /Export/);
});

test('a secret is filled only in the programs named for it', async () => {
  await using form = await orderForm(display);
  const secrets = join(scratch(), 'secrets.env');
  writeFileSync(secrets, 'PIN=s3cret-value\nPIN_APPS=python3\nKEY=other-secret\nKEY_APPS=xterm\n');
  await using own = await startServer({ env: display.env, args: ['--secrets', secrets] });
  const { hwnd } = form;
  for (const background of [false, true]) {
    const steps = [fill('Note', '{{KEY}}')];
    await own.fails('desktop_exec', { hwnd, steps, background }, /KEY may not be typed in/);
  }
  const { all } = await own.ok('desktop_exec', { hwnd, steps: [fill('Name', '{{PIN}}'), click('Show')] });
  assert.doesNotMatch(all, /s3cret/);
  const [{ name, note }] = form.events();
  assert.deepEqual([name, note], ['s3cret-value', '']);
});
