import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { refOf } from '../harness/client.js';
import { startAccountSite, startProfileServer } from './rig.js';

let site;
let server;

before(async () => {
  site = await startAccountSite();
  server = await startProfileServer(site);
});
after(() => Promise.all([server.close(), site.close()]));

test('the group has 19 tools, and none of them empties the trash', async () => {
  const names = (await server.client.listTools()).tools
    .map(({ name }) => name)
    .filter((name) => !name.startsWith('browser_'));
  assert.equal(names.length, 19);
  assert.deepEqual(
    names.filter((name) => /trash|purge/.test(name)),
    ['trash_list'],
  );
});

test('a profile that is not started, or does not exist, says so', async () => {
  await server.ok('profile_create', { name: 'Ana' });
  await server.fails('session_snapshot', { name: 'ana' }, /"Ana" is not started.*\n.*profile_start/);
  await server.fails('browser_snapshot', { profile: 'ana' }, /not started/);
  for (const tool of ['session_tabs', 'profile_start', 'profile_stop'])
    await server.fails(tool, { name: 'nobody' }, /no profile named/);
});

test('start and stop are idempotent, also when sent together', async () => {
  const [first, second] = await Promise.all(['ana', 'ANA'].map((name) => server.ok('profile_start', { name })));
  assert.deepEqual(
    [first.json.name, first.json.url, first.json.cdp_endpoint, first.json.cdp_unavailable],
    ['Ana', 'about:blank', null, 'debug_off'],
  );
  assert.equal(second.json.opened_at, first.json.opened_at);
  const [{ status, meta }] = (await server.ok('profiles_list')).json;
  assert.deepEqual([status, meta.last_launched], ['running', first.json.opened_at]);
  assert.deepEqual((await server.ok('profile_stop', { name: 'ana' })).json, {
    name: 'Ana',
    stopped: true,
    closed: true,
  });
  assert.equal((await server.ok('profile_stop', { name: 'ana' })).json.closed, false);
});

test('the session tools fill, click, press, read, and answer dialogs', async () => {
  const name = 'ana';
  const url =
    site.page(`<form onsubmit="out.textContent = 'sent ' + q.value; return false"><input id=q aria-label=Query></form>
    <button id=ask onclick="out.textContent = prompt('Who?')">Ask</button><a href="/me" target=_blank>More</a><p id=out>`);
  const [, arrived] = await Promise.all([
    server.ok('profile_start', { name }),
    server.ok('session_goto', { name, url }),
  ]);
  assert.deepEqual(arrived.json, { url });
  await server.ok('session_fill_selector', { name, selector: '#q', text: 'tea' });
  assert.match((await server.ok('session_press', { name, key: 'Enter' })).all, /sent tea/);
  await server.ok('session_click_selector', { name, selector: '#ask' });
  const answered = await server.ok('session_dialog', { name, action: 'accept', prompt_text: 'Bo' });
  assert.deepEqual(answered.json, { ok: true, action: 'accept', type: 'prompt', message: 'Who?' });
  await server.fails('session_dialog', { name, action: 'accept' }, /No dialog/);

  const { snapshot } = (await server.ok('session_snapshot', { name })).json;
  assert.match(snapshot, /"Bo"/);
  await server.ok('browser_click', { ref: refOf(snapshot, '"More"') });
  const { tabs, active } = (await server.ok('session_tabs', { name })).json;
  assert.deepEqual([tabs.map(({ index }) => index), active], [[0, 1], 0]);
  await server.ok('session_switch_tab', { name, index: 1 });
  assert.equal((await server.ok('session_tabs', { name })).json.active, 1);

  const thrown = (await server.ok('session_eval', { name, expr: 'null.x' })).json;
  assert.deepEqual([thrown.ok, thrown.error_type, /null/.test(thrown.error)], [false, 'TypeError', true]);
  assert.deepEqual((await server.ok('session_eval', { name, expr: 'undefined' })).json, { ok: true, result: null });
  await server.fails('browser_navigate', { url }, /say which is meant/);
});

