import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { deskhand } from '../cli/run.js';
import { contentsOf, usedHome } from '../cookies/own-browser.js';
import { COMMAND, until } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { descendantsOf } from '../harness/processes.js';
import { startAccountSite, startMicrosocks, startProfileServer } from './rig.js';

let site;
let server;
let env;

before(async () => {
  site = await startAccountSite();
  server = await startProfileServer(site);
  env = { DESKHAND_HOME: server.home, DESKHAND_PROXY_ECHO_URL: site.url('/echo') };
});
after(() => Promise.all([server.close(), site.close()]));

async function person(args, options) {
  const { code, stdout, all } = await deskhand(args, { env, ...options });
  assert.equal(code, 0, all);
  return stdout;
}

async function refused(args, cause, options) {
  const { code, stderr } = await deskhand(args, { env, ...options });
  assert.deepEqual([code, cause.test(stderr)], [2, true], stderr);
}

test('a person creates, changes, lists and checks profiles', async () => {
  await person([
    'profile',
    'create',
    'Ana M',
    '--locale',
    'fr-FR',
    '--timezone',
    'Europe/Paris',
    '--viewport',
    '1000x600',
    '--tag',
    'a',
    '--tag',
    'b',
  ]);
  await person(['profile', 'set', 'ana m', '--group', 'shop']);
  assert.match(await person(['profile', 'list']), /Ana M +idle +chrom\w+ +- +shop +a,b/);
  assert.deepEqual(JSON.parse(await person(['profile', 'list', '--json'])), (await server.ok('profiles_list')).json);
  assert.deepEqual(JSON.parse(await person(['profile', 'show', 'Ana M'])).identity.viewport, {
    width: 1000,
    height: 600,
  });
  assert.match(await person(['profile', 'checkup', 'Ana M']), /pass +Frozen identity +fr-FR, Europe\/Paris/);
  await refused(['profile', 'create', 'Ana', 'M'], /quote a name that has spaces/);
  await refused(['profile', 'create', 'x', '--colour', 'red'], /Unknown option '--colour'/);
  await refused(['profile', 'open', 'Ana M'], /DISPLAY/);
});

test('purging asks first, and only a yes destroys', async () => {
  for (const name of ['keep', 'drop', 'drop']) {
    await server.ok('profile_create', { name });
    await person(['profile', 'delete', name]);
  }
  for (const input of ['', 'no\n', '\n']) await refused(['trash', 'purge'], /Type yes.*Nothing was purged/s, { input });
  assert.equal(JSON.parse(await person(['trash', 'list', '--json'])).length, 3);
  await person(['trash', 'purge', 'drop'], { input: 'yes\n' });
  assert.equal(readdirSync(join(server.home, 'trash')).length, 1);
  await person(['trash', 'restore', 'keep']);
  assert.match(await person(['trash', 'list']), /empty/);
});

test('only the debug command gives a profile an endpoint', async () => {
  const name = 'keep';
  await server.fails('profile_settings', { name, debug: true }, /Unknown parameter/);
  for (let run = 0; run < 2; run++) {
    await person(['profile', 'debug', name, 'on']);
    const { cdp_endpoint, cdp_unavailable } = (await server.ok('profile_start', { name })).json;
    assert.equal(cdp_unavailable, null);
    assert.match((await (await fetch(`${cdp_endpoint}/json/version`)).json()).Browser, /Chrome/);
    await refused(['profile', 'debug', name, 'off'], /is running/);
    await server.ok('profile_stop', { name });
  }
  await person(['profile', 'debug', name, 'off']);
  assert.equal((await server.ok('profile_start', { name })).json.cdp_endpoint, null);
  assert.deepEqual(
    descendantsOf(server.pid).filter(({ command }) => command.includes('--remote-debugging-port')),
    [],
  );
  await server.ok('profile_stop', { name });
});

test('open gives a window with no automation, the identity and the proxy, and its login is there for the agent', async () => {
  await using display = await startDisplay();
  await using socks = await startMicrosocks(['ana', 'p@ss:w0rd']);
  await person(['profile', 'create', 'by hand', '--proxy', '-'], {
    input: `socks5://127.0.0.1:${socks.port}:ana:p@ss:w0rd\n`,
  });
  let seen;
  site.routes['/saw'] = (request, response) => {
    seen = [
      request.socket.remoteAddress,
      request.headers['accept-language'],
      decodeURIComponent(request.url.split('?')[1]),
    ];
    response.end();
  };
  const url = site.page(`<script>fetch('/login?user=hand').then(() =>
    fetch('/saw?' + [navigator.webdriver, navigator.language, Intl.DateTimeFormat().resolvedOptions().timeZone]))</script><title>By hand</title>`);
  async function open(name, meanwhile) {
    seen = undefined;
    const child = spawn(COMMAND[0], [...COMMAND.slice(1), 'profile', 'open', name, url], {
      env: { PATH: process.env.PATH, ...display.env, ...env },
    });
    const exited = once(child, 'exit');
    try {
      await until(() => seen, 'the page', 60_000);
      assert.deepEqual(
        descendantsOf(child.pid).filter(({ command }) => /remote-debugging|enable-automation|w0rd/.test(command)),
        [],
      );
      await meanwhile(child);
    } catch (error) {
      child.kill();
      throw error;
    }
    assert.ok(!(await exited)[0]);
  }

  await open('by hand', async () => {
    assert.deepEqual(seen, ['127.0.0.2', 'de-DE,de;q=0.9', 'false,de-DE,Europe/Berlin']);
    for (const tool of ['profile_start', 'profile_delete'])
      await server.fails(tool, { name: 'by hand' }, /process \d+/);
    await display.run(
      'xdotool',
      'search',
      '--sync',
      '--onlyvisible',
      '--name',
      'By hand',
      'windowactivate',
      '--sync',
      'key',
      'alt+F4',
    );
  });
  await server.ok('profile_start', { name: 'by hand' });
  assert.equal(await server.userOf('by hand'), 'hand');
  await server.ok('profile_stop', { name: 'by hand' });

  await open('default', (child) => child.kill('SIGINT'));
  assert.match((await server.ok('browser_navigate', { url: site.url('/me') })).text, /Signed in as hand/);

  await open('by hand', async (child) => {
    const [browser] = descendantsOf(child.pid);
    child.kill('SIGKILL');
    await once(child, 'exit');
    await server.fails('profile_delete', { name: 'by hand' }, /open in a browser/);
    process.kill(-browser.pid, 'SIGKILL');
    await until(async () => !(await server.call('profile_delete', { name: 'by hand', confirm: true })).isError);
  });
});

test("import copies one of the person's own profiles, and leaves it as it was", async () => {
  const home = await usedHome([site.url('/login?user=own')], `localStorage.token = 'own'`);
  const original = contentsOf(join(home, '.config/chromium'));
  await refused(['profile', 'import', 'copy', '--from', 'Work'], /one of: chromium:Default/, { home });
  assert.match(await person(['profile', 'import', 'copy', '--from', 'chromium:Default'], { home }), /with 1 cookies/);
  await server.ok('profile_start', { name: 'copy' });
  assert.deepEqual([await server.userOf('copy'), await server.evaluate('copy', 'localStorage.token')], ['own', 'own']);
  await server.ok('session_goto', { name: 'copy', url: site.url('/login?user=changed') });
  await server.ok('profile_stop', { name: 'copy' });
  assert.deepEqual(contentsOf(join(home, '.config/chromium')), original);
});
