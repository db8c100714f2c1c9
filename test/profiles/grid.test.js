import assert from 'node:assert/strict';
import { createHash, randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { startOwnBrowser } from '../browser/rig.js';
import { deskhand } from '../cli/run.js';
import { startBrowserless } from '../grid/browserless.js';
import { scratch, until } from '../harness/client.js';
import { descendantsOf } from '../harness/processes.js';
import { assertGerman, assertOutlivesOpener, seenEverywhere } from './everywhere.js';
import { startAccountSite, startProfileServer, TOKYO } from './rig.js';

const WITH_STORE = `const opening = indexedDB.open('auth', 3);
  opening.onupgradeneeded = () => opening.result.createObjectStore('users', { keyPath: 'id' }).createIndex('by-mail', 'mail');
  const outcome = (request) => new Promise((done) => { request.onsuccess = () => done(request.result) });
  const store = (await outcome(opening)).transaction('users', 'readwrite').objectStore('users');`;

let site;
let grid;
let server;

before(async () => {
  site = Object.assign(await startAccountSite(), { exit: TOKYO });
  grid = await startBrowserless();
  server = await startProfileServer(site);
});
after(async () => {
  await server?.close();
  await Promise.all([site?.close(), grid?.close()]);
});

test('a profile runs on Browserless with its identity, and its token is not shown', async () => {
  await server.launch('far', { engine: grid.endpoint, locale: 'de-DE', timezone: 'Asia/Tokyo' });
  const seen = await seenEverywhere(site, server, 'far');
  // Browserless may let these two run before they are told, and Chrome then adds its own fallback to the flag's languages.
  for (const worker of [seen['service-worker'], seen['shared-worker']]) {
    worker.languages = worker.languages.replace(/,en-US,en$/, '');
    worker.header = worker.header.replace(/,en-US;q=0.8,en;q=0.7$/, '');
  }
  assertGerman(seen);
  assert.equal(await server.evaluate('far', 'innerWidth'), 1280);
  await assertOutlivesOpener(site, server, 'far');
  assert.deepEqual(descendantsOf(server.pid), []);
  const checkup = await server.ok('profile_checkup', { name: 'far', live: true });
  const earlyWorker = /^Frozen as de-DE,de, but( the (shared|service) worker sees de-DE,de,en-US,en[,.])+$/;
  const sound = checkup.json.checks.filter(({ verdict, detail }) => verdict === 'pass' || earlyWorker.test(detail));
  assert.equal(sound.length, 12, checkup.text);
  const listed = await server.ok('profiles_list');
  assert.equal(listed.json[0].engine, new URL(grid.endpoint).origin);
  assert.ok(!(checkup.all + listed.all).includes(grid.token));
});

test('cookies, local storage and IndexedDB last between runs, through the trash too', async () => {
  const name = 'far';
  await server.ok('session_goto', { name, url: site.url('/login?user=ana') });
  await server.evaluate(name, `localStorage.token = 'kept'; localStorage.gone = 1; delete localStorage.gone`);
  await server.evaluate(name, `${WITH_STORE} await outcome(store.put({ id: 1, mail: 'ana@example.com' }))`);
  await server.ok('session_goto', { name, url: site.url('/', 'localhost') });
  await server.evaluate(name, `localStorage.other = 'site'`);
  await server.close();

  server = await startProfileServer(site, { home: server.home });
  // A run that never visits the site must not lose what it keeps.
  for (const tool of ['profile_start', 'profile_stop', 'profile_delete', 'profile_restore', 'profile_start'])
    await server.ok(tool, { name });
  assert.equal((await server.ok('session_tabs', { name })).json.tabs.length, 1);
  assert.equal(await server.userOf(name), 'ana');
  assert.deepEqual(await server.evaluate(name, '({ ...localStorage })'), { token: 'kept' });
  assert.equal(
    await server.evaluate(name, `${WITH_STORE} (await outcome(store.index('by-mail').get('ana@example.com'))).id`),
    1,
  );
  await server.ok('session_goto', { name, url: site.url('/', 'localhost') });
  assert.equal(await server.evaluate(name, 'localStorage.other'), 'site');
  assert.deepEqual(
    site.requests.filter((path) => path.includes('deskhand')),
    [],
  );
});

test('a profile that knows 2,000 sites starts, and each has its storage from its first script, however it is reached', async () => {
  const name = 'travelled';
  await server.ok('profile_create', { name, engine: grid.endpoint });
  const at = (index, path) => site.url(path, `site${index}.localhost`);
  const stored = (index) => [at(index, ''), { local: [['token', `of ${index}`]], databases: [] }];
  const sites = Object.fromEntries(Array.from({ length: 2000 }, (_, index) => stored(index)));
  const file = join(server.home, 'profiles', name, 'logins.json');
  writeFileSync(file, JSON.stringify({ cookies: [], sites }));
  site.routes['/token'] =
    `<script>document.write(localStorage.token)</script> <a href="${at(2, '/onward')}">Onward</a>`;
  site.routes['/onward'] = (_, response) => response.writeHead(302, { location: at(1999, '/token') }).end();

  await server.ok('profile_start', { name });
  assert.match((await server.ok('session_goto', { name, url: at(1, '/token') })).all, /of 1\b/);
  await server.ok('session_click_selector', { name, selector: 'a' });
  await server.ok('browser_wait_for', { profile: name, text: 'of 1999', timeout_ms: 30_000 });
  assert.equal((await server.ok('session_tabs', { name })).json.tabs.length, 1);
  await server.ok('profile_stop', { name });
  assert.deepEqual(JSON.parse(readFileSync(file, 'utf8')).sites, sites);
});

test('a database that cannot be kept is named', async () => {
  await server.evaluate('far', `${WITH_STORE} await outcome(store.put({ id: 2, when: new Date() }))`);
  await until(async () =>
    /database "auth".*not plain data/.test((await server.ok('session_snapshot', { name: 'far' })).all),
  );
});

test('files go up and come down whole', async () => {
  const profile = 'far';
  const bytes = randomBytes(2_500_000);
  const digest = createHash('sha256').update(bytes).digest('hex');
  const file = join(scratch(), 'résumé 1.pdf');
  writeFileSync(file, bytes);
  site.routes['/report'] = (_, response) =>
    response.writeHead(200, { 'content-disposition': 'attachment; filename=report.bin' }).end(bytes);
  const url = site.page(`<input type=file><a href="/report">Report</a><a download=made.txt href="data:,made">Made</a>`);
  await server.ok('browser_navigate', { profile, url });
  const { all } = await server.ok('browser_upload', { profile, selector: 'input', file_path: file });
  // This grid runs in the C locale.
  assert.match(all, /cannot keep the name "résumé 1.pdf"/);
  const received = await server.evaluate(
    profile,
    `const [file] = document.querySelector('input').files;
    [file.name, file.type, new Uint8Array(await crypto.subtle.digest('SHA-256', await file.arrayBuffer())).toHex()]`,
  );
  assert.deepEqual(received, ['resume 1.pdf', 'application/pdf', digest]);

  for (const text of ['Report', 'Made']) await server.ok('browser_click', { profile, text });
  const whole = async () =>
    (await server.ok('browser_list_downloads', { profile })).json.filter(({ state }) => state === 'completed');
  await until(async () => (await whole()).length === 2);
  const saved = Object.fromEntries((await whole()).map(({ name, path }) => [name, readFileSync(path)]));
  assert.ok(saved['report.bin'].equals(bytes));
  assert.equal(String(saved['made.txt']), 'made');
});

test('when the grid ends the session, the next call gets a new browser with the logins', async () => {
  const name = 'far';
  await server.ok('session_goto', { name, url: site.url('/login?user=later') });
  await until(() => readFileSync(join(server.home, 'profiles/far/logins.json'), 'utf8').includes('later'));
  await grid.endSessions();
  await until(async () => /started again/.test((await server.call('session_tabs', { name })).all));
  assert.equal(await server.userOf(name), 'later');
  await server.ok('profile_stop', { name });
});

test('what cannot work remotely is refused by name', async () => {
  await server.fails(
    'profile_create',
    { name: 'x', engine: grid.endpoint, proxy: `127.0.0.1:${site.port}` },
    /A proxy cannot work with a remote engine/,
  );
  await server.fails('profile_settings', { name: 'far', proxy: `127.0.0.1:${site.port}` }, /A proxy cannot work/);
  const person = async (...args) => (await deskhand(['profile', ...args, '--home', server.home])).stderr;
  assert.match(await person('open', 'far'), /Opening a window cannot work/);
  assert.match(await person('debug', 'far', 'on'), /Outside debugging cannot work/);
  await server.ok('profile_create', { name: 'locked-out', engine: grid.endpoint.replace(grid.token, 'wrong-token-1') });
  const { all } = await server.fails('profile_start', { name: 'locked-out' }, /401/);
  assert.doesNotMatch(all, /wrong-token-1/);
});

test('two profiles behind one ws:// Chromium do not mix, and leave it running', async () => {
  await using shared = await startOwnBrowser('about:blank');
  const accounts = [
    ['one', 'Asia/Tokyo'],
    ['two', 'America/Lima'],
  ];
  for (const [name, timezone] of accounts) {
    await server.launch(name, { engine: shared.ws, timezone });
    await server.ok('session_goto', { name, url: site.url(`/login?user=${name}`) });
  }
  for (const [name, timezone] of accounts) {
    assert.equal(await server.userOf(name), name);
    assert.equal(await server.evaluate(name, 'Intl.DateTimeFormat().resolvedOptions().timeZone'), timezone);
    assert.equal((await server.ok('session_tabs', { name })).json.tabs.length, 1);
    await server.ok('profile_stop', { name });
  }
  await until(async () => (await shared.pages()).length === 1);
});

test('where no one else debugs the remote browser, every worker has the exact identity from its first script', async () => {
  await using remote = await startOwnBrowser('about:blank', scratch(), ['IsolateSandboxedIframes']);
  await server.launch('exact', { engine: remote.ws, locale: 'de-DE', timezone: 'Asia/Tokyo' });
  assertGerman(await seenEverywhere(site, server, 'exact'));
  await server.ok('profile_stop', { name: 'exact' });
});
