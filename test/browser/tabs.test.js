import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { refOf, startServer, until } from '../harness/client.js';
import { startSite } from '../harness/site.js';
import { redirect } from './rig.js';

let server;
let site;
before(async () => {
  site = await startSite({
    '/one': '<title>One</title>one',
    '/two': '<title>Two</title>two',
    '/moved': redirect('/two'),
  });
  server = await startServer({ args: ['--tools', 'browser'] });
});
after(() => Promise.all([server.close(), site.close()]));

const tabs = async () => (await server.ok('browser_list_tabs')).json;
const selected = async () => (await tabs()).find((tab) => tab.selected);
const evaluate = async (script, more) => (await server.ok('browser_evaluate', { script, ...more })).json;

async function newTab(url) {
  const { text } = await server.ok('browser_new_tab', { url });
  const { target_id } = await selected();
  assert.ok(text.includes(target_id));
  return target_id;
}

test('the first navigation uses the start-up tab, and a bare host gets a scheme', async () => {
  const { text } = await server.ok('browser_navigate', { url: ` localhost:${site.port}/moved ` });
  assert.match(text, /200/);
  const [{ target_id, ...tab }, ...others] = await tabs();
  assert.deepEqual(tab, { index: 0, url: site.url('/two', 'localhost'), title: 'Two', selected: true });
  assert.deepEqual(others, []);
});

test('an error status is an answer, and a failure to load is an error with its cause', async () => {
  site.routes['/empty-error'] = (_request, response) => response.writeHead(503).end();
  assert.match((await server.ok('browser_navigate', { url: site.url('/missing') })).text, /404/);
  assert.match((await server.ok('browser_navigate', { url: site.url('/empty-error') })).text, /503/);
  await server.fails('browser_navigate', { url: `https://127.0.0.1:${site.port}/` }, /does not speak HTTPS/);
  const gone = await startSite();
  await gone.close();
  await server.fails('browser_navigate', { url: gone.url() }, /connection was refused/);
  await server.ok('browser_navigate', { url: site.page(`<a href="${gone.url()}">Go</a>`) });
  assert.match((await server.ok('browser_click', { text: 'Go' })).notices, /connection was refused/);
  await server.fails('browser_navigate', { url: 'two words' }, /expected an address/);
  assert.match((await server.ok('browser_navigate', { url: site.url('/one') })).text, /"one"/);
});

test('back and forward move through documents and fragments, and say where the history ends', async () => {
  await newTab(site.url('/one'));
  await server.ok('browser_navigate', { url: site.url('/two') });
  await server.ok('browser_navigate', { url: site.url('/two#part') });
  await server.fails('browser_forward', {}, /no page to go forward to/);
  await server.ok('browser_back');
  assert.equal(await evaluate('location.href'), site.url('/two'));
  assert.match((await server.ok('browser_back')).all, /"one"/);
  assert.match((await server.ok('browser_forward')).all, /"two"/);
});

test('a navigation to a server that never answers can be cancelled, and the tab goes on', async () => {
  site.routes['/never'] = () => {};
  const cancel = new AbortController();
  const waiting = server.call(
    'browser_navigate',
    { url: site.url('/never'), confirm: true },
    { signal: cancel.signal },
  );
  await until(() => site.requests.includes('/never'));
  cancel.abort();
  await assert.rejects(waiting);
  assert.equal(await evaluate('document.title'), 'Two');
});

test('while a link awaits a server that never answers, page tools say so, and navigating ends it', async () => {
  site.routes['/silent'] = () => {};
  await newTab(site.page('<a href="/silent">Go</a>'));
  assert.match((await server.ok('browser_click', { text: 'Go' })).all, /still loading/);
  await server.fails('browser_snapshot', {}, /still waiting for an answer from ".*\/silent"/);
  assert.match((await server.ok('browser_navigate', { url: site.url('/two') })).text, /title "Two"/);
});

test('a frame that hangs is marked, and is read again once it answers', async () => {
  let release;
  site.routes['/hold'] = (_request, response) => {
    release = () => response.end();
  };
  const hang = `const request = new XMLHttpRequest(); request.open('GET', '/hold', false); request.send()`;
  const frame = site.page(`<script>${hang}</script>Awake`).replace('127.0.0.1', 'localhost');
  await newTab(site.page(`<button onclick="this.append('!')">Go</button><iframe src="${frame}"></iframe>`));
  await until(() => release);
  assert.match((await server.ok('browser_snapshot')).text, /\[iframe\] "" unreadable/);
  assert.match((await server.ok('browser_click', { text: 'Go' })).text, /"Go!"/);
  release();
  await until(async () => /Awake/.test((await server.ok('browser_snapshot')).text));
});

test('a ref or a target_id finds its tab, whichever is selected', async () => {
  const first = await newTab(site.page('<button onclick="document.title = `pressed`">Go</button>'));
  const ref = refOf((await server.ok('browser_snapshot')).text, 'Go');
  const second = await newTab(site.url('/two'));
  await server.fails('browser_click', { ref, target_id: second }, /two tabs/);
  await server.ok('browser_click', { ref });
  assert.equal(await evaluate('document.title', { target_id: first }), 'pressed');
  assert.equal((await selected()).target_id, second);
  const { index } = (await tabs()).find(({ target_id }) => target_id === first);
  assert.equal((await server.ok('browser_switch_tab', { index })).json.target_id, first);
  await server.fails('browser_switch_tab', { index: 99 }, /no tab with the index 99/);
  await server.fails('browser_snapshot', { target_id: 'ABC' }, /no tab with the target_id/);
  await server.ok('browser_close', { target_id: first });
  await server.fails('browser_click', { ref }, /stale/);
});

