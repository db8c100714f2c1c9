import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { scratch, startServer, until } from '../harness/client.js';
import { startSite } from '../harness/site.js';
import { browserOf, startOwnBrowser } from './rig.js';

let site;
let browser;
before(async () => {
  site = await startSite({ '/mine': '<title>Mine</title>The person’s page', '/work': '<title>Work</title><input>' });
  browser = await startOwnBrowser(site.url('/mine'));
  await until(async () => (await browser.pages())[0]?.title === 'Mine');
});
after(() => Promise.all([browser.close(), site.close()]));

const attach = (url, { env, args = [] } = {}) =>
  startServer({ args: ['--tools', 'browser', '--cdp-url', url, ...args], env });
const titles = async (server) => (await server.ok('browser_list_tabs')).json.map(({ title }) => title);

/** A way to the browser that carries only its WebSocket, and can be cut. */
async function startRelay() {
  const sockets = [];
  const relay = createServer((socket) => {
    socket.once('data', (head) => {
      if (!/upgrade: websocket/i.test(head)) return socket.end('HTTP/1.1 404 Not Found\r\n\r\n');
      const onward = connect(new URL(browser.ws).port, '127.0.0.1');
      sockets.push(...[socket, onward].map((each) => each.on('error', () => {})));
      onward.write(head);
      socket.pipe(onward).pipe(socket);
    });
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  const cut = () => sockets.splice(0).map((socket) => socket.destroy());
  return {
    ws: browser.ws.replace(/:\d+/, `:${relay.address().port}`),
    cut,
    [Symbol.dispose]: () => relay.close() && cut(),
  };
}

async function deadAddress() {
  const gone = await startSite();
  await gone.close();
  return gone.url();
}

test("the person's tabs are left alone until one is chosen, and closing only lets go", async () => {
  await using server = await attach(browser.http);
  const [mine] = (await server.ok('browser_list_tabs')).json;
  assert.deepEqual([mine.title, mine.selected], ['Mine', false]);
  await server.fails('browser_snapshot', {}, /No tab is selected/);
  await server.ok('browser_navigate', { url: site.url('/work') });
  assert.deepEqual(await titles(server), ['Mine', 'Work']);
  await server.ok('browser_switch_tab', { target_id: mine.target_id });
  assert.match((await server.ok('browser_snapshot')).text, /The person’s page/);
  assert.match((await server.ok('browser_close')).text, /Let go/);
  assert.equal((await browser.pages()).length, 2);
  assert.match((await server.ok('browser_snapshot', { target_id: mine.target_id })).text, /The person’s page/);
  assert.equal(browserOf(server), undefined);
});

test("the address rules hold in the agent's tabs and not in the person's, whose own pages it cannot read", async () => {
  await using server = await attach(browser.http, { args: ['--block-host', 'localhost'] });
  await server.fails('browser_navigate', { url: site.url('/work', 'localhost') }, /--block-host/);
  await server.ok('browser_navigate', { url: site.page(`<a href="${site.url('/aside', 'localhost')}">Go</a>`) });
  assert.match((await server.ok('browser_click', { text: 'Go', button: 'middle' })).all, /--block-host/);
  assert.ok(!site.requests.includes('/aside'));
  const openByHand = async (url) => (await fetch(`${browser.http}/json/new?${url}`, { method: 'PUT' })).json();
  await openByHand(site.url('/by-hand', 'localhost'));
  await until(() => site.requests.includes('/by-hand'));
  const { id } = await openByHand('chrome://version/');
  await server.fails('browser_switch_tab', { target_id: id }, /refused/);
  await server.fails('browser_snapshot', { target_id: id }, /refused/);
});

test('a link with no /json works, and after it drops the next call is on the same document', async () => {
  using relay = await startRelay();
  await using server = await attach(relay.ws);
  await server.ok('browser_navigate', { url: site.url('/work') });
  const script = 'window.writes = (window.writes ?? 0) + 1; fetch("/written").then(() => new Promise(() => {}))';
  const writing = server.fails('browser_evaluate', { script }, /link to the browser dropped[\s\S]*input/);
  await until(() => site.requests.includes('/written'));
  relay.cut();
  await writing;
  assert.equal((await server.ok('browser_evaluate', { script: 'writes' })).json, 1);
  await server.ok('browser_type', { selector: 'input', text: 'again' });
});

test("a download in the agent's tab is brought to the downloads folder", async () => {
  site.routes['/file'] = (_request, response) =>
    response.writeHead(200, { 'content-disposition': 'attachment' }).end('data');
  await using server = await attach(browser.http);
  await server.ok('browser_navigate', { url: site.url('/file') });
  const { path } = await until(async () => (await server.ok('browser_list_downloads')).json.find((each) => each.path));
  assert.equal(readFileSync(path, 'utf8'), 'data');
});

test('a dead address is an error, and no browser is launched', async () => {
  await using server = await attach(`${await deadAddress()}?token=hidden-token`);
  const { all } = await server.fails('browser_navigate', { url: site.url() }, /Cannot connect.*No other browser/);
  assert.doesNotMatch(all, /hidden-token/);
  assert.equal(browserOf(server), undefined);
});

test('a browser whose port changed is found again from its user-data folder', async () => {
  await using first = await startOwnBrowser('about:blank');
  await using server = await attach(first.http, { env: { DESKHAND_ATTACH_USER_DATA_DIR: first.folder } });
  await server.ok('browser_navigate', { url: site.url('/work') });
  await first.close();
  await until(async () => /No other browser/.test((await server.call('browser_list_tabs')).text));
  await using _second = await startOwnBrowser(site.url('/mine'), first.folder);
  await until(async () => (await titles(server)).includes('Mine'));
  await server.fails('browser_snapshot', {}, /selected tab has closed/);
});

test('or from its executable, unless several match', async (t) => {
  // A stand-in with a browser's command line, under a path that no other process has.
  const program = join(scratch(), 'my browser');
  copyFileSync('/bin/sh', program);
  const run = (folder) => {
    const child = spawn(program, ['-c', 'read line', '--remote-debugging-port=0', `--user-data-dir=${folder}`]);
    t.after(() => child.kill());
    return once(child, 'spawn');
  };
  await run(browser.folder);
  await using server = await attach(await deadAddress(), { env: { NUPHUS_BROWSER_EXE_PATH: program } });
  assert.ok((await titles(server)).includes('Mine'));
  await server.ok('browser_close');
  await run(scratch());
  await server.fails('browser_list_tabs', {}, /Several running browsers/);
});