test('a long snapshot stays valid JSON, and pages to its end', async () => {
  const rows = Array.from({ length: 2000 }, (_, index) => `<button>"Row" ${index}</button>`);
  await server.ok('session_goto', { name: 'ana', url: site.page(rows.join('<br>')) });
  let read = '';
  for (let offset = 0; offset !== undefined; ) {
    const { json, notices } = await server.ok('session_snapshot', { name: 'ana', offset, max_chars: 20_000 });
    read += json.snapshot;
    offset = /offset\D{1,3}(\d+)/.exec(notices)?.[1];
  }
  assert.match(read, /Row\\" 1999/);
});

test('a login survives stop, delete and restore, and another server cannot stop or delete it meanwhile', async () => {
  const name = 'ana';
  await server.ok('session_goto', { name, url: site.url('/login?user=ana') });
  await server.evaluate(name, `localStorage.token = 'kept'`);
  await using other = await startProfileServer(site, { home: server.home });
  assert.equal((await other.ok('profiles_list')).json[0].status, 'running');
  for (const tool of ['profile_stop', 'profile_delete'])
    await other.fails(tool, { name }, new RegExp(`process ${server.pid}`));
  await server.fails('profile_delete', { name }, /is running/);
  await server.ok('profile_stop', { name });

  await other.ok('profile_delete', { name });
  await other.launch(name);
  assert.equal(await other.userOf(name), 'nobody');
  await other.ok('profile_stop', { name });
  await other.ok('profile_delete', { name });
  await other.ok('profile_restore', { name, id: (await other.ok('trash_list')).json[1].id });
  await other.ok('profile_start', { name });
  assert.deepEqual([await other.userOf(name), await other.evaluate(name, 'localStorage.token')], ['ana', 'kept']);
});

test('ten profiles run side by side, and nothing crosses between them', async () => {
  const zones = ['Europe/Berlin', 'Asia/Tokyo', 'America/Lima', 'Africa/Cairo', 'Australia/Perth'];
  const accounts = Array.from({ length: 10 }, (_, index) => ({ name: `user${index}`, timezone: zones[index % 5] }));
  // Two at a time, so that a small machine starts each within a call's time.
  for (let at = 0; at < 10; at += 2)
    await Promise.all(accounts.slice(at, at + 2).map(({ name, timezone }) => server.launch(name, { timezone })));
  const each = (work) => Promise.all(accounts.map(work));
  await each(async ({ name }) => {
    await server.ok('session_goto', { name, url: site.url(`/login?user=${name}`) });
    await server.evaluate(name, `localStorage['${name}'] = 1`);
  });
  await each(async ({ name, timezone }) => {
    assert.equal(await server.userOf(name), name);
    const seen = await server.evaluate(
      name,
      '[Object.keys(localStorage), Intl.DateTimeFormat().resolvedOptions().timeZone]',
    );
    assert.deepEqual(seen, [[name], timezone]);
    const cookies = (await server.ok('browser_cookies_get', { profile: name, reveal: true })).json;
    assert.deepEqual(
      cookies.map(({ value }) => value),
      [name],
    );
  });
  await each(({ name }) => server.ok('profile_stop', { name }));
});

test('the person is asked about a write in plain words, without the password', async () => {
  const asked = [];
  const elicit = ({ message }) => {
    asked.push(message);
    return { action: 'decline' };
  };
  await using asking = await startProfileServer(site, { args: ['--confirm', 'ask'], elicit });
  await asking.fails('profile_create', { name: 'shop', proxy: `127.0.0.1:${site.port}:ana:s3cret` }, /./);
  assert.match(asked[0], /create the profile "shop", with the proxy http:\/\/127\.0\.0\.1:\d+/);
  assert.doesNotMatch(asked[0], /s3cret/);
  assert.deepEqual((await asking.ok('profiles_list')).json, []);
});
