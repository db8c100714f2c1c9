import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import sharp from 'sharp';
import { scratch, startServer, until } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { chromium, featherpad, mousepad, quit, witness, xterm } from './programs.js';

async function decode(source) {
  const bytes = typeof source === 'string' ? readFileSync(source) : Buffer.from(source.data, 'base64');
  const { data, info } = await sharp(bytes).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const at = (x, y) => [...data.subarray((y * info.width + x) * 3).subarray(0, 3)];
  /** The middle of all pixels of about that colour, and how many there are. */
  function find(colour) {
    const found = { x: 0, y: 0, count: 0 };
    for (let pixel = 0; pixel < data.length / 3; pixel++) {
      if (colour.some((value, channel) => Math.abs(data[pixel * 3 + channel] - value) > 40)) continue;
      found.x += pixel % info.width;
      found.y += Math.floor(pixel / info.width);
      found.count++;
    }
    return { x: Math.round(found.x / found.count), y: Math.round(found.y / found.count), count: found.count };
  }
  return { ...info, data, at, find };
}

const RED = [255, 0, 0];
const redCover = (display, geometry) =>
  xterm(display, ['-bg', 'red', '-cr', 'red', '-fg', 'red', '-geometry', geometry]);

test('on a scaled 4K desktop of two monitors, a point read off a picture is the point clicked', async () => {
  await using display = await startDisplay({ size: '3840x2160' });
  await display.run('xrandr', '--setmonitor', '*left', '1920/500x2160/500+0+0', 'screen');
  await display.run('xrandr', '--setmonitor', 'right', '1920/500x2160/500+1920+0', 'none');
  await display.run('xprop', '-root', '-f', 'RESOURCE_MANAGER', '8s', '-set', 'RESOURCE_MANAGER', 'Xft.dpi:\t192\n');
  const target = await witness(display, '200x120+3300+1700', ['-rv']);
  await display.run('xsetroot', '-solid', 'white');
  await using server = await startServer({ env: display.env });
  const { json } = await server.ok('desktop_screen_size');
  assert.deepEqual([json.width, json.height], [3840, 2160]);
  assert.deepEqual(json.displays, [
    { x: 0, y: 0, width: 1920, height: 2160, primary: true, scale: 2 },
    { x: 1920, y: 0, width: 1920, height: 2160, primary: false, scale: 2 },
  ]);
  const { client } = (await server.ok('desktop_window_info', { hwnd: target.hwnd })).json;
  const middle = { x: client.x + client.width / 2, y: client.y + client.height / 2 };

  for (const region of [undefined, { x: 3000, y: 1500, width: 2000, height: 2000 }]) {
    const { image, text } = await server.ok('desktop_screenshot', { region });
    const picture = await decode(image);
    assert.equal(image.mimeType, 'image/jpeg');
    assert.match(text, region ? /840x660, scale 1, origin 3000,1500 \(cropped\)/ : /1456x819, scale 0.3792.*shrunk/);
    assert.deepEqual([picture.width, picture.height], region ? [840, 660] : [1456, 819]);
    const { x, y } = picture.find([0, 0, 0]);
    await server.fails('desktop_mouse', { action: 'click', x, y }, /space is needed/);
    await server.fails('desktop_mouse_drag', { start_x: x, start_y: y, end_x: 1, end_y: 1 }, /space is needed/);
    await server.fails(
      'desktop_mouse',
      { action: 'click', x: 1500, y, space: 'screenshot' },
      /outside the last picture/,
    );
    await server.ok('desktop_mouse', { action: 'click', x, y, space: 'screenshot' });
    const [press, ...others] = target.events(/ButtonPress/);
    assert.deepEqual(others, []);
    assert.ok(Math.hypot(press.x - middle.x, press.y - middle.y) < 5, JSON.stringify([press, middle]));
  }
  await server.ok('desktop_mouse', { action: 'click', ...middle, space: 'desktop' });
  assert.deepEqual(
    target.events(/ButtonPress/).map(({ x, y }) => ({ x, y })),
    [middle],
  );
});

test('a picture of the whole desktop at its own size leaves x,y unambiguous, and files hold true colours', async () => {
  await using display = await startDisplay({ size: '1024x768' });
  await display.run('xsetroot', '-solid', '#c08040');
  await using server = await startServer({ env: display.env });
  assert.match((await server.call('desktop_screenshot')).text, /its pixels are desktop pixels/);
  await server.ok('desktop_mouse', { action: 'move', x: 5, y: 5 });

  const path = join(scratch(), 'shot.png');
  assert.equal((await server.call('desktop_screenshot', { path })).isError, true);
  assert.equal((await server.ok('desktop_screenshot', { path })).image, undefined);
  const picture = await decode(path);
  assert.deepEqual([picture.width, picture.height, picture.at(500, 500)], [1024, 768, [0xc0, 0x80, 0x40]]);
  await server.fails('desktop_screenshot', { path }, /exists/);
  await server.ok('desktop_screenshot', { path: path.replace('png', 'JPG') });
  assert.equal((await sharp(path.replace('png', 'JPG')).metadata()).format, 'jpeg');
  await server.fails('desktop_screenshot', { region: { x: 1024, y: 0, width: 9, height: 9 } }, /outside the desktop/);
});

