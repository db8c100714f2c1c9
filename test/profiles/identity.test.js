import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { startDisplay } from '../harness/display.js';
import { assertGerman, assertOutlivesOpener, seenEverywhere } from './everywhere.js';
import { editRecord, startAccountSite, startProfileServer } from './rig.js';

let site;
let server;

before(async () => {
  site = await startAccountSite();
  server = await startProfileServer(site, { env: { TZ: 'America/Chicago' } });
});
after(() => Promise.all([server.close(), site.close()]));

test('pages, frames, pop-ups and workers have the identity from their first script, at every start', async () => {
  await server.launch('de', { locale: 'de_DE.UTF-8', timezone: 'asia/tokyo', viewport: { width: 1100, height: 700 } });
  assertGerman(await seenEverywhere(site, server, 'de'));
  assert.deepEqual(await server.evaluate('de', '[innerWidth, innerHeight]'), [1100, 700]);
  await assertOutlivesOpener(site, server, 'de');
  await server.ok('profile_stop', { name: 'de' });

  await using display = await startDisplay({ size: '1400x900' });
  await using other = await startProfileServer(site, {
    home: server.home,
    env: { ...display.env, TZ: 'UTC', LANG: 'fr_FR.UTF-8' },
  });
  await other.ok('profile_start', { name: 'de' });
  assertGerman(await seenEverywhere(site, other, 'de'));
  await other.ok('profile_stop', { name: 'de' });
});

test("without wishes, the identity is this machine's, and a later machine does not change it", async () => {
  const { identity } = (await server.ok('profile_create', { name: 'plain' })).json;
  assert.deepEqual([identity.timezone, identity.country, identity.locale], ['America/Chicago', 'US', 'en-US']);
  assert.deepEqual(identity.location, { latitude: 41.85, longitude: -87.65 });
  await using other = await startProfileServer(site, { home: server.home, env: { TZ: 'Europe/Paris' } });
  const { summary, checks } = (await other.ok('profile_checkup', { name: 'plain', live: true })).json;
  assert.deepEqual(summary, { pass: 12, warn: 0, fail: 0 }, JSON.stringify(checks));
  assert.match(
    checks.find(({ id }) => id === 'timezone').detail,
    /Chicago in the page, frame, worker, shared worker, service worker/,
  );
  assert.equal((await other.ok('profiles_list')).json.find(({ name }) => name === 'plain').status, 'idle');
});

test('each live check fails when the browser differs from the frozen identity', async () => {
  await server.launch('drift', { locale: 'fr-FR', timezone: 'Europe/Paris' });
  await server.ok('session_goto', { name: 'drift', url: site.url() });
  const failing = async (change) => {
    let original;
    editRecord(server.home, 'drift', (record) => {
      original = record.identity;
      record.identity = { ...original, ...change };
    });
    const { checks } = (await server.ok('profile_checkup', { name: 'drift', live: true })).json;
    editRecord(server.home, 'drift', (record) => Object.assign(record, { identity: original }));
    return checks.filter(({ verdict }) => verdict !== 'pass').map(({ id }) => id);
  };
  assert.deepEqual(await failing({}), []);
  assert.deepEqual(await failing({ locale: 'it-IT', languages: ['it-IT', 'it'] }), ['language', 'locale', 'headers']);
  assert.deepEqual(await failing({ timezone: 'Asia/Seoul', location: null }), ['timezone', 'location']);
  assert.deepEqual(await failing({ screen: { width: 2560, height: 1440 } }), ['screen']);
  const { tabs, active } = (await server.ok('session_tabs', { name: 'drift' })).json;
  assert.deepEqual([tabs.map(({ url }) => url), active], [[site.url()], 0]);
  await server.ok('profile_stop', { name: 'drift' });
});

test('each stored check fails or warns on a broken record, with no confirmation and no browser', async () => {
  const breakages = [
    ['engine', 'fail', (record) => Object.assign(record, { engine: 'netscape' })],
    ['engine', 'warn', (record) => Object.assign(record, { os: 'windows' })],
    ['identity', 'fail', (record) => Object.assign(record.identity, { timezone: 'Mars/Olympus' })],
    ['identity', 'fail', (record) => Object.assign(record.identity, { languages: ['ko'] })],
    ['identity', 'fail', (record) => Object.assign(record.identity.viewport, { width: 5000 })],
    ['debug', 'warn', (record) => Object.assign(record, { debug: true })],
    ['record', 'fail', (record) => Object.assign(record, { identity: 7 })],
  ];
  for (const [index, [id, verdict, change]] of breakages.entries()) {
    await server.ok('profile_create', { name: `broken${index}` });
    editRecord(server.home, `broken${index}`, change);
    const { checks } = (await server.call('profile_checkup', { name: `broken${index}` })).json;
    assert.deepEqual(
      checks.filter((each) => each.verdict !== 'pass').map((each) => [each.id, each.verdict]),
      [[id, verdict]],
    );
  }
  await server.fails('profile_checkup', { name: 'broken0', live: true, confirm: false }, /confirm/);
});

test('a wish that is no locale, zone or size is refused by name', async () => {
  await server.fails('profile_create', { name: 'x', locale: 'German!' }, /locale: expected a language tag/);
  for (const timezone of ['Berlin', 'BST', '+02:00']) {
    await server.fails('profile_create', { name: 'x', timezone }, /timezone: expected a zone name/);
  }
  await server.fails('profile_create', { name: 'x', viewport: { width: 5, height: 700 } }, /viewport: expected sides/);
  await server.fails('profile_settings', { name: 'plain', timezone: 'UTC' }, /Unknown parameter "timezone"/);
});

test('force_dark and the start pages apply at the start', async () => {
  await server.launch('dark', { force_dark: true, urls: [site.url('/me'), site.url('/')] });
  assert.equal(await server.evaluate('dark', `matchMedia('(prefers-color-scheme: dark)').matches`), true);
  const { tabs, active } = (await server.ok('session_tabs', { name: 'dark' })).json;
  assert.deepEqual([tabs.map(({ url }) => url), active], [[site.url('/me'), site.url('/')], 0]);
  await server.fails('profile_create', { name: 'x', urls: ['file:///etc/hostname'] }, /refused/);
});
