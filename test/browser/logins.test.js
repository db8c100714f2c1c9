import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { Locked, takeLock } from '../../src/core/lock.ts';
import { COMMAND, scratch, until } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { descendantsOf } from '../harness/processes.js';
import { browserOf, startOwnBrowser } from './rig.js';
import { endProcesses, relink, signedIn, startClient, startLoginSite, withDescendants } from './shared-rig.js';

let site;
before(async () => {
  site = await startLoginSite();
});
after(() => site.close());

const start = (options) => startClient(site, options);
const folderOf = ({ home }) => join(home, 'default-profile');

for (const [fault, happen] of Object.entries({
  'SIGTERM to every process': (server) => endProcesses(withDescendants(server), 'SIGTERM'),
  'SIGKILL to every process': (server) => endProcesses(withDescendants(server), 'SIGKILL'),
  'a killed browser': (server) => endProcesses(descendantsOf(server.pid), 'SIGKILL'),
})) {
  test(`a login of two seconds ago, and then a logout, last through ${fault}`, async () => {
    const home = scratch();
    for (const [before, path] of [[/none/, '/login?ana'], [signedIn('ana'), '/logout'], [/none/]]) {
      await using server = await start({ home });
      assert.match(await server.visit('/who'), before);
      if (!path) break;
      await server.visit(path);
      await delay(2000);
      await happen(server);
    }
  });
}

test('cookies are saved while the only page hangs', async () => {
  await using first = await start();
  await first.visit('/who');
  await first.ok('browser_evaluate', {
    script: 'void setTimeout(() => { document.cookie = "late=1"; for (;;); }, 500)',
  });
  await until(() => readFileSync(join(folderOf(first), 'Default/Cookies')).includes('late'), 'the cookie', 10_000);
});

/** A home whose default profile has an old login, and a newer one in the file that release 0.1.0 rescued cookies into. */
async function homeWithRescuedCookies() {
  const server = await start();
  await server.visit('/login?old');
  await server.close();
  const file = join(folderOf(server), 'unsaved-cookies.json');
  const cookies = ['lasting', 'visit'].map((name) => ({ name, value: 'rescued', domain: '127.0.0.1', path: '/' }));
  writeFileSync(file, JSON.stringify(cookies));
  return { home: server.home, file };
}

test("the person's window gets rescued cookies, and the next server gets the person's login", async () => {
  const { home } = await homeWithRescuedCookies();
  await using display = await startDisplay();
  let seen;
  site.routes['/seen'] = (request, response) => {
    seen = decodeURIComponent(request.url);
    response.end();
  };
  const url = site.page(`<script>fetch('/who').then((who) => who.text()).then(async (who) => {
    await fetch('/login?hand'); fetch('/seen?' + who) })</script>`);
  const env = { PATH: process.env.PATH, ...display.env, DESKHAND_HOME: home };
  const window = spawn(COMMAND[0], [...COMMAND.slice(1), 'profile', 'open', 'default', url], { env });
  const exited = once(window, 'exit');
  try {
    await until(() => seen, 'the page', 60_000);
    await using meanwhile = await start({ home });
    assert.match(await meanwhile.visit('/who'), /The person has it open in a window.*temporary profile/);
  } finally {
    window.kill('SIGINT');
    await exited;
  }
  assert.match(seen, signedIn('rescued'));
  await using server = await start({ home });
  assert.match(await server.visit('/who'), signedIn('hand'));
});

test('rescued cookies are restored, unless the browser has saved newer ones', async () => {
  for (const [ageSeconds, user] of [
    [0, 'rescued'],
    [3600, 'old'],
  ]) {
    const { home, file } = await homeWithRescuedCookies();
    const time = Date.now() / 1000 - ageSeconds;
    utimesSync(file, time, time);
    await using server = await start({ home });
    assert.match(await server.visit('/who'), signedIn(user));
    assert.ok(!existsSync(file));
  }
});

test("a dead browser's lock is taken over, from another host name or with its pid in use again", async () => {
  const home = scratch();
  for (const lock of ['another-container-7', `${hostname()}-${process.pid}`, undefined]) {
    await using server = await start({ home });
    assert.doesNotMatch(await server.visit('/who'), /temporary/);
    if (!lock) break;
    await endProcesses(withDescendants(server), 'SIGKILL');
    relink(join(folderOf(server), 'SingletonLock'), lock);
  }
});

test("a living browser's lock is left alone, even if neither its process nor its socket can be seen", async () => {
  await using server = await start();
  const folder = folderOf(server);
  await using own = await startOwnBrowser(site.url('/who'), folder);
  await until(() => existsSync(join(folder, 'Default/History')));
  relink(join(folder, 'SingletonLock'), 'another-container-7');
  relink(join(folder, 'SingletonSocket'), '/no/such/socket');
  assert.match(await server.visit('/who'), /open in another browser.*temporary profile/);
  assert.ok(readdirSync(folder).includes('SingletonLock'));
  assert.equal((await own.pages()).length, 1);
});

test('our own lock, held from another container, lasts while its holder touches it and no longer', () => {
  const path = join(scratch(), 'profile.lock');
  writeFileSync(path, JSON.stringify({ pid: 4_000_000, since: new Date().toISOString(), namespace: 'elsewhere' }));
  assert.throws(() => takeLock(path), Locked);
  const earlier = Date.now() / 1000 - 11;
  utimesSync(path, earlier, earlier);
  takeLock(path)[Symbol.dispose]();
  // As after a power cut.
  writeFileSync(path, '');
  takeLock(path)[Symbol.dispose]();
  assert.deepEqual(readdirSync(join(path, '..')), []);
});

test('where the system gives no start time, a silent holder keeps its lock, unless its pid is a later process', () => {
  const path = join(scratch(), 'profile.lock');
  const leave = (since) => {
    writeFileSync(path, JSON.stringify({ pid: process.pid, since }));
    utimesSync(path, 1, 1);
  };
  leave(new Date());
  assert.throws(() => takeLock(path), Locked);
  leave(new Date(performance.timeOrigin - 60_000));
  takeLock(path)[Symbol.dispose]();
});

test("a killed server's temporary profile is swept by the next server, and a living one's is not", async () => {
  await using holder = await start();
  await holder.visit('/who');
  const env = { TMPDIR: scratch() };
  const options = { home: holder.home, env, args: ['--block-host', 'a.test'] };
  const profiles = () => readdirSync(env.TMPDIR).filter((name) => name.startsWith('deskhand-private-'));
  await using living = await start(options);
  await living.visit('/login?living');
  const kept = profiles();
  await using killed = await start(options);
  await killed.visit('/login?killed');
  await endProcesses(withDescendants(killed), 'SIGKILL');
  assert.equal(profiles().length, 2);
  await using next = await start({ env });
  await next.visit('/who');
  await until(() => profiles().length === 1);
  assert.deepEqual(profiles(), kept);
  assert.ok(browserOf(next));
});
