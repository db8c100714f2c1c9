// The everyday browser: Chromium with a window, on its usual folder, with no debugging flag.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { profileFlags } from '../../src/browser/sources/launch/flags.ts';
import { deskhand } from '../cli/run.js';
import { scratch, startServer, until } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { isRunning } from '../harness/processes.js';
import { freePort } from '../profiles/rig.js';
import { BROWSER, browserOf } from './rig.js';
import { hostOf, signal, signedIn, startClient, startLoginSite } from './shared-rig.js';

let site;
let display;
/** A Deskhand with another home, through which the test reads the screen. */
let observer;
before(async () => {
  site = await startLoginSite({ '/mine': `<title>Mine</title><script>fetch('/login?person')</script>` });
  display = await startDisplay({ size: '1280x900' });
  observer = await startServer({ args: ['--tools', 'desktop', '--allow-own-windows'], env: display.env });
});
after(() => Promise.all([observer.close(), display.close(), site.close()]));

async function startPersonsBrowser({ switchOn = true, userHome = scratch() } = {}) {
  const folder = join(userHome, '.config/chromium');
  mkdirSync(folder, { recursive: true });
  const devtools = { remote_debugging: { 'user-enabled': switchOn } };
  writeFileSync(join(folder, 'Local State'), JSON.stringify({ devtools }));
  // The browser takes the port that it had before, and otherwise 9222.
  const portFile = join(folder, 'DevToolsActivePort');
  writeFileSync(portFile, `${await freePort()}\n/devtools/browser/old`);
  const flags = profileFlags(folder).filter((flag) => !/user-data-dir|restore-last/.test(flag));
  const env = { HOME: userHome };
  const { child, hwnd } = await display.open(BROWSER, [...flags, site.url('/mine')], 'Mine', { env });
  if (switchOn) await until(() => !readFileSync(portFile, 'utf8').includes('old'));
  const home = scratch();
  const exited = once(child, 'exit');
  return {
    hwnd,
    userHome,
    client: (options) => startClient(site, { home, env, args: ['--attach', 'chromium'], ...options }),
    async [Symbol.asyncDispose]() {
      child.kill();
      await exited;
    },
  };
}

const shows = async (pattern) =>
  (await observer.ok('desktop_perceive')).json.elements.find(({ text }) => pattern.test(text));
const question = () => shows(/Allow remote debugging\?/);

/** As the person. Cancel has the focus at first, and Chrome ignores a key that comes just after the question. */
async function answer(button) {
  await until(question, 'the question');
  if (button === 'allow') await display.run('xdotool', 'key', 'Tab');
  await until(async () => {
    await delay(1000);
    await display.run('xdotool', 'key', 'space');
    return !(await question());
  }, 'the question to go');
}

async function allowed(client) {
  const [greeting] = await Promise.all([client.visit('/who'), answer('allow')]);
  return greeting;
}

