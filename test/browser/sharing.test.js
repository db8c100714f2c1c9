import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { after, before, test } from 'node:test';
import { connectLocally } from '../../src/core/local-socket.ts';
import { takeLock } from '../../src/core/lock.ts';
import { deskhand } from '../cli/run.js';
import { refOf, scratch, until } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { descendantsOf, isRunning } from '../harness/processes.js';
import { startAccountSite, startMicrosocks, startProfileServer } from '../profiles/rig.js';
import { browserOf } from './rig.js';
import { browserProcesses, hostOf, signal, signedIn, startClient, startLoginSite } from './shared-rig.js';

let site;
before(async () => {
  site = await startLoginSite({
    '/file': (request, response) =>
      response
        .writeHead(200, { 'content-disposition': `attachment; filename=${request.url.split('?')[1]}` })
        .end('data'),
    '/links': `<a href="/who" target=_blank>Pop-up</a><a href="/who?aside">Aside</a><iframe src="/frame"></iframe>`,
    '/frame': '<a href="/file?framed.txt">Framed file</a>',
    '/count': '<button onclick="this.nextSibling.textContent++">Add</button><p>0</p>',
  });
});
after(() => site.close());

const start = (options) => startClient(site, options);
const paths = async (client) => (await client.tabs()).map(({ url }) => url.replace(site.url('/'), '/'));

/** Two clients of one browser, the first of which launched it and logged in. */
async function pair(firstOptions = {}, secondOptions = {}) {
  const first = await start(firstOptions);
  await first.visit('/login?ana');
  const second = await start({ home: first.home, ...secondOptions });
  const clients = { first, second, [Symbol.asyncDispose]: () => Promise.all([first.close(), second.close()]) };
  return Object.assign(clients, { greeting: await second.visit('/who') });
}

test('a lone client starts no process but the browser', async () => {
  await using lone = await start();
  await lone.visit('/who');
  assert.equal(hostOf(lone), undefined);
});

test('a second client has the logins, and its own tabs, pop-ups and refs', async () => {
  await using clients = await pair();
  const { first, second, greeting } = clients;
  assert.match(greeting, signedIn('ana'));
  assert.doesNotMatch(greeting, /temporary/);
  const ref = refOf(await first.visit('/count'), '"Add"');
  await second.visit('/links');
  assert.match((await second.ok('browser_click', { text: 'Pop-up' })).all, /target_id/);
  await second.ok('browser_click', { text: 'Aside', button: 'middle' });
  await until(async () => (await paths(second)).join() === '/links,/who,/who?aside');
  assert.deepEqual(await paths(first), ['/count']);
  const [{ target_id }] = await first.tabs();
  await second.fails('browser_snapshot', { target_id }, /no tab with/);
  await second.fails('browser_close', { target_id }, /no tab with/);
  const { all } = await first.ok('browser_click', { ref });
  assert.match(all, /"1"/);
  assert.doesNotMatch(all, /target_id/);
  for (const client of [first, second]) assert.ok((await client.ok('browser_screenshot')).image);
});

test('the calls that are under way while the browser is handed over all arrive, once', async () => {
  await using first = await start();
  await first.visit('/count');
  await using second = await start({ home: first.home });
  let joined = false;
  const joining = second.visit('/who').finally(() => {
    joined = true;
  });
  let clicks = 0;
  for (; !joined; clicks++) {
    await first.ok('browser_click', { text: 'Add' });
    const script = `'é'.repeat(300_000).length + document.querySelector('p').textContent // ${'字'.repeat(20_000)}`;
    assert.equal((await first.ok('browser_evaluate', { script })).json, `300000${clicks + 1}`);
  }
  await joining;
  assert.ok(hostOf(first));
});

test('a download is told to its own client alone, also after the other has gone', async () => {
  await using clients = await pair();
  const { first, second } = clients;
  const completed = async (client) =>
    (await client.ok('browser_list_downloads')).json.flatMap(({ name, path }) => (path ? name : []));
  await second.visit('/links');
  await second.ok('browser_click', { text: 'Framed file' });
  await until(async () => (await completed(second)).includes('framed.txt'));
  assert.doesNotMatch(await first.visit('/who'), /ownload/);
  assert.deepEqual(await completed(first), []);
  await second.close();
  await first.visit('/file?later.txt');
  await until(async () => (await completed(first)).includes('later.txt'));
  assert.equal(readFileSync(join(first.home, 'downloads/later.txt'), 'utf8'), 'data');
});