for (const [kind, options] of Object.entries({
  'with 16 bits of colour': { xvfbArgs: ['-screen', '0', '333x200x16'] },
  'with 30 bits of colour': { xvfbArgs: ['-screen', '0', '333x200x30'] },
  'that shares no memory': { size: '333x200', xvfbArgs: ['-extension', 'MIT-SHM'] },
})) {
  test(`a display ${kind} gives true pictures`, async () => {
    await using display = await startDisplay({ manager: null, ...options });
    await display.run('xsetroot', '-solid', '#ff8000');
    await using server = await startServer({ env: display.env });
    const picture = await decode((await server.ok('desktop_screenshot')).image);
    assert.equal(picture.find([255, 128, 0]).count, 333 * 200);
  });
}

const PAGE = `<body style="overflow:hidden;background:#00f;color:#fff;font:40px serif">${'Some words of its own. '.repeat(30)}`;
const PROGRAMS = {
  GTK: mousepad,
  Qt: featherpad,
  xterm: (display) => xterm(display, ['-bg', 'blue']),
  Chromium: (display) => chromium(display, PAGE),
};

for (const manager of ['openbox', 'xfwm4']) {
  describe(`pictures of windows under ${manager}`, () => {
    test('a covered window gives its own pixels, and stays covered', async () => {
      await using display = await startDisplay({ manager, size: '1280x800' });
      await using server = await startServer({ env: display.env });
      const cover = await redCover(display, '200x60+0+0');
      for (const [toolkit, open] of Object.entries(PROGRAMS)) {
        const program = await open(display);
        const { hwnd } = program;
        await server.ok('desktop_window_move', { hwnd, x: 60, y: 60 });
        await server.ok('desktop_input', { mode: 'type', hwnd, text: 'Some words of its own. '.repeat(9) });
        const shoot = async () => {
          const path = join(scratch(), 'window.png');
          await server.ok('desktop_window_screenshot', { hwnd, path });
          return decode(path);
        };
        const inView = await shoot();
        await server.ok('desktop_window_activate', { hwnd: cover.hwnd });
        const covered = await shoot();
        // The title bar, the caret and the toolbar show that the window has lost the focus.
        const differing = covered.data.filter((value, at) => Math.abs(value - inView.data[at]) > 100).length;
        assert.ok(differing < covered.data.length / 25, `${toolkit}: ${differing} of ${covered.data.length} differ`);
        assert.ok(covered.find(RED).count < 200, toolkit);
        const screen = await decode(
          (await server.ok('desktop_screenshot', { region: { x: 100, y: 100, width: 300, height: 200 } })).image,
        );
        assert.equal(screen.find(RED).count, 300 * 200);
        await quit(display, program);
      }
    });
  });
}

test('a window is found by a part of its title, and pictured whole where it leaves the screen', async () => {
  await using display = await startDisplay({ size: '800x600' });
  await using server = await startServer({ env: display.env });
  const [first, second] = [await redCover(display, '40x10'), await redCover(display, '40x10')];
  const { all } = await server.fails('desktop_window_screenshot', { title: 'XTerm' }, /2 windows/);
  for (const { hwnd } of [first, second]) assert.ok(all.includes(`(hwnd ${hwnd})`));
  await server.fails('desktop_window_screenshot', { title: 'nothing' }, /No window has "nothing"/);
  await quit(display, second);
  await server.ok('desktop_window_move', { hwnd: first.hwnd, x: 700, y: 100 });
  const { window, client } = (await server.ok('desktop_window_info', { hwnd: first.hwnd })).json;
  const picture = await decode((await server.ok('desktop_window_screenshot', { title: 'XTerm' })).image);
  assert.equal(picture.width, window.width);
  assert.ok(picture.find(RED).count > 0.95 * client.width * client.height);

  await server.ok('desktop_window_resize', { hwnd: first.hwnd, width: 400, height: 300 });
  await server.fails('desktop_mouse', { action: 'click', x: 20, y: 50, space: 'screenshot' }, /changed its size/);
});

test('under a compositor a window gives its own pixels, covered or not', async () => {
  await using display = await startDisplay({ manager: null, size: '800x600' });
  display.start('xfwm4', ['--compositor=on', '--vblank=off']);
  await until(async () => /window id/.test(await display.run('xprop', '-root', '_NET_SUPPORTING_WM_CHECK')));
  await using server = await startServer({ env: display.env });
  const { hwnd } = await xterm(display, ['-bg', 'blue', '-geometry', '40x10+50+50']);
  const isBlue = async () => {
    const picture = await decode((await server.ok('desktop_window_screenshot', { hwnd })).image);
    return picture.find([0, 0, 255]).count > 0.6 * picture.width * picture.height;
  };
  await until(isBlue);
  await redCover(display, '100x40+0+0');
  assert.ok(await isBlue());
});
