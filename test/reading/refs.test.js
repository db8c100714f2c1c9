import assert from 'node:assert/strict';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { after, before, describe, test } from 'node:test';
import { DesktopRefs } from '../../src/desktop/reading/refs.ts';
import { RefCounter } from '../../src/elements/refs.ts';
import { COMMAND, refOf, scratch, startServer, until } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';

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

async function openLedger(env, title = 'Ledger') {
  const program = [join(import.meta.dirname, 'programs/ledger.py'), title];
  const { child, hwnd } = await display.open('/usr/bin/python3', program, `^${title}$`, {
    env,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const said = async () => (await lines.next()).value;
  const snapshot = async (args) => (await server.ok('desktop_snapshot', { hwnd, ...args })).text;
  await until(async () => /Publish[\s\S]*lighthouse/.test(await snapshot()), 'the ledger to be drawn');
  return {
    hwnd,
    child,
    said,
    snapshot,
    /** Also shows that nothing was clicked since the last thing that it said. */
    async change(command) {
      child.stdin.write(`${command}\n`);
      assert.equal(await said(), 'done');
    },
    async [Symbol.asyncDispose]() {
      child.kill('SIGKILL');
      await until(async () => !(await server.ok('desktop_windows_list')).json.some((each) => each.hwnd === hwnd));
    },
  };
}

const click = (args) => server.ok('desktop_mouse', { action: 'click', ...args });
const refused = (args, pattern) => server.fails('desktop_mouse', { action: 'click', ...args }, pattern);
const deleteFor = (snapshot, name) => refOf(snapshot.slice(snapshot.indexOf(name)), '"Delete"');

for (const [way, env] of [
  ['with a tree', {}],
  ['by recognition', { NO_AT_BRIDGE: '1' }],
]) {
  describe(way, () => {
    test('a ref keeps its number, follows what it names, and is refused once that is gone', async () => {
      await using ledger = await openLedger(env);
      const first = await ledger.snapshot();
      assert.equal(/by text recognition/.test(first), 'NO_AT_BRIDGE' in env);
      assert.equal(await ledger.snapshot(), first);
      const ref = refOf(first, '"Publish"');
      await server.ok('desktop_window_move', { hwnd: ledger.hwnd, x: 90, y: 70 });
      await click({ ref });
      assert.equal(await ledger.said(), 'publish');
      await ledger.change('reorder');
      await click({ ref });
      assert.equal(await ledger.said(), 'publish');
      await ledger.change('withdraw');
      await refused({ ref }, /"Publish" is gone[\s\S]*desktop_snapshot/);
      await ledger.change('drop-first');
      await ledger[Symbol.asyncDispose]();
      await refused({ ref }, /has closed/);
    });

    test("one row's button is never taken for another's", async () => {
      await using ledger = await openLedger(env);
      const snapshot = await ledger.snapshot();
      await ledger.change('drop-first');
      await refused({ ref: deleteFor(snapshot, 'Avery') }, /is gone/);
      await click({ ref: deleteFor(snapshot, 'Casey') });
      assert.equal(await ledger.said(), 'delete Casey');
    });

    test('text is clicked in one call; several matches are listed as refs, and a near miss is not clicked', async () => {
      await using ledger = await openLedger(env);
      const { all } = await refused({ text: 'Delete' }, /is in 6 places/);
      await refused({ text: 'Publisher' }, /not found[\s\S]*@\d+ \[\w+\] "Publish"/);
      await click({ text: 'publish' });
      assert.equal(await ledger.said(), 'publish');
      await click({ ref: all.match(/@\d+/g)[1] });
      assert.equal(await ledger.said(), 'delete Blake');
    });

    test('a word on a canvas is clicked where it stands in its line', async () => {
      await using ledger = await openLedger(env);
      const at = async (text) => {
        await click({ text });
        return Number((await ledger.said()).split(' ')[1]);
      };
      const [north, lighthouse] = [await at('North'), await at('lighthouse')];
      assert.ok(
        north > 20 && north < 75 && lighthouse > 210 && lighthouse < 310,
        `clicked at ${north} and ${lighthouse}`,
      );
    });

    test('an open menu is read with its window, and its refs end with it', async () => {
      await using ledger = await openLedger(env);
      const beneath = deleteFor(await ledger.snapshot(), 'Avery');
      await click({ text: 'More' });
      const open = await until(async () => /Archive/.exec(await ledger.snapshot())?.input, 'the menu');
      await refused({ ref: beneath }, /under an open menu/);
      await click({ ref: refOf(open, '"Archive"') });
      assert.equal(await ledger.said(), 'menu Archive');
      await refused({ ref: refOf(open, '"Duplicate"') }, /is gone/);
      await click({ text: 'More' });
      await until(async () => /Archive/.test(await ledger.snapshot()), 'the menu');
      await click({ text: 'Delete' });
      assert.equal(await ledger.said(), 'menu Delete');
    });

    test('a field takes text by its ref, before and after it is filled', async () => {
      await using ledger = await openLedger(env);
      const ref = refOf(await ledger.snapshot(), '[textbox]');
      await server.ok('desktop_input', { mode: 'type', ref, text: 'Paid', send: 'enter' });
      assert.equal(await ledger.said(), 'entered Paid');
      await server.ok('desktop_input', { mode: 'type', ref, text: 'Paid late', send: 'enter' });
      assert.equal(await ledger.said(), 'entered Paid late');
    });

    test('a covered window is read and clicked by its ref, and a search sees only what is in view', async () => {
      await using under = await openLedger(env);
      await using over = await openLedger(env, 'Cover');
      for (const { hwnd } of [under, over]) await server.ok('desktop_window_move', { hwnd, x: 300, y: 200 });
      await click({ text: 'Publish' });
      assert.equal(await over.said(), 'publish');
      await click({ ref: deleteFor(await under.snapshot(), 'Emery') });
      assert.equal(await under.said(), 'delete Emery');
      await over.change('reorder');
    });
  });
}

test('an icon is found again by its looks, under the highlight and after it has moved', async () => {
  await using ledger = await openLedger({ NO_AT_BRIDGE: '1' });
  const { elements } = (await server.ok('desktop_perceive', { hwnd: ledger.hwnd })).json;
  const more = elements.find(({ text }) => text === 'More');
  const row = elements.filter(({ center }) => Math.abs(center.y - more.center.y) < 9);
  const printer = row.at(-1);
  assert.equal(printer.kind, 'icon');
  for (const change of [undefined, undefined, 'reorder']) {
    if (change) await ledger.change(change);
    await click({ ref: printer.id });
    assert.equal(await ledger.said(), 'print');
  }
});

test('perceive gives desktop pixels for the screen, a region and a window, and its own for a file', async () => {
  await using ledger = await openLedger({});
  const path = join(scratch(), 'ledger.png');
  await server.ok('desktop_window_screenshot', { hwnd: ledger.hwnd, path });
  const perceive = async (args) => (await server.ok('desktop_perceive', { find: 'publish', ...args })).json;
  const { client } = (await server.ok('desktop_window_info', { hwnd: ledger.hwnd })).json;
  for (const args of [{}, { hwnd: ledger.hwnd }, { region: { ...client, height: 90 } }]) {
    const { elements, count, coordinate_space } = await perceive(args);
    assert.deepEqual([count, coordinate_space], [1, 'desktop']);
    await click({ ...elements[0].center, space: 'desktop' });
    await click({ ref: elements[0].id });
    assert.deepEqual([await ledger.said(), await ledger.said()], ['publish', 'publish']);
  }
  const { elements, coordinate_space } = await perceive({ path });
  assert.ok(coordinate_space === 'image' && elements[0].center.x < 120);
  await refused({ ref: elements[0].id }, /picture file/);
  await ledger.change('reorder');
  await server.fails('desktop_perceive', { path, hwnd: ledger.hwnd }, /path and hwnd/);
  await refused({ ref: '@999999' }, /not a ref to anything on the desktop/);
});

test('a control that is partly off the screen is clicked where it shows', async () => {
  await using ledger = await openLedger({});
  const ref = refOf(await ledger.snapshot(), '"Publish"');
  await server.ok('desktop_window_move', { hwnd: ledger.hwnd, x: 1920 - 30, y: 100 });
  for (const target of [{ ref }, { text: 'Publish' }]) {
    await click(target);
    assert.equal(await ledger.said(), 'publish');
  }
});

test('a program that hangs is read off its pixels, and holds up no other', async () => {
  await using ledger = await openLedger({});
  const ref = refOf(await ledger.snapshot(), '"Publish"');
  ledger.child.kill('SIGSTOP');
  const { text, notices } = await server.ok('desktop_snapshot', { hwnd: ledger.hwnd });
  assert.match(text, /by text recognition[\s\S]*"Publish"/);
  assert.match(notices, /not responding/);
  await refused({ ref }, /not responding/);
  await using other = await openLedger({}, 'Other');
  assert.doesNotMatch(await other.snapshot(), /by text recognition/);
  ledger.child.kill('SIGCONT');
  assert.equal(refOf(await ledger.snapshot(), '"Publish"'), ref);
});

test("the client's own window is left out of every search", async () => {
  await using ledger = await openLedger({});
  const command = ['/usr/bin/python3', join(import.meta.dirname, 'programs/client.py'), ...COMMAND];
  await using child = await startServer({ env: display.env, command });
  const count = async (reader, find) => (await reader.ok('desktop_perceive', { find })).json.count;
  await until(async () => (await count(server, 'Allow once')) === 1, "the client's window");
  assert.equal(await count(child, 'Allow once'), 0);
  await child.fails('desktop_mouse', { action: 'click', text: 'Allow once' }, /not found/);
  await child.ok('desktop_mouse', { action: 'click', text: 'Publish' });
  assert.equal(await ledger.said(), 'publish');
});

test('the oldest refs are forgotten, and their numbers are not given again', () => {
  const refs = new DesktopRefs({ refs: new RefCounter() });
  const take = (id) => refs.forControl({ hwnd: 1 }, { control: { id, role: 'button' }, role: 'button', name: '' });
  const [old, current] = [take('old'), take('current')];
  for (let count = 0; count < 30_000; count++) {
    take(count);
    if (count % 10_000 === 0) take('current');
  }
  assert.throws(() => refs.referent(`@${old}`), /very old/);
  assert.equal(take('current'), current);
  assert.ok(take('old') > 30_000);
});
