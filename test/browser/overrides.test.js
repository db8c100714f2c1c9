import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import fc from 'fast-check';
import { matchesPattern } from '../../src/browser/devtools/url-pattern.ts';
import { scratch, startServer, until } from '../harness/client.js';
import { startSite } from '../harness/site.js';
import { redirect } from './rig.js';

let server;
let site;
let other;
/** The headers of the latest request for each path. */
const seen = {};

before(async () => {
  const echo = (request, response) => {
    seen[request.url] = request.headers;
    response.writeHead(200, { 'access-control-allow-origin': '*', 'content-type': 'text/html' }).end('real');
  };
  [site, other] = await Promise.all([0, 1].map(() => startSite({ '/echo': echo })));
  const secrets = join(scratch(), 'secrets');
  writeFileSync(secrets, 'TOKEN=t0ken-of-ours\nTOKEN_HOSTS=localhost\n');
  server = await startServer({ args: ['--tools', 'browser,devtools', '--secrets', secrets] });
});
after(() => Promise.all([server.close(), site.close(), other.close()]));

const open = (html) => server.ok('browser_new_tab', { url: site.page(html) });
const evaluate = async (script) => (await server.ok('browser_evaluate', { script })).json;
const fetched = (url, options = {}) =>
  evaluate(`fetch(${JSON.stringify(url)}, ${JSON.stringify(options)})
    .then(async (reply) => [reply.status, await reply.text()], () => 'failed')`);

test('a route answers or fails the matching requests of its own tab, until it is removed', async () => {
  await open('Other tab');
  const { target_id } = (await server.ok('browser_list_tabs')).json.at(-1);
  await open('Routed');
  await server.ok('browser_route', { pattern: '**/echo', status: 418, body: '{"tea":"é"}', headers: { 'X-Mock': 1 } });
  assert.deepEqual(await fetched('/echo?page=2'), [418, '{"tea":"é"}']);
  const script = `fetch('/echo').then(({ headers }) => [headers.get('x-mock'), headers.get('content-type')])`;
  assert.deepEqual(await evaluate(script), ['1', 'application/json; charset=utf-8']);
  assert.equal((await fetched(other.url('/echo'), { method: 'PUT', headers: { 'x-a': 'b' } }))[0], 418);
  assert.deepEqual(
    [...site.requests, ...other.requests].filter((path) => path.startsWith('/echo')),
    [],
  );
  assert.deepEqual((await server.ok('browser_evaluate', { target_id, script })).json, [null, 'text/html']);

  const { json } = await server.ok('browser_route', { pattern: '/echo?broken', abort: true });
  assert.deepEqual(json, [
    { pattern: '/echo?broken', abort: true, hits: 0 },
    { pattern: '**/echo', status: 418, hits: 3 },
  ]);
  assert.equal(await fetched('/echo?broken'), 'failed');
  await server.ok('browser_route', { pattern: '**/echo', remove: true });
  assert.deepEqual(await fetched('/echo'), [200, 'real']);
  await server.fails('browser_route', { pattern: '**/echo', remove: true }, /no route/);
  await server.fails('browser_route', { pattern: 'x' }, /status, body/);
  await server.fails('browser_route', { pattern: 'x', abort: true, body: '' }, /or abort/);
  await server.fails('browser_route', { pattern: 'x', headers: { a: 'b\r\nc: d' } }, /line break/);
  assert.deepEqual((await server.ok('browser_route', { remove: true })).json, []);
});

test("a route covers documents, other sites' frames, workers, and what a service worker would answer", async () => {
  site.routes['/sw.js'] = `onfetch = (event) => event.respondWith(new Response('from the service worker'));
    onactivate = () => clients.claim()`;
  await open('<script>navigator.serviceWorker.register("/sw.js", { scope: location.pathname })</script>');
  await until(async () => (await fetched('/data'))[1] === 'from the service worker');
  await server.ok('browser_route', { pattern: '/data', body: 'mocked' });
  assert.deepEqual(await fetched('/data'), [200, 'mocked']);
  site.routes['/worker.js'] = `fetch('/data').then((reply) => reply.text()).then(postMessage)`;
  site.routes['/inner'] =
    `<script>fetch('/data').then(async (reply) => document.write('Frame ' + await reply.text()))</script>`;
  await server.ok('browser_route', { pattern: '/made-up', body: `<script>fetch('/echo?mocked-page')</script>Made up` });
  assert.match((await server.ok('browser_navigate', { url: site.url('/made-up') })).all, /Made up/);
  await until(() => site.requests.includes('/echo?mocked-page'));
  await server.ok('browser_navigate', { url: site.page(`<iframe src="${site.url('/inner', 'localhost')}"></iframe>`) });
  await until(async () => /Frame mocked/.test((await server.ok('browser_snapshot')).text));
  assert.equal(
    await evaluate(`new Promise((done) => { new Worker('/worker.js').onmessage = ({ data }) => done(data) })`),
    'mocked',
  );
});

test('a route opens no address that the rules refuse', async () => {
  await using strict = await startServer({ args: ['--tools', 'browser,devtools', '--block-host', 'localhost'] });
  const blocked = other.url('/blocked', 'localhost');
  await strict.ok('browser_route', { pattern: '/blocked', body: 'Mocked' });
  await strict.fails('browser_navigate', { url: blocked }, /--block-host/);
  await strict.fails('browser_route', { pattern: '/go', status: 302, headers: { Location: blocked } }, /--block-host/);
  await strict.ok('browser_route', { pattern: '/go', status: 302, headers: { Location: '/hop' } });
  site.routes['/hop'] = redirect(blocked);
  await strict.fails('browser_navigate', { url: site.url('/go') }, /--block-host/);
  assert.ok(site.requests.includes('/hop') && !other.requests.includes('/blocked'));
});