test("each client's gate and folders are its own", async () => {
  const folder = scratch();
  const env = { TMPDIR: scratch() };
  writeFileSync(join(folder, 'a.txt'), 'a');
  await using clients = await pair({ env, args: ['--allow-path', folder, '--confirm', 'off'] }, { env });
  const { first, second } = clients;
  const url = site.page('<input type=file>');
  const upload = { selector: 'input', file_path: join(folder, 'a.txt') };
  assert.equal((await first.call('browser_navigate', { url })).isError, false);
  await first.ok('browser_upload', upload);
  assert.match((await second.call('browser_navigate', { url })).text, /confirm/);
  await second.ok('browser_navigate', { url });
  await second.fails('browser_upload', upload, /--allow-path/);
});

for (const [how, end] of Object.entries({
  ends: (client) => client.close(),
  'is killed': (client) => signal([client], 'SIGKILL'),
})) {
  test(`when the client that launched it ${how}, the other keeps its page, and no process outlasts that one`, async () => {
    await using clients = await pair();
    const { first, second } = clients;
    const started = descendantsOf(first.pid);
    site.routes['/open'] = (_request, response) => response.on('close', () => site.requests.push('/closed'));
    site.requests.length = 0;
    await first.ok('browser_evaluate', { script: 'void fetch("/open")' });
    await until(() => site.requests.includes('/open'));
    const ref = refOf(await second.visit('/count'), '"Add"');
    await end(first);
    await until(() => site.requests.includes('/closed'), 'its tab to close');
    assert.match((await second.ok('browser_click', { ref })).all, /"1"/);
    assert.deepEqual(await paths(second), ['/count']);
    await second.visit('/login?bo');
    await end(second);
    await until(() => !started.some(({ pid }) => isRunning(pid)), 'every process to end', 2000);
    assert.deepEqual(readdirSync(join(first.home, 'locks')), []);
    await using third = await start({ home: first.home });
    assert.match(await third.visit('/who'), signedIn('bo'));
  });
}

test('browser_close leaves the browser to the others, with a window too', async () => {
  await using display = await startDisplay();
  await using clients = await pair({ env: display.env });
  const { first, second } = clients;
  assert.match((await first.ok('browser_close')).text, /stays open for other clients/);
  assert.doesNotMatch(await second.visit('/who'), /started again/);
  assert.match(await first.visit('/who'), signedIn('ana'));
  await first.ok('browser_close');
  assert.match((await second.ok('browser_close')).text, /Closed the browser/);
  assert.equal(browserOf(first), undefined);
});

test('commands in a shell have the logins of a client', async () => {
  await using client = await start();
  await client.visit('/login?ana');
  const run = (...args) => deskhand(args, { env: { DESKHAND_HOME: client.home } });
  try {
    assert.match((await run('call', 'browser_navigate', '--url', site.url('/who'), '--confirm')).all, signedIn('ana'));
    assert.deepEqual(await paths(client), ['/login?ana']);
  } finally {
    await run('session', 'stop');
  }
});

test('a suspended client holds up nobody', async () => {
  await using clients = await pair();
  const { first, second } = clients;
  signal([first], 'SIGSTOP');
  try {
    assert.match((await second.ok('browser_new_tab', { url: site.url('/links') })).all, /Framed file/);
  } finally {
    signal([first], 'SIGCONT');
  }
});

test('clients that start at the same moment get one browser', async () => {
  const home = scratch();
  const clients = await Promise.all([0, 1, 2].map(() => start({ home })));
  try {
    const greetings = await Promise.all(clients.map((client, index) => client.visit(`/who?${index}`)));
    assert.doesNotMatch(greetings.join(), /temporary/);
    await clients[0].visit('/login?all');
    for (const client of clients) {
      assert.match(await client.visit('/who'), signedIn('all'));
      assert.deepEqual(await paths(client), ['/who']);
    }
  } finally {
    await Promise.all(clients.map((client) => client.close()));
  }
});

for (const [what, victim] of Object.entries({ host: hostOf, browser: browserOf })) {
  test(`when the ${what} is killed, each client is told, and they share a new browser with the logins`, async () => {
    await using clients = await pair();
    const { first, second } = clients;
    const { pid } = browserOf(first);
    await until(() => readFileSync(join(first.home, 'default-profile/Default/Cookies')).includes('lasting'));
    signal([victim(first)], 'SIGKILL');
    await until(() => !isRunning(pid));
    for (const answer of await Promise.all([first.visit('/who'), second.visit('/who')])) {
      assert.match(answer, signedIn('ana'));
      assert.match(answer, /started again/);
    }
    assert.equal(browserProcesses(first).filter(({ command }) => !command.includes('--type=')).length, 1);
  });
}

