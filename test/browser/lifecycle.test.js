import assert from 'node:assert/strict';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { profileFlags } from '../../src/browser/sources/launch/flags.ts';
import { scratch, startServer, until } from '../harness/client.js';
import { startSite } from '../harness/site.js';
import { BROWSER, browserOf, processesWith, script } from './rig.js';

let site;
before(async () => {
  site = await startSite({
    '/login': (_request, response) => {
      const cookies = ['visit=1; HttpOnly', 'lasting=2; Max-Age=9999'];
      response.writeHead(200, { 'content-type': 'text/html', 'set-cookie': cookies });
      response.end('<script>localStorage.user = "ana"</script>Signed in');
    },
    '/who': (request, response) =>
      response.end(`Cookies: ${request.headers.cookie?.split('; ').sort().join(' ') ?? 'none'}`),
  });
});
after(() => site.close());

const start = (options) => startServer({ ...options, args: ['--tools', 'browser', ...(options?.args ?? [])] });
const visit = (server, path) => server.ok('browser_navigate', { url: site.url(path) });
const renderersOf = ({ home }) => processesWith(home).filter(({ command }) => command.includes('--type=renderer'));
const SIGNED_IN = /lasting=2 visit=1/;

test('a login lasts, session cookies included, when stdin closes at once and the environment changes', async () => {
  const first = await start({ env: { XDG_CURRENT_DESKTOP: 'GNOME' } });
  await visit(first, '/login');
  await first.close();
  assert.deepEqual(processesWith(first.home), []);
  site.requests.length = 0;
  await using second = await start({ home: first.home, env: { XDG_CURRENT_DESKTOP: 'KDE', HOME: scratch() } });
  assert.match((await visit(second, '/who')).text, SIGNED_IN);
  assert.equal((await second.ok('browser_list_tabs')).json.length, 1);
  assert.ok(!site.requests.includes('/login'), 'the last run’s page was not loaded again');
});

test('a login lasts even if the browser is too slow to quit and must be killed', async () => {
  // The browser never sees its pipe close, so it saves nothing.
  const deaf = script(`{ cat <&3; sleep 60; } | "${BROWSER}" "$@" 3<&0`);
  const first = await start({ args: ['--browser-path', deaf] });
  await visit(first, '/login');
  await first.close();
  await until(() => processesWith(first.home).length === 0);
  await using second = await start({ home: first.home });
  assert.match((await visit(second, '/who')).text, SIGNED_IN);
});

test('a second server that cannot share the browser gets a temporary profile, says so, and removes it', async () => {
  await using first = await start();
  await visit(first, '/login');
  const temporary = scratch();
  const second = await start({ home: first.home, env: { TMPDIR: temporary }, args: ['--block-host', 'a.test'] });
  const { text, notices } = await visit(second, '/who');
  await second.close();
  assert.match(text, /Cookies: none/);
  assert.match(notices, new RegExp(`process ${first.pid}.*temporary profile`));
  assert.deepEqual(readdirSync(temporary), []);
  assert.match((await visit(first, '/who')).text, SIGNED_IN);
});

test('a killed server leaves no browser, and its lock is taken over', async () => {
  const first = await start();
  await visit(first, '/login');
  process.kill(first.pid, 'SIGKILL');
  await until(() => processesWith(first.home).length === 0);
  await using second = await start({ home: first.home });
  const { text, notices } = await visit(second, '/who');
  assert.match(text, SIGNED_IN);
  assert.doesNotMatch(notices, /temporary/);
});

test('the browser listens on no port, has its sandbox unless run as root, and is given no key', async () => {
  const wrapper = script(`env > "$0.env"; exec "${BROWSER}" "$@"`);
  await using server = await start({
    env: { DESKHAND_VISION_API_KEY: 'a-vision-key' },
    args: ['--browser-path', wrapper],
  });
  await visit(server, '/who');
  const { pid, command } = browserOf(server);
  assert.equal(command.includes('--no-sandbox'), process.getuid() === 0);
  assert.doesNotMatch(readFileSync(`${wrapper}.env`, 'utf8'), /a-vision-key/);
  const tables = ['tcp', 'tcp6'].flatMap((name) => readFileSync(`/proc/net/${name}`, 'utf8').split('\n'));
  const listening = tables.map((line) => line.trim().split(/\s+/)).filter((fields) => fields[3] === '0A');
  const held = [pid, server.pid].flatMap((each) =>
    readdirSync(`/proc/${each}/fd`).map((fd) => linkOf(`/proc/${each}/fd/${fd}`)),
  );
  assert.deepEqual(
    listening.filter((fields) => held.includes(`socket:[${fields[9]}]`)),
    [],
  );
});

