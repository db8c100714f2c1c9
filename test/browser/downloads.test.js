import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { globSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { after, before, test } from 'node:test';
import { startServer, until } from '../harness/client.js';
import { startSite } from '../harness/site.js';

let server;
let site;
before(async () => {
  site = await startSite();
  server = await startServer({ args: ['--tools', 'browser'] });
});
after(() => Promise.all([server.close(), site.close()]));

const list = async () => (await server.ok('browser_list_downloads')).json;
const found = (name, state) =>
  until(async () => (await list()).find((each) => each.name === name && each.state === state));
const attachment = (name, more) => ({
  'content-disposition': `attachment; filename*=UTF-8''${encodeURIComponent(name)}`,
  ...more,
});

test('the same attachment twice gives two whole, private files', async () => {
  assert.deepEqual(await list(), []);
  const data = randomBytes(300_000);
  site.routes['/report'] = (_request, response) => response.writeHead(200, attachment('résumé.tar.gz')).end(data);
  await server.ok('browser_navigate', { url: site.page('<a href="/report">Get</a>') });
  assert.match((await server.ok('browser_click', { text: 'Get' })).all, /Download.*résumé/);
  await found('résumé.tar.gz', 'completed');
  assert.match((await server.ok('browser_navigate', { url: site.url('/report') })).all, /Download.*résumé/);
  for (const name of ['résumé.tar.gz', 'résumé (1).tar.gz']) {
    const { path, size, modified } = await found(name, 'completed');
    assert.deepEqual([readFileSync(path), size, statSync(path).mode & 0o777], [data, data.length, 0o600]);
    assert.ok(Date.parse(modified) > 0);
  }
});

test('a file that a script makes, or a new tab fetches, stays in the downloads folder whatever its name', async () => {
  site.routes['/named'] = (_request, response) => response.writeHead(200, attachment('../../out.txt')).end('x');
  const html = '<a href="data:text/csv,a,b" download="rows.csv">Export</a> <a href="/named" target="_blank">Fetch</a>';
  await server.ok('browser_navigate', { url: site.page(html) });
  await server.ok('browser_click', { text: 'Export' });
  assert.equal(readFileSync((await found('rows.csv', 'completed')).path, 'utf8'), 'a,b');
  await server.ok('browser_click', { text: 'Fetch' });
  const { path } = await until(async () => (await list()).find(({ name, path }) => path && name.endsWith('out.txt')));
  assert.equal(dirname(path), join(server.home, 'downloads'));
});

test('a download under way has no path yet, and one that is cut short is never listed as whole', async () => {
  let sending;
  site.routes['/big'] = (_request, response) => {
    if (sending) return response.writeHead(404).end();
    sending = response.writeHead(200, attachment('big.bin', { 'content-length': 1_000_000 }));
    sending.write(Buffer.alloc(50_000));
  };
  await server.ok('browser_navigate', { url: site.url('/big') });
  assert.equal((await found('big.bin', 'in_progress')).path, null);
  sending.destroy();
  assert.equal((await found('big.bin', 'failed')).path, null);
});

test('closing the browser during a download is refused, and one that is cut is listed as failed from then on', async () => {
  site.routes['/slow'] = (_request, response) =>
    response.writeHead(200, attachment('slow.bin', { 'content-length': 1_000_000 })).write(Buffer.alloc(50_000));
  await server.ok('browser_navigate', { url: site.url('/slow') });
  await found('slow.bin', 'in_progress');
  await server.fails('browser_close', {}, /"slow.bin" is still downloading.*discard:true/s);
  await server.ok('browser_close', { discard: true });
  await using next = await startServer({ home: server.home });
  for (const each of [server, next]) {
    const [{ name, state, path }] = (await each.ok('browser_list_downloads')).json;
    assert.deepEqual([name, state, path], ['slow.bin', 'failed', null]);
  }
  assert.deepEqual(globSync('**/*.crdownload', { cwd: join(server.home, 'downloads/.incoming') }), []);
});

test("no download or saved file takes the name of the profiles' folders", async () => {
  site.routes['/profiles'] = (_request, response) =>
    response.writeHead(200, attachment('profiles', { 'content-type': 'application/octet-stream' })).end('mine');
  await using own = await startServer({ args: ['--tools', 'browser,profiles', '--headless'] });
  const downloads = join(own.home, 'downloads');
  await own.ok('browser_navigate', { url: site.url('/profiles') });
  const { path } = await until(async () => (await own.ok('browser_list_downloads')).json.find((each) => each.path));
  assert.equal(path, join(downloads, 'profiles (1)'));
  await own.fails('browser_screenshot', { path: join(own.home, 'output') }, /not a regular file/);
  await own.ok('browser_screenshot', { path: join(downloads, 'profiles') });
  await own.ok('profile_create', { name: 'work' });
  await own.ok('profile_start', { name: 'work' });
  assert.equal(readFileSync(path, 'utf8'), 'mine');
  assert.match(readFileSync(join(downloads, 'profiles (2)'), 'latin1'), /^.PNG/);
});