test('a client whose settings the browser does not have gets no share of it, and is told why', async () => {
  await using first = await start({ args: ['--block-host', 'a.test,b.test'] });
  await first.visit('/login?ana');
  await using other = await start({ home: first.home, args: ['--trust-certificate', 'c.test'] });
  const cause = `process ${first.pid}.*different --only-host or --block-host and --trust-certificate.*temporary profile`;
  assert.match(await other.visit('/who'), new RegExp(`Cookies: none[^]*${cause}`));
  assert.equal(hostOf(first), undefined);
  await using same = await start({ home: first.home, args: ['--block-host', 'b.test,a.test'] });
  assert.match(await same.visit('/who'), signedIn('ana'));
  await Promise.all([first.close(), same.close()]);
  await until(async () => /is free now/.test(await other.visit('/who')));
  await other.ok('browser_close');
  assert.match(await other.visit('/who'), signedIn('ana'));
});

test('if the host does not start, the first client goes on as before, and the second is told', async () => {
  const script = join(scratch(), 'no-host.cjs');
  writeFileSync(script, `if (process.argv.join().includes('browser-host')) process.exit(3)`);
  // The single executable ignores NODE_OPTIONS.
  const command = [process.execPath, join(import.meta.dirname, '../../dist/deskhand.cjs')];
  await using clients = await pair({ command, env: { NODE_OPTIONS: `--require ${script}` } });
  assert.match(clients.greeting, /did not start: exit code 3.*temporary profile/);
  const answer = await clients.first.visit('/who');
  assert.match(answer, signedIn('ana'));
  assert.doesNotMatch(answer, /started again/);
});

test('a version that speaks another protocol is refused, and one that cannot share is named', async () => {
  await using first = await start();
  await first.visit('/who');
  const socket = await connectLocally(join(first.home, 'locks/default.lock.address'));
  socket.write(`${JSON.stringify({ id: 1, method: 'Deskhand.join', params: { protocol: 999 } })}\0`);
  assert.match(await text(socket), /another version of Deskhand/);
  await first.ok('browser_close');

  // As release 0.1.0 holds a profile: with no offer to share it.
  using _lock = takeLock(join(first.home, 'locks/default.lock'));
  assert.match(await first.visit('/who'), new RegExp(`process ${process.pid}.*temporary profile`));
});

test('the socket is private under a long home too, and says nothing without the token', async () => {
  await using clients = await pair({ home: join(scratch(), 'long-'.repeat(30)) });
  assert.match(clients.greeting, signedIn('ana'));
  const file = join(clients.first.home, 'locks/default.lock.address');
  const { path } = JSON.parse(readFileSync(file, 'utf8'));
  assert.deepEqual(
    [file, path, join(path, '..')].map((each) => statSync(each).mode & 0o777),
    [0o600, 0o600, 0o700],
  );
  const socket = connect(path);
  socket.write('0'.repeat(36));
  assert.equal(await text(socket), '');
});

test('a named profile is shared with its identity, and runs until its last client stops it', async () => {
  const args = ['--tools', 'browser,profiles'];
  await using first = await start({ args });
  await using second = await start({ args, home: first.home });
  const name = 'shop';
  await first.ok('profile_create', { name, timezone: 'Asia/Tokyo' });
  for (const client of [first, second]) await client.ok('profile_start', { name });
  await first.ok('session_goto', { name, url: site.url('/login?shop') });
  assert.equal((await first.ok('profile_stop', { name })).json.closed, false);
  await first.fails('profile_delete', { name }, /is running.*\n.*every client/);
  assert.match((await second.ok('browser_navigate', { profile: name, url: site.url('/who') })).text, signedIn('shop'));
  const expr = 'Intl.DateTimeFormat().resolvedOptions().timeZone';
  assert.equal((await second.ok('session_eval', { name, expr })).json.result, 'Asia/Tokyo');
  assert.equal((await second.ok('profile_stop', { name })).json.closed, true);
  await first.ok('profile_delete', { name });
});

test("a profile's proxy, with its password, outlasts the client that launched the browser", async () => {
  await using shop = await startAccountSite();
  await using socks = await startMicrosocks(['ana', 'p@ss:w0rd']);
  await using first = await startProfileServer(shop);
  await using second = await startProfileServer(shop, { home: first.home });
  const name = 'shop';
  await first.launch(name, { proxy: `socks5://127.0.0.1:${socks.port}:ana:p@ss:w0rd` });
  await first.ok('session_goto', { name, url: shop.url('/login?user=ana') });
  await second.ok('profile_start', { name });
  const started = descendantsOf(first.pid);
  signal([first], 'SIGKILL');
  await until(() => !isRunning(first.pid));
  assert.equal(await second.userOf(name), 'ana');
  shop.routes['/from'] = (request, response) => response.end(`From ${request.socket.remoteAddress}`);
  assert.match((await second.ok('session_goto', { name, url: shop.url('/from') })).all, /From 127\.0\.0\.2/);
  await second.close();
  await until(() => !started.some(({ pid }) => isRunning(pid)), 'every process to end', 2000);
});