test('anyone but root keeps the sandbox, whoever runs the tests', (t) => {
  t.mock.method(process, 'getuid', () => 1000);
  assert.doesNotMatch(profileFlags(scratch()).join(' '), /sandbox/);
});

test('the browser asks nothing of anyone but the site', async () => {
  const log = join(scratch(), 'net.json');
  const flags = `--log-net-log=${log} --host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'`;
  await using server = await start({ args: ['--browser-path', script(`exec "${BROWSER}" "$@" ${flags}`)] });
  await server.ok('browser_navigate', { url: site.page('<form><input name="email"><input type="password"></form>') });
  await server.ok('browser_close');
  const hosts = [...readFileSync(log, 'utf8').matchAll(/"url":"https?:\/\/([^/:"]+)/g)].map(([, host]) => host);
  assert.ok(hosts.includes('127.0.0.1'));
  assert.deepEqual(
    hosts.filter((host) => !host.startsWith('127.')),
    [],
  );
});

function linkOf(path) {
  try {
    return readlinkSync(path);
  } catch {
    return 'closed meanwhile';
  }
}

test('a browser that does not start gives its own reason, and a missing one the remedy', async () => {
  await using broken = await start({
    args: ['--browser-path', script('echo "libnss3.so: cannot open" >&2; exit 127')],
  });
  await broken.fails('browser_list_tabs', {}, /did not start \(exit code 127\):\nlibnss3\.so: cannot open/);
  await broken.fails('browser_list_tabs', {}, /libnss3/);
  await using missing = await start({ args: ['--browser-path', '/no/such/chrome'] });
  await missing.fails('browser_list_tabs', {}, /no browser to run at \/no\/such\/chrome[\s\S]*--browser-path/);
  await using windowed = await start({ args: ['--headless=false'] });
  await windowed.fails('browser_list_tabs', {}, /Missing X server[\s\S]*--headless/);
});

test('after a crash the call in flight says that its input may have been sent, and the next call works', async () => {
  await using server = await start();
  const crashes = {
    tab: () => renderersOf(server),
    browser: () => [browserOf(server)],
  };
  for (const [what, victims] of Object.entries(crashes)) {
    await visit(server, '/who');
    const mark = `/write-${what}`;
    const writing = server.fails(
      'browser_evaluate',
      { script: `fetch("${mark}").then(() => new Promise(() => {}))` },
      /crashed/,
    );
    await until(() => site.requests.includes(mark));
    for (const { pid } of victims()) process.kill(pid, 'SIGKILL');
    assert.match((await writing).text, /input (may have been|was) sent/);
    assert.match((await server.ok('browser_snapshot')).notices, /had crashed|started again/);
    assert.match((await visit(server, '/who')).text, /Cookies/);
    assert.equal(site.requests.filter((path) => path === mark).length, 1);
  }
});

test('a navigation straight after the renderers are killed, during a click or after it, loads the page', async () => {
  await using server = await start();
  const url = site.page('<button onclick="fetch(`/held`)">Order</button>');
  site.routes['/held'] = () => {};
  for (const during of [true, false, true, false]) {
    assert.match((await server.ok('browser_navigate', { url })).text, /"Order"/);
    site.requests.length = 0;
    const clicking = during && server.fails('browser_click', { text: 'Order' }, /crashed[\s\S]*input/);
    if (during) await until(() => site.requests.includes('/held'));
    for (const { pid } of renderersOf(server)) process.kill(pid, 'SIGKILL');
    await clicking;
  }
  assert.match((await server.ok('browser_navigate', { url })).text, /"Order"/);
});

test('browser_close ends the browser, and the next call starts another', async () => {
  await using server = await start();
  assert.match((await server.ok('browser_close')).text, /No browser is running/);
  await visit(server, '/login');
  await server.ok('browser_close');
  assert.equal(browserOf(server), undefined);
  assert.equal((await server.ok('browser_list_tabs')).json.length, 1);
  assert.match((await visit(server, '/who')).text, SIGNED_IN);
  assert.equal((await server.ok('browser_evaluate', { script: 'localStorage.user' })).json, 'ana');
});

test('a navigation that comes as the browser is dying goes to the next one', async () => {
  await using server = await start();
  await visit(server, '/who');
  const { pid } = browserOf(server);
  process.kill(pid, 'SIGSTOP');
  const visiting = visit(server, '/who');
  await server.client.ping();
  process.kill(pid, 'SIGKILL');
  assert.match((await visiting).all, /Cookies[\s\S]*started again/);
});
