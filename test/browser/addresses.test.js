// Every name here is served on loopback: *.localhost directly, and the "public" *.test through the site as a proxy.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { after, before, test } from 'node:test';
import { startServer, until } from '../harness/client.js';
import { startSite } from '../harness/site.js';
import { redirect } from './rig.js';

let server;
let site;
let inner;
const start = (...args) => startServer({ args: ['--tools', 'browser', ...args], env: { http_proxy: site.url() } });
before(async () => {
  site = await startSite();
  inner = await startSite({ '/': 'Inner page' });
  server = await start('--block-host', 'blocked.localhost');
});
after(() => Promise.all([server.close(), site.close(), inner.close()]));

/** The ways in which a page can send the browser to `url` when its "Go" is clicked. */
function ways(url) {
  site.routes['/hop'] = redirect(url);
  const onClick = (code) => `<button onclick="${code}">Go</button>`;
  return {
    link: `<a href="${url}" rel="noreferrer">Go</a>`,
    redirect: '<a href="/hop" rel="noreferrer">Go</a>',
    form: `<form method="post" action="${url}"><button>Go</button></form>`,
    script: onClick(`location = '${url}'`),
    frame: `<iframe name="inside"></iframe><a href="${url}" target="inside" rel="noreferrer">Go</a>`,
    'frame of another site': `<iframe src="${site.page(`<a href="${url}" rel="noreferrer">Go</a>`).replace(/\/\/[^/]+/, '//other.test')}"></iframe>`,
    'new tab': `<a href="${url}" target="_blank" rel="noreferrer">Go</a>`,
    'feigned Control-click': `<a id="away" href="${url}" rel="noreferrer"></a>${onClick(`away.dispatchEvent(new MouseEvent('click', { ctrlKey: true }))`)}`,
    'feigned Shift-click and redirect': `<a id="away" href="/hop" rel="noreferrer"></a>${onClick(`away.dispatchEvent(new MouseEvent('click', { shiftKey: true }))`)}`,
    'pop-up': onClick(`window.open('${url}')`),
    'blank pop-up': `<meta name="referrer" content="no-referrer">${onClick(`window.open().location = '${url}'`)}`,
    'user@host': `<a href="${url.replace('//', '//public.test@')}">Go</a>`,
    download: `<a href="${url}" download>Go</a>`,
  };
}

async function refusedEveryWay(host, url, pattern) {
  for (const [way, html] of Object.entries(ways(url))) {
    const page = site.page(html).replace(/\/\/[^/]+/, `//${host}`);
    await server.ok('browser_navigate', { url: page });
    const { all } = await server.call('browser_click', { text: 'Go', confirm: true });
    assert.match(all, pattern, `${way}: ${all}`);
    assert.deepEqual(inner.requests, [], way);
  }
}

test("local files and the browser's own pages are refused before a tab is opened", async () => {
  for (const url of ['file:///no/such/file', 'chrome://version', 'javascript:1', `view-source:${site.url()}`]) {
    await server.fails('browser_navigate', { url }, /addresses are refused/);
    await server.fails('browser_new_tab', { url }, /addresses are refused/);
  }
  assert.equal((await server.ok('browser_list_tabs')).json.length, 1);
});

test('a blocked host is refused as an argument, after a redirect, and by every way from a page', async () => {
  const url = inner.url('/', 'blocked.localhost');
  await server.fails('browser_navigate', { url }, /--block-host/);
  await refusedEveryWay(`127.0.0.1:${site.port}`, url, /--block-host/);
  await server.fails('browser_navigate', { url: site.url('/hop') }, /--block-host/);
  assert.deepEqual(inner.requests, []);
});

const onPublicSite = (html) => site.page(html).replace(/\/\/[^/]+/, '//public.test');

for (const blanks of [false, true]) {
  test(`a public pop-up cannot send its opener to loopback from ${blanks ? 'a blank' : 'a loopback'} page`, async () => {
    const popup = onPublicSite(
      `<meta name="referrer" content="no-referrer"><button onclick="opener.location = '${inner.url()}'">Go</button>`,
    );
    const opener = `<button onclick="window.open('${popup}'); if (${blanks}) location = 'about:blank'">Open</button>`;
    await server.ok('browser_new_tab', { url: blanks ? onPublicSite(opener) : site.page(opener) });
    const [, target_id] = /target_id (\w+)/.exec((await server.ok('browser_click', { text: 'Open' })).all);
    for (const _twice of [1, 2]) {
      await server.ok('browser_click', { text: 'Go', target_id });
      await until(async () => /public page may not/.test((await server.ok('browser_snapshot')).all));
    }
    assert.deepEqual(inner.requests, []);
  });
}

test('a loopback page that a public one has had fetched ahead is not shown', async () => {
  await using ahead = await startSite({ '/': 'Inner page' });
  await using own = await start();
  const rules = JSON.stringify({ prefetch: [{ urls: [ahead.url()] }] });
  const url = onPublicSite(`<script type="speculationrules">${rules}</script><a href="${ahead.url()}">Go</a>`);
  await own.ok('browser_navigate', { url });
  await until(() => ahead.requests.length > 0);
  const { all } = await own.ok('browser_click', { text: 'Go' });
  assert.match(all, /public page may not/);
  assert.doesNotMatch(all + (await own.ok('browser_snapshot')).all, /Inner page/);
});

test('a public page can send the tab only to a loopback origin that the agent has opened', async () => {
  await refusedEveryWay('public.test', inner.url(), /public page may not/);
  await server.fails('browser_navigate', { url: 'http://public.test/hop' }, /public page may not/);
  await server.ok('browser_navigate', { url: inner.url() });
  assert.match((await server.ok('browser_navigate', { url: 'http://public.test/hop' })).text, /Inner page/);
});

test('a loopback page may link to another', async () => {
  await server.ok('browser_navigate', { url: site.page(`<a href="${inner.url('/', 'second.localhost')}">Go</a>`) });
  assert.match((await server.ok('browser_click', { text: 'Go' })).all, /Inner page/);
});

test('with --only-host nothing else loads: no picture, fetch, beacon or socket, from a page or its workers', async (t) => {
  let received = '';
  const other = createServer((socket) =>
    socket
      .on('error', () => {})
      .once('data', (data) => {
        received += data;
        socket.destroy();
      }),
  );
  t.after(() => other.close());
  await once(other.listen(0, '127.0.0.1'), 'listening');
  const host = `other.localhost:${other.address().port}`;
  const tries = `Promise.allSettled([fetch('http://${host}/fetch', { mode: 'no-cors' }),
    new Promise((done) => { new WebSocket('ws://${host}/socket').onclose = done })])`;
  site.routes['/worker.js'] = `${tries}.then(() => new BroadcastChannel('done').postMessage(1))`;
  await using only = await startServer({ args: ['--tools', 'browser', '--only-host', '127.0.0.1'] });
  await only.ok('browser_navigate', { url: site.page(`<img src="http://${host}/picture">`) });
  const script = `async () => {
    navigator.sendBeacon('http://${host}/beacon');
    const channel = new BroadcastChannel('done');
    const starts = [(url) => new Worker(url), (url) => new SharedWorker(url), (url) => navigator.serviceWorker.register(url)];
    for (const start of starts) await new Promise((done) => { channel.onmessage = done; start('/worker.js') });
    await ${tries};
  }`;
  await only.ok('browser_evaluate', { script });
  assert.equal(received, '');
});