test('with the browser closed or its switch off, the error says what to turn on, and nothing is launched', async () => {
  await using closed = await startClient(site, { env: { HOME: scratch() }, args: ['--attach', 'edge'] });
  await closed.fails('browser_list_tabs', {}, /Edge is not running.*\n.*edge:\/\/inspect\/#remote-debugging/);
  await using browser = await startPersonsBrowser({ switchOn: false });
  await using client = await browser.client();
  const remedy = /debugging turned off.*\n.*chrome:\/\/inspect\/#remote-debugging.*Allow remote debugging for this/;
  await client.fails('browser_list_tabs', {}, remedy);
  assert.equal(browserOf(client), undefined);
  const doctor = await deskhand(['doctor', '--tools', 'browser', '--attach', 'chromium'], { home: browser.userHome });
  assert.match(doctor.all, /debugging turned off[\s\S]*chrome:\/\/inspect\/#remote-debugging/);
});

test('the person is asked once for all clients, which see their tabs and not one another’s', async () => {
  await using browser = await startPersonsBrowser();
  await using first = await browser.client();
  await using second = await browser.client();
  for (const greeting of await Promise.all([allowed(first), second.visit('/who?second')]))
    assert.match(greeting, signedIn('person'));
  const host = hostOf(first) ?? hostOf(second);
  const paths = async (client) =>
    (await client.tabs())
      .map(({ url }) => url.replace(site.url('/'), '/'))
      .sort()
      .join();
  assert.deepEqual([await paths(first), await paths(second)], ['/mine,/who', '/mine,/who?second']);
  await first.ok('browser_switch_tab', { index: (await first.tabs()).findIndex(({ title }) => title === 'Mine') });
  await until(async () => (await paths(second)) === '/who?second');

  signal([first], 'SIGKILL');
  await until(async () => (await paths(second)) === '/mine,/who,/who?second', "the killed client's tabs to be free");
  await using third = await browser.client();
  assert.match(await third.visit('/who'), signedIn('person'));
  assert.ok(!(await question()));
  await Promise.all([second.close(), third.close()]);
  await until(() => !isRunning(host.pid), 'the host to end', 2000);
});

test('after a refusal no running client asks again, until the browser is started anew', async () => {
  const userHome = scratch();
  const browser = await startPersonsBrowser({ userHome });
  await using first = await browser.client();
  await using second = await browser.client();
  {
    await using _first = browser;
    await Promise.all([first.fails('browser_list_tabs', {}, /declined/), answer('cancel')]);
    for (const client of [first, second]) await client.fails('browser_list_tabs', {}, /does not connect or ask again/);
    assert.ok(!(await question()));
  }
  await using _again = await startPersonsBrowser({ userHome });
  assert.match(await allowed(first), /Cookies/);
});

test("no Deskhand's desktop input answers the question", async () => {
  await using browser = await startPersonsBrowser();
  await using client = await browser.client();
  const visiting = client.visit('/who');
  await until(question, 'the question');
  const refusal = /remote debugging.*gets no input/;
  await observer.fails('desktop_mouse', { action: 'click', x: 694, y: 316, space: 'desktop' }, refusal);
  for (const hwnd of [browser.hwnd, undefined])
    await observer.fails('desktop_input', { mode: 'hotkey', keys: 'enter', hwnd }, refusal);
  await answer('allow');
  await visiting;
  await observer.ok('desktop_input', { mode: 'hotkey', keys: 'shift', hwnd: browser.hwnd });
});

test("once Deskhand has let go, a tab that it used gets the browser's own permission prompt", async () => {
  await using browser = await startPersonsBrowser();
  await using client = await browser.client();
  await allowed(client);
  const url = site.page(`<title>Asks</title><script>
    onkeydown = () => Notification.requestPermission()</script>`);
  await client.ok('browser_new_tab', { url, activate: true });
  await client.ok('browser_press', { key: 'a' });
  // For as long as Deskhand is there, the request waits for browser_dialog.
  const prompt = () => shows(/Show notifications/);
  await delay(3000);
  assert.ok(!(await prompt()));
  await client.ok('browser_close');
  await until(prompt, "the browser's prompt");
});

test('turning the switch off ends the connection, and turning it on again has the person asked anew', async () => {
  await using browser = await startPersonsBrowser();
  await using client = await browser.client();
  await allowed(client);
  // In the first tab, a warning about flags hides the bar that leads to the switch.
  await client.ok('browser_new_tab', { activate: true });
  const click = ({ x, y }) => display.run('xdotool', 'mousemove', String(x), String(y), 'click', '1');
  await click((await until(() => shows(/Turn off in settings/))).center);
  const { center } = await until(() => shows(/for this browser instance/));
  await observer.fails('desktop_mouse', { action: 'click', ...center, space: 'desktop' }, /shows its switch/);
  const toggle = () => click(center);
  await toggle();
  await until(async () => /debugging turned off/.test((await client.call('browser_list_tabs')).text));
  await toggle();
  await until(() => shows(/running at.*\d/));
  assert.match(await allowed(client), /Cookies/);
});