test('a background tab draws, has the focus, and can be pictured', async () => {
  await newTab(site.url('/one'));
  // Left alone, Chrome would draw one frame a second, which outlasts the call.
  const frames =
    'async () => { for (let i = 0; i < 60; i++) await new Promise(requestAnimationFrame); return document.hasFocus() }';
  assert.equal(await evaluate(frames), true);
  for (let shots = 0; shots < 2; shots++) assert.ok((await server.ok('browser_screenshot')).image);
});

test('a pop-up is named in the answer, and the selection stays', async () => {
  const opener = await newTab(
    site.page(
      '<a href="/one" target="_blank">Link</a><button onclick="window.open(`/two`)">Script</button><a href="/two">Plain</a>',
    ),
  );
  for (const [text, path, how] of [
    ['Link', '/one'],
    ['Script', '/two'],
    ['Plain', '/two', { button: 'middle' }],
    ['Link', '/one', { modifiers: ['Control'] }],
  ]) {
    const { all } = await server.ok('browser_click', { text, ...how });
    const [, url, target_id] = /A new tab opened: "(.*)", target_id (\w+)/.exec(all) ?? assert.fail(all);
    assert.equal(url, site.url(path));
    assert.equal((await selected()).target_id, opener);
    await server.ok('browser_wait_for', { text: path.slice(1), target_id });
  }
});

test('a link for another program is named', async () => {
  await newTab(site.page('<a href="no-such-program:42">Call</a>'));
  assert.match((await server.ok('browser_click', { text: 'Call' })).notices, /"no-such-program:42".*another program/);
});

test('when the selected tab closes itself, page tools say so and no write lands in another', async () => {
  site.routes['/closing'] = '<button onclick="window.close()">Done</button>';
  const opener = await newTab(site.page('<button onclick="window.open(`/closing`)">Open</button>'));
  const [, target_id] = /target_id (\w+)/.exec((await server.ok('browser_click', { text: 'Open' })).all);
  await server.ok('browser_switch_tab', { target_id });
  await server.ok('browser_wait_for', { text: 'Done' });
  await server.ok('browser_click', { text: 'Done' });
  await until(async () => !(await selected()));
  const before = await tabs();
  await server.fails('browser_press', { key: 'Enter' }, /selected tab has closed/);
  await server.ok('browser_navigate', { url: site.url('/one') });
  assert.deepEqual((await tabs()).slice(0, -1), before);
  assert.notEqual((await selected()).target_id, opener);
});

test('a tab in an endless loop stops neither listing, nor other tabs, nor its closing', async () => {
  const healthy = await newTab(site.url('/one'));
  const spinning = await newTab(site.url('/two', 'localhost'));
  const stuck = server.call('browser_evaluate', {
    script: 'navigator.sendBeacon("/spinning"); for (;;);',
    confirm: true,
  });
  await until(() => site.requests.includes('/spinning'));
  assert.equal((await selected()).target_id, spinning);
  assert.equal(await evaluate('document.title', { target_id: healthy }), 'One');
  await server.ok('browser_close', { target_id: spinning });
  assert.match((await stuck).text, /tab has closed/);
});

test('a page in an endless loop can be left for another of its site', async () => {
  await newTab(site.url('/two', 'localhost'));
  await evaluate('void setTimeout(() => { navigator.sendBeacon("/looping"); for (;;); }, 500)');
  await until(() => site.requests.includes('/looping'));
  assert.match((await server.ok('browser_navigate', { url: site.url('/one', 'localhost') })).text, /"one"/);
});

test('calls for two tabs run side by side, and those for one tab in order', async () => {
  const held = [];
  site.routes['/meet'] = (_request, response) => {
    if (held.push(response) === 2) for (const each of held) each.end();
  };
  const ids = [await newTab(site.url('/one')), await newTab(site.url('/two'))];
  const steps = (target_id) => [
    evaluate('fetch("/meet?" + document.title).then(() => { window.order = [] })', { target_id }),
    ...[1, 2, 3, 4].map((n) => evaluate(`order.push(${n}), order.join("")`, { target_id })),
  ];
  const results = await Promise.all(ids.flatMap(steps));
  assert.deepEqual([results[4], results[9]], ['1234', '1234']);
});

test('calls sent together follow the selection that the earlier ones make', async () => {
  const [, , title] = await Promise.all([
    server.ok('browser_close'),
    server.ok('browser_new_tab', { url: site.url('/two') }),
    evaluate('document.title'),
  ]);
  assert.equal(title, 'Two');
});

test('closing the last tab leaves a browser that can go on', async () => {
  for (const { target_id } of await tabs()) await server.ok('browser_close', { target_id });
  assert.match((await server.ok('browser_navigate', { url: site.url('/one') })).text, /"one"/);
});