test('extra headers go to their own origin alone, through redirects too', async () => {
  site.routes['/away'] = (request, response) =>
    redirect(other.url(`/echo?${request.url.split('?')[1]}`))(request, response);
  site.routes['/within'] = redirect('/echo?within');
  other.routes['/back'] = redirect(site.url('/echo?back'));
  await server.ok('browser_new_tab');
  const headers = [{ name: 'X-Token', value: 'abc' }];
  assert.match((await server.ok('browser_emulate', { headers })).json.origin, /next page/);
  await server.ok('browser_navigate', { url: site.url('/echo?page') });
  for (const url of [
    '/echo?fetch',
    '/within',
    '/away?fetched',
    other.url('/echo?other'),
    site.url('/echo?host', 'localhost'),
  ])
    await fetched(url);
  for (const url of [site.url('/away?opened'), other.url('/back')]) await server.ok('browser_navigate', { url });
  const tokens = (...names) => names.map((name) => seen[`/echo?${name}`]['x-token']);
  assert.deepEqual(tokens('page', 'fetch', 'within', 'back'), Array(4).fill('abc'));
  assert.deepEqual(tokens('fetched', 'other', 'host', 'opened'), Array(4).fill(undefined));
  assert.deepEqual((await server.ok('browser_emulate', { headers: [] })).json, {});
  await fetched('/echo?after');
  assert.deepEqual(tokens('after'), [undefined]);
  await server.fails('browser_emulate', { headers: { Host: 'x' } }, /only the browser/);
});

test("a secret goes into a header for its own host alone, and the page's cookies still go", async () => {
  await open('Plain');
  const headers = { Authorization: 'Bearer {{TOKEN}}' };
  await server.fails('browser_emulate', { headers }, /TOKEN/);
  await server.ok('browser_emulate', { headers, origin: site.url('/', 'localhost') });
  await server.ok('browser_navigate', { url: site.url('/echo', 'localhost') });
  await evaluate('document.cookie = "a=1"');
  await fetched('/echo?secret');
  assert.deepEqual([seen['/echo?secret'].authorization, seen['/echo?secret'].cookie], ['Bearer t0ken-of-ours', 'a=1']);
});

test('a device has its size, scale, touch and user agent, and its pages can be clicked and pictured', async () => {
  const traits = () => evaluate('[screen.width, devicePixelRatio, navigator.maxTouchPoints, navigator.userAgent]');
  await open('Plain');
  const plain = await traits();
  const { json } = await server.ok('browser_emulate', { device: 'iphone-15' });
  assert.deepEqual(json, { device: 'iPhone 15', viewport: { width: 393, height: 852 } });
  // Without the meta tag the page is laid out 980 px wide, and shrunk.
  for (const meta of ['', '<meta name="viewport" content="width=device-width">']) {
    const button = '<button style="float: right; margin-top: 1900px" onclick="this.after(`Pressed`)">Far</button>';
    await server.ok('browser_navigate', { url: site.page(meta + button) });
    assert.match((await server.ok('browser_click', { text: 'Far' })).all, /Pressed/);
    assert.ok((await server.ok('browser_screenshot')).image);
  }
  assert.match((await traits()).join(), /^393,3,5,.*iPhone/);
  assert.deepEqual(await evaluate('[innerWidth, matchMedia("(pointer: coarse)").matches]'), [393, true]);
  await server.ok('browser_emulate', { device: 'phone' });
  await server.ok('browser_navigate', { url: site.url('/echo?phone') });
  assert.match(seen['/echo?phone']['user-agent'], /Android.*Chrome\/\d+.* Mobile/);
  assert.equal(seen['/echo?phone']['sec-ch-ua-mobile'], '?1');
  await server.fails('browser_emulate', { device: 'toaster' }, /one of iPhone SE/);
  await server.ok('browser_emulate', { device: 'default' });
  await server.ok('browser_navigate', { url: site.url('/echo') });
  assert.deepEqual(await traits(), plain);
});

test('a slow network delays requests, and outlasts a spell offline', async () => {
  await open('Plain');
  await server.ok('browser_emulate', { network: 'slow', offline: true });
  assert.equal(await fetched('/echo'), 'failed');
  assert.deepEqual((await server.ok('browser_emulate', { offline: false })).json, { network: 'slow', offline: false });
  const took = await evaluate(
    `(async (start) => { await fetch('/echo?slow'); return performance.now() - start })(performance.now())`,
  );
  assert.ok(took > 500, `${took} ms`);
  assert.deepEqual((await server.ok('browser_emulate', { network: 'default' })).json, { offline: false });
});

test('a pattern with wildcards matches what the same regular expression does', () => {
  const text = (letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 8 });
  const property = fc.property(text('ab*'), text('ab'), (pattern, path) => {
    const expected = new RegExp(`^${pattern.replaceAll('*', '.*')}.*a$`).test(path);
    assert.equal(matchesPattern(`http://h/${pattern}*a`, `http://h/${path}`), expected);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
