import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { startServer, until } from '../harness/client.js';
import { startSite } from '../harness/site.js';
import { redirect } from './rig.js';

let server;
let site;
before(async () => {
  site = await startSite();
  server = await startServer({ args: ['--tools', 'browser,devtools'] });
});
after(() => Promise.all([server.close(), site.close()]));

const open = (html) => server.ok('browser_new_tab', { url: site.page(html) });
const evaluate = async (script) => (await server.ok('browser_evaluate', { script })).json;
const text = async (tool, args) => (await server.ok(tool, args)).text;

test('the console holds messages and errors of pages, frames and workers, by level and since a number', async () => {
  site.routes['/frame'] = '<script>console.warn("from a frame")</script>';
  site.routes['/worker.js'] = 'console.log("from a worker")';
  await open(`<script>console.log('%cTotal %d', 'color: red', 3, { a: 'b' }, [1, 2], null); new Worker('/worker.js')</script>
    <script>missing()</script><iframe src="${site.url('/frame', 'localhost')}"></iframe>`);
  await until(async () => (await text('browser_console')).match(/from a/g)?.length === 2);
  assert.match(await text('browser_console'), /^1 info "Total 3 \{a: \\"b\\"\} \[1, 2\] null"$/m);
  const errors = await text('browser_console', { level: 'error' });
  assert.match(errors, /error "Uncaught ReferenceError: missing is not defined/);
  assert.doesNotMatch(errors, /from a frame/);
  assert.doesNotMatch(await text('browser_console', { since: 1 }), /Total/);
});

test('a request shows its headers and bodies, with credentials masked', async () => {
  site.routes['/old'] = redirect('/new');
  site.routes['/api'] = (_request, response) =>
    response
      .writeHead(201, { 'content-type': 'application/json', 'set-cookie': 'id=hush1' })
      .end('{"name":"Ana","access_token":"hush2"}');
  await open('<script>document.cookie = "id=hush3"</script>');
  await evaluate(`fetch('/old').then(() => fetch('/api?page=2&api_key=hush4', {
    method: 'POST', headers: { authorization: 'Bearer hush5' }, body: 'user=ana&password=hush6' })).then((r) => r.text())`);
  assert.match(await text('browser_network'), /\/old" fetch 302.*\n(.*\n)?.*\/new" fetch 404/);
  const [line, ...others] = (await text('browser_network', { filter: 'post' })).split('\n');
  assert.deepEqual(others, []);
  const detail = await text('browser_network', { id: Number.parseInt(line, 10) });
  assert.match(detail, /page=2.* 201[\s\S]*authorization: "\*\*\*"[\s\S]*user=ana[\s\S]*Response body: .*Ana/);
  assert.doesNotMatch(line + detail, /hush/);
  await server.fails('browser_network', { id: 99_999 }, /no request 99999/);
});

test('a page that logs and fetches without end fills only bounded buffers', async () => {
  await open('Busy');
  await evaluate(`(async () => {
    for (let i = 0; i < 3000; i++) console.log(i, 'x'.repeat(i < 2990 ? 10 : 100_000));
    await Promise.all(Array.from({ length: 1100 }, () => fetch(URL.createObjectURL(new Blob(['x'])))));
  })()`);
  const lines = async (tool) => (await text(tool, { max_chars: 1_000_000 })).split('\n');
  const messages = await lines('browser_console');
  assert.equal(messages.length, 1000);
  assert.ok(messages.every((message) => message.length < 4100));
  assert.equal((await lines('browser_network')).length, 1000);
});

test("the browser's records of a page's requests are dropped once there are many, and the reports go on", async () => {
  site.routes['/early'] = 'Early';
  site.routes['/late'] = 'Late';
  const bodyOf = async (filter) =>
    text('browser_network', { id: Number.parseInt(await text('browser_network', { filter }), 10) });
  await open('Busy');
  await evaluate(`fetch('/early').then((reply) => reply.text())`);
  assert.match(await bodyOf('/early'), /body: "Early"/);
  // They begin once the call is over. They are recorded as any other, but are quick, and stay out of the list.
  await evaluate(`void setTimeout(async () => {
    for (let i = 0; i < 10_100; i++) await fetch('data:,' + i);
    fetch('/done');
  }, 2000)`);
  await until(() => site.requests.includes('/done'), 'the requests', 120_000);
  assert.match(await bodyOf('/early'), /no longer kept/);
  await evaluate(`fetch('/late').then((reply) => reply.text())`);
  assert.match(await bodyOf('/late'), /body: "Late"/);
});

test('a PDF is written once, and only inside the allowed folders', async () => {
  await open('<h1>Invoice</h1><button onclick="print()">Print</button>');
  assert.match((await server.ok('browser_click', { text: 'Print' })).notices, /asked to be printed.*browser_pdf/);
  await server.ok('browser_pdf', { path: 'invoice.pdf' });
  assert.match(readFileSync(join(server.home, 'output/invoice.pdf'), 'latin1'), /^%PDF-[\s\S]*%%EOF/);
  await server.fails('browser_pdf', { path: 'invoice.pdf' }, /overwrite/);
  await server.fails('browser_pdf', { path: join(server.home, 'invoice.pdf') }, /no tool can reach it/);
});

test('emulation lasts through navigations until it is undone', async () => {
  const seen = () => evaluate('[innerWidth, matchMedia("(prefers-color-scheme: dark)").matches, navigator.onLine]');
  await open('Plain');
  const plain = await seen();
  await server.ok('browser_emulate', { viewport: { width: 400, height: 700 }, color_scheme: 'dark' });
  await server.ok('browser_navigate', { url: site.url('/frame', 'localhost') });
  await server.ok('browser_emulate', { offline: true });
  assert.deepEqual(await seen(), [400, true, false]);
  await server.fails('browser_navigate', { url: site.url('/frame') }, /offline/);
  await server.ok('browser_emulate', { viewport: { width: 0, height: 0 }, color_scheme: 'default', offline: false });
  await server.ok('browser_navigate', { url: site.url('/frame') });
  assert.deepEqual(await seen(), plain);
});
