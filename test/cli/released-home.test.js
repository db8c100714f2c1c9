// test/samples/home-0.1.0 is a home folder that Deskhand 0.1.0 wrote after logging in to http://shop.localhost in each
// profile but Outlet. Of Chrome's files, only the cookies and local storage are kept. Every later release must open it.
import assert from 'node:assert/strict';
import { cpSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { after, before, test } from 'node:test';
import { profileFlags } from '../../src/browser/sources/launch/flags.ts';
import { BROWSER, script } from '../browser/rig.js';
import { scratch, startServer } from '../harness/client.js';
import { startSite } from '../harness/site.js';
import { freePort, startDaemon } from '../profiles/rig.js';
import { deskhand } from './run.js';

const SAMPLE = join(import.meta.dirname, '../samples/home-0.1.0');
const ACCOUNT_PAGE = 'http://shop.localhost/account';
const PROXY_LOGIN = `Basic ${btoa('buyer:p@ss:word')}`;
const TRASHED = { name: 'Old Shop', id: '1798893842140-104b', deleted_at: '2027-01-02T12:44:02.140Z' };

/** The shop, which is also the profiles' HTTP proxy. */
let site;
/** A Chrome flag that sends shop.localhost to that site. */
let shopFlag;
let lastRequest;

before(async () => {
  site = await startSite({
    '/start': '<title>Start</title>',
    '/account': ({ headers }, response) => {
      lastRequest = headers;
      response.writeHead(200, { 'content-type': 'text/html' }).end(`<input type="file" id="upload"><p id="seen"></p>
        <script>seen.textContent = [localStorage.token, Intl.DateTimeFormat().resolvedOptions().timeZone].join(' in ')</script>`);
    },
  });
  shopFlag = `--host-resolver-rules=MAP shop.localhost 127.0.0.1:${site.port}`;
});
after(() => site.close());

const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

function editJson(file, change) {
  const data = readJson(file);
  change(data);
  writeFileSync(file, JSON.stringify(data));
}

function copySample() {
  const home = scratch();
  cpSync(SAMPLE, home, { recursive: true });
  return home;
}

/**
 * A copy that browsers can run on today. Chrome drops expired cookies and unused session cookies, so the cookies' times
 * move forward by the sample's age. The proxy's port becomes that of this run's site.
 */
function runnableCopy() {
  const home = copySample();
  const files = (name) => globSync(`**/${name}`, { cwd: home }).map((file) => join(home, file));
  const ageSeconds = Math.round((Date.now() - Date.parse(TRASHED.deleted_at)) / 1000);
  const times = ['creation_utc', 'last_access_utc', 'last_update_utc', 'expires_utc'];
  for (const file of files('Cookies')) {
    const database = new DatabaseSync(file);
    for (const time of times)
      database.exec(`UPDATE cookies SET ${time} = ${time} + ${ageSeconds}000000 WHERE ${time} > 0`);
    database.close();
  }
  editJson(join(home, 'profiles/grid/logins.json'), ({ cookies }) => {
    for (const cookie of cookies) if (cookie.expires) cookie.expires += ageSeconds;
  });
  for (const file of files('profile.json')) {
    editJson(file, ({ proxy }) => {
      if (proxy) proxy.port = site.port;
    });
  }
  return home;
}

function startOn(home) {
  const browser = script(`exec ${BROWSER} '${shopFlag}' "$@"`);
  return startServer({ home, args: ['--tools', 'browser,profiles', '--browser-path', browser] });
}

/** Checks the two cookies as the site receives them, and local storage as its page reads it. */
async function assertLoggedIn(server, profile, account) {
  lastRequest = undefined;
  const { all } = await server.ok('browser_navigate', { profile, url: ACCOUNT_PAGE });
  assert.deepEqual(lastRequest.cookie?.split('; ').sort(), [`lasting=${account}`, `session=${account}`]);
  assert.match(all, new RegExp(`${account}-token in `));
  return all;
}

test('the default profile is still logged in, and its download can be used', async () => {
  await using server = await startOn(runnableCopy());
  await assertLoggedIn(server, 'default', 'default');
  await server.ok('browser_upload', { selector: '#upload', file_path: 'orders.csv' });
  const { text } = await server.ok('browser_evaluate', { script: 'upload.files[0].text()' });
  assert.match(text, /1042,48\.50/);
});

test('a named profile keeps its login, proxy, identity and start page', async () => {
  await using server = await startOn(runnableCopy());
  assert.equal((await server.ok('profile_start', { name: 'main shop' })).json.url, 'http://shop.localhost/start');
  assert.match(await assertLoggedIn(server, 'Main Shop', 'main'), /in Europe\/Berlin/);
  assert.equal(lastRequest['proxy-authorization'], PROXY_LOGIN);
  assert.match(lastRequest['accept-language'], /^de-DE/);
});

test('a trashed profile is restored with its login', async () => {
  await using server = await startOn(runnableCopy());
  assert.deepEqual((await server.ok('trash_list')).json, [TRASHED]);
  await server.ok('profile_restore', { name: 'old shop' });
  await server.ok('profile_start', { name: 'Old Shop' });
  await assertLoggedIn(server, 'Old Shop', 'old');
});

test("a grid profile's logins are put into a new remote browser", async () => {
  const port = await freePort();
  const flags = [...profileFlags(scratch()), '--headless', shopFlag, `--remote-debugging-port=${port}`];
  await using _grid = await startDaemon(BROWSER, flags, port, { env: { PATH: process.env.PATH, HOME: scratch() } });
  const home = runnableCopy();
  editJson(join(home, 'profiles/grid/profile.json'), (record) => {
    record.engine = record.engine.replace(/:\d+/, `:${port}`);
  });
  await using server = await startOn(home);
  await server.ok('profile_start', { name: 'Grid' });
  assert.match(await assertLoggedIn(server, 'Grid', 'grid'), /in Asia\/Tokyo/);
});

test('the records are listed without credentials, and an edit keeps every other field', async () => {
  await using server = await startOn(copySample());
  const list = await server.ok('profiles_list');
  assert.deepEqual(
    list.json.map(({ name, engine, proxy, status }) => [name, engine, proxy, status]),
    [
      ['Grid', 'http://127.0.0.1:19222', null, 'idle'],
      ['Main Shop', 'chromium', 'http://127.0.0.1:18080', 'idle'],
      ['Outlet', 'chromium', 'socks5://127.0.0.1:41935', 'idle'],
    ],
  );
  assert.doesNotMatch(list.all, /p@ss|sample-token/);
  for (const name of ['grid', 'main shop', 'outlet']) {
    const stored = readJson(join(SAMPLE, 'profiles', name, 'profile.json'));
    const edited = { ...stored, meta: { ...stored.meta, note: 'edited' } };
    const { json, all } = await server.ok('profile_settings', { name, note: 'edited' });
    for (const field of ['name', 'created', 'identity', 'urls', 'force_dark', 'meta']) {
      assert.deepEqual(json[field], edited[field]);
    }
    assert.doesNotMatch(all, /p@ss|sample-token/);
    assert.deepEqual(readJson(join(server.home, 'profiles', name, 'profile.json')), edited);
  }
});

test('the command line reads the profiles, the trash and the log, and adds to the log', async () => {
  const home = runnableCopy();
  const run = async (...args) => {
    const { code, stdout, all } = await deskhand([...args, '--home', home]);
    assert.equal(code, 0, all);
    return stdout;
  };
  assert.match(await run('profile', 'list'), /Grid +idle.*\nMain Shop +idle.* shop +buyer\nOutlet +idle/);
  assert.equal(JSON.parse(await run('profile', 'show', 'main shop')).meta.note, 'Orders only');
  assert.deepEqual(JSON.parse(await run('trash', 'list', '--json')), [TRASHED]);
  assert.match(await run('trash', 'restore', 'Old Shop'), /Restored "Old Shop"/);

  const oldLog = readFileSync(join(SAMPLE, 'log.jsonl'), 'utf8');
  assert.equal(await run('log', '--json'), oldLog);
  const input = `profile_start --name "Old Shop"\nsession_goto --name "Old Shop" --url ${ACCOUNT_PAGE}\n`;
  const { all } = await deskhand(['call', '--confirm', '--home', home], { input });
  assert.match(all, /old-token in Europe\/Berlin/);
  const log = await run('log', '--json');
  assert.equal(log.slice(0, oldLog.length), oldLog);
  assert.match(log.slice(oldLog.length), /profile_start.*\n.*session_goto/);
});
