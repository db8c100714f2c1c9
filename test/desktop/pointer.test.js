import assert from 'node:assert/strict';
import { after, before, beforeEach, describe, test } from 'node:test';
import { parseEnv } from 'node:util';
import { startServer, until } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { chromium, featherpad, heldDown, mousepad, quit, witness } from './programs.js';

const brief = (events) =>
  events.map(({ kind, button, x, y }) => `${kind === 'ButtonPress' ? '+' : '-'}${button} ${x},${y}`);

for (const manager of ['openbox', 'xfwm4']) {
  describe(`the pointer under ${manager}`, () => {
    let display;
    let server;
    let below;
    let above;
    const mouse = (args) => server.ok('desktop_mouse', args);

    before(async () => {
      display = await startDisplay({ manager, size: '1280x800' });
      below = await witness(display, '400x300');
      above = await witness(display, '400x300');
      server = await startServer({ env: display.env });
      await server.ok('desktop_window_move', { hwnd: below.hwnd, x: 100, y: 100 });
      await server.ok('desktop_window_move', { hwnd: above.hwnd, x: 250, y: 150 });
    });
    beforeEach(async () => {
      await server.ok('desktop_window_activate', { hwnd: above.hwnd });
      for (const each of [below, above]) each.events();
    });
    after(async () => {
      await server.close();
      await display.close();
    });

    test('clicks have reached the program when the call returns', async () => {
      await mouse({ action: 'click', x: 400, y: 300 });
      assert.deepEqual(brief(above.events()), ['+1 400,300', '-1 400,300']);
      await mouse({ action: 'double_click', x: '410', y: 300.4, button: 'right' });
      assert.deepEqual(brief(above.events()), ['+3 410,300', '-3 410,300', '+3 410,300', '-3 410,300']);
      // This one passes through the manager, which focuses the window first.
      await mouse({ action: 'click', x: 200, y: 300, button: 'middle', clicks: 3 });
      assert.equal(below.events(/ButtonPress/).length, 3);
    });

    test('hover moves without a click, and position needs no confirmation', async () => {
      await mouse({ action: 'hover', x: 420, y: 310 });
      assert.deepEqual((await server.call('desktop_mouse', { action: 'position' })).json, { x: 420, y: 310 });
      assert.deepEqual(above.events(), []);
      await mouse({ action: 'click' });
      assert.deepEqual(brief(above.events()), ['+1 420,310', '-1 420,310']);
    });

    test('the wheel turns in each direction, three notches by default', async () => {
      await mouse({ action: 'scroll', x: 400, y: 300 });
      for (const direction of ['up', 'left', 'right']) await mouse({ action: 'scroll', direction, amount: 1 });
      assert.deepEqual(
        above.events(/ButtonPress/).map(({ button }) => button),
        [5, 5, 5, 4, 6, 7],
      );
      await mouse({ action: 'scroll', hwnd: below.hwnd, amount: 2 });
      assert.equal(below.events(/ButtonPress/).length, 2);
    });

    test('a covered window is raised before it is clicked', async () => {
      await mouse({ action: 'click', x: 400, y: 300, hwnd: below.hwnd });
      assert.deepEqual(brief(below.events()), ['+1 400,300', '-1 400,300']);
      assert.deepEqual(above.events(), []);
    });

    test('a click read off the picture of a window goes to that window, covered and moved', async (t) => {
      await using own = await startServer({ env: display.env });
      await own.ok('desktop_window_screenshot', { hwnd: below.hwnd });
      await own.ok('desktop_window_move', { hwnd: below.hwnd, x: 120, y: 110 });
      t.after(() => server.ok('desktop_window_move', { hwnd: below.hwnd, x: 100, y: 100 }));
      await own.ok('desktop_mouse', { action: 'click', x: 300, y: 200, space: 'screenshot' });
      assert.deepEqual(brief(below.events()), ['+1 420,310', '-1 420,310']);
      assert.deepEqual(above.events(), []);
    });

    test('a window that stays on top is never clicked in place of the one meant', async (t) => {
      const onTop = (how) => display.run('wmctrl', '-i', '-r', String(above.hwnd), '-b', `${how},above`);
      await onTop('add');
      t.after(() => onTop('remove'));
      const args = { action: 'click', x: 400, y: 300, hwnd: below.hwnd };
      await server.fails('desktop_mouse', args, new RegExp(`there is "${above.name}"`));
      assert.deepEqual([...above.events(), ...below.events()], []);
    });

    test('a drag presses, moves in steps and releases', async () => {
      await server.ok('desktop_mouse_drag', { start_x: 350, start_y: 280, end_x: 600, end_y: 400 });
      const events = above.events(/Button|Motion/);
      assert.deepEqual(brief(events.filter(({ button }) => button)), ['+1 350,280', '-1 600,400']);
      assert.ok(events.filter(({ kind, state }) => kind === 'MotionNotify' && state & 0x100).length >= 10);
    });

    for (const [toolkit, open] of Object.entries({ GTK: mousepad, Qt: featherpad })) {
      test(`a drag selects text in a ${toolkit} editor`, async (t) => {
        const editor = await open(display);
        t.after(() => quit(display, editor));
        const { hwnd } = editor;
        await server.ok('desktop_input', { mode: 'type', hwnd, text: 'some words\n'.repeat(10) });
        const { x, y } = (await server.ok('desktop_window_info', { hwnd })).json.client;
        await server.ok('desktop_mouse_drag', { hwnd, start_x: x + 400, start_y: y + 350, end_x: x + 1, end_y: y + 1 });
        assert.equal(await display.run('xclip', '-o'), 'some words\n'.repeat(10));
      });
    }

    test('a tooltip does not swallow the click on what it covers', async (t) => {
      const calculator = await display.open('galculator', [], '^galculator');
      t.after(() => quit(display, calculator));
      const { hwnd } = calculator;
      const snapshot = async () => (await server.ok('desktop_snapshot', { hwnd })).text;
      await mouse({ action: 'hover', hwnd, text: 'MS' });
      const { y: resting } = (await mouse({ action: 'position' })).json;
      const tooltip = async () => {
        const ids = await display.run('xdotool', 'search', '--onlyvisible', '--class', 'galculator');
        return ids.split('\n').find((id) => id && Number(id) !== hwnd);
      };
      const place = await display.run('xdotool', 'getwindowgeometry', '--shell', await until(tooltip));
      const { X, Y, WIDTH, HEIGHT } = parseEnv(place);
      assert.ok(Y > resting);
      const before = await snapshot();
      await mouse({ action: 'click', x: Number(X) + WIDTH / 2, y: Number(Y) + HEIGHT / 2 });
      assert.notEqual(await snapshot(), before);
    });

    test('text is dragged from one program into another', async (t) => {
      const [source, target] = [await mousepad(display), await featherpad(display)];
      t.after(() => Promise.all([source, target].map((each) => quit(display, each))));
      await server.ok('desktop_window_move', { hwnd: source.hwnd, x: 0, y: 0 });
      await server.ok('desktop_window_move', { hwnd: target.hwnd, x: 570, y: 200 });
      const text = 'some words\n'.repeat(15);
      await server.ok('desktop_input', { mode: 'type', hwnd: source.hwnd, text, send: 'ctrl+a' });
      await server.ok('desktop_mouse_drag', { start_x: 30, start_y: 180, end_x: 900, end_y: 450 });
      assert.equal(await target.take(server), text);
    });

    test('a window is dragged by its title bar', async (t) => {
      t.after(() => server.ok('desktop_window_move', { hwnd: above.hwnd, x: 250, y: 150 }));
      await server.ok('desktop_mouse_drag', { start_x: 450, start_y: 160, end_x: 850, end_y: 410 });
      const { x, y } = (await server.ok('desktop_window_info', { hwnd: above.hwnd })).json.window;
      // A manager may leave out the first few pixels, in which it tells a drag from a click.
      assert.ok(Math.hypot(x - 650, y - 400) < 15, `${x},${y}`);
    });

    test('Chromium sees a double click and a drop', async (t) => {
      const box = 'position:fixed;top:0;width:50%;height:100%';
      const page = await chromium(
        display,
        `<div style="${box};left:0" draggable=true ondblclick="report('double')"
           ondragstart="event.dataTransfer.setData('text/plain', 'cargo')"></div>
         <div style="${box};right:0" ondragover="event.preventDefault()"
           ondrop="report(event.dataTransfer.getData('text/plain'))"></div>`,
      );
      t.after(() => quit(display, page));
      const { hwnd } = page;
      const { x, y } = (await server.ok('desktop_window_info', { hwnd })).json.client;
      await mouse({ action: 'double_click', hwnd, x: x + 100, y: y + 200 });
      assert.equal(await page.next(), 'double');
      await server.ok('desktop_mouse_drag', { start_x: x + 150, start_y: y + 300, end_x: x + 600, end_y: y + 300 });
      assert.equal(await page.next(), 'cargo');
    });

    /** Starts a drag that cannot end, since its program is frozen, and returns once the button is down. */
    async function stuckDrag(t, own, options) {
      process.kill(above.child.pid, 'SIGSTOP');
      t.after(() => process.kill(above.child.pid, 'SIGCONT'));
      const args = { start_x: 400, start_y: 300, end_x: 600, end_y: 400, confirm: true };
      own.call('desktop_mouse_drag', args, options).catch(() => {});
      await until(async () => (await heldDown(display)).length > 0);
    }
    const released = () => until(async () => (await heldDown(display)).length === 0, 'the button to come up');

    test('a cancelled drag lets go of the button', async (t) => {
      const cancel = new AbortController();
      await stuckDrag(t, server, { signal: cancel.signal });
      cancel.abort();
      await released();
    });

    test('a server that is stopped in a drag lets go of the button', async (t) => {
      await using own = await startServer({ env: display.env });
      await stuckDrag(t, own);
      process.kill(own.pid, 'SIGTERM');
      await released();
    });

    test('a killed server leaves no button down, and holds up no other', async (t) => {
      await using own = await startServer({ env: display.env });
      await stuckDrag(t, own);
      process.kill(own.pid, 'SIGKILL');
      await released();
      await mouse({ action: 'move', x: 1000, y: 700 });
    });

    test('bad aims are named, and nothing is clicked', async () => {
      for (const [args, pattern] of [
        [{ x: 400 }, /x and y: expected both/],
        [{ x: 1280, y: 10 }, /on no display: 1280x800/],
        [{ x: -1, y: 10 }, /on no display/],
        [{ x: 20, y: 20, hwnd: above.hwnd }, /outside the window/],
        [{ x: 400, y: 300, text: 'Save' }, /only one of/],
        [{ x: 400, y: 300, space: 'screenshot' }, /no picture has been taken/],
        [{ x: 400, y: 300, clicks: 11 }, /clicks: expected at most 10/],
        [{ action: 'scroll', amount: 101 }, /amount: expected at most 100/],
        [{ action: 'hover' }, /expected x,y or ref or text/],
      ]) {
        await server.fails('desktop_mouse', { action: 'click', ...args }, pattern);
      }
      await server.fails('desktop_mouse_drag', { start_x: 400, start_y: 300, end_x: 5000, end_y: 0 }, /on no display/);
      assert.deepEqual(above.events(), []);
    });
  });
}
