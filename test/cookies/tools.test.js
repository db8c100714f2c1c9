import assert from 'node:assert/strict';
import { createCipheriv, pbkdf2Sync } from 'node:crypto';
import { copyFileSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { scratch, startServer } from '../harness/client.js';
import { startSite } from '../harness/site.js';
import { contentsOf, reseal, usedHome } from './own-browser.js';

const SAMPLES = join(import.meta.dirname, '../samples/cookies');

let site;
let server;

before(async () => {
  site = await startSite({
    '/login': (request, response) =>
      response
        .writeHead(200, {
          'set-cookie': `sid=secret-of-${request.headers.host.split(':')[0]}; HttpOnly; SameSite=Strict; Max-Age=9999`,
        })
        .end('in'),
    '/sent': (request, response) => response.end(`sent ${request.headers.cookie}`),
  });
  server = await startServer({ args: ['--tools', 'browser'] });
});
after(() => Promise.all([server.close(), site.close()]));

function fileWith(content) {
  const file = join(scratch(), 'cookies');
  writeFileSync(file, content);
  return file;
}

const jar = async (url, driver = server) => (await driver.ok('browser_cookies_get', { url, reveal: true })).json;

test('values are masked, and revealing them is a write', async () => {
  await server.ok('browser_navigate', { url: site.url('/login') });
  const masked = await server.call('browser_cookies_get');
  assert.deepEqual(
    masked.json.map(({ name, value, httpOnly }) => [name, value, httpOnly]),
    [['sid', '***', true]],
  );
  const { all } = await server.fails('browser_cookies_get', { reveal: true, confirm: false }, /confirm/);
  assert.doesNotMatch(all, /secret-of/);
  assert.equal((await jar())[0].value, 'secret-of-127.0.0.1');
});

test('a cookie that is set reaches the site, and one that is replaced keeps its flags', async () => {
  const { all } = await server.ok('browser_cookies_set', { name: 'sid', value: 'replaced' });
  assert.doesNotMatch(all, /replaced/);
  await server.ok('browser_cookies_set', { name: 'empty', value: '', domain: site.url() });
  await server.ok('browser_cookies_set', { name: 'deep', value: 1, path: '/deep' });
  await server.ok('browser_cookies_set', { name: '__Host-id', value: 'h', domain: 'host.example' });
  await server.ok('browser_cookies_set', { name: 'wide', value: 'w', domain: 'Host.example' });
  assert.match((await server.ok('browser_navigate', { url: site.url('/sent') })).text, /sent sid=replaced; empty="/);
  assert.equal((await jar(site.url())).find(({ name }) => name === 'sid').httpOnly, true);
  const names = async (url) => (await jar(url)).map(({ name }) => name).sort();
  assert.deepEqual(await names(site.url('/deep/er')), ['deep', 'empty', 'sid']);
  assert.deepEqual(await names(site.url('/deeper')), ['empty', 'sid']);
  assert.deepEqual(
    [await names('https://host.example'), await names('http://a.host.example')],
    [['__Host-id', 'wide'], ['wide']],
  );
  for (const value of ['a; Domain=other.example', 'a\r\nb', 'x'.repeat(5000)])
    await server.fails('browser_cookies_set', { name: 'bad', value }, /refused the cookie "bad"/);
});

test('cookies.txt and JSON, saved on Windows, are imported alike and answered with counts', async () => {
  for (const sample of ['cookies.txt', 'cookie-editor.json']) {
    const file = fileWith(`\ufeff${readFileSync(join(SAMPLES, sample), 'utf8').replaceAll('\n', '\r\n')}`);
    const { json, all } = await server.ok('browser_import_cookies', { file });
    assert.deepEqual(json, {
      imported: 3,
      expired: 1,
      invalid: 0,
      other_domains: 0,
      domains: ['blog.example', 'shop.example', 'www.shop.example'],
      source: file,
    });
    assert.doesNotMatch(all, /abc=123|3 items/);
    const [cart, sid] = await jar('https://www.shop.example/account');
    assert.deepEqual(
      [cart.value, cart.domain, cart.secure, cart.expires > Date.now() / 1000],
      ['3 items', '.shop.example', true, true],
    );
    assert.deepEqual(sid, {
      name: 'sid',
      value: 'abc=123',
      domain: 'www.shop.example',
      path: '/account',
      secure: false,
      httpOnly: true,
    });
    assert.equal((await jar('blog.example'))[0].value, 'Zürich');
  }
});

test('domain picks from a file, and a bad entry costs only itself and is named', async () => {
  const file = join(scratch(), 'cookies.txt');
  copyFileSync(join(SAMPLES, 'cookies.txt'), file);
  const { imported, other_domains } = (
    await server.ok('browser_import_cookies', { file, domain: 'https://www.shop.example/' })
  ).json;
  assert.deepEqual([imported, other_domains], [2, 2]);
  await server.fails(
    'browser_import_cookies',
    { file, domain: 'op.example' },
    /no cookies for op\.example, only for blog/,
  );

  const line = (name, value, expiry = 0) => `mixed.example\tFALSE\t/\tFALSE\t${expiry}\t${name}\t${value}`;
  const lines = [
    line('good', 1),
    'private words',
    line('when', 1, 'soon'),
    line('__Host-insecure', 'private'),
    line('also', 2),
  ];
  const { json, notices } = await server.ok('browser_import_cookies', { file: fileWith(lines.join('\n')) });
  assert.deepEqual([json.imported, json.invalid], [2, 3]);
  assert.match(notices, /line 2: expected 7 fields.*line 3: its expiry.*refused "__Host-insecure"/);
  assert.doesNotMatch(notices, /private/);
});

test('a file that is no export, too large or out of bounds is refused with the cause', async () => {
  const refused = (file, cause) => server.fails('browser_import_cookies', { file }, cause);
  await refused(fileWith(''), /holds none/);
  await refused(fileWith(Buffer.from('\ufeff[]', 'utf16le')), /UTF-8/);
  assert.doesNotMatch((await refused(fileWith('[{"value": private}]'), /not valid JSON/)).all, /private/);
  const large = fileWith('');
  truncateSync(large, 21e6);
  await refused(large, /over 20 MB/);
  await refused(join(server.home, 'default-profile/Default/Cookies'), /no tool can reach it/);
  await server.fails('browser_import_cookies', {}, /Give file, or domain/);
});

test('cookies that are sealed with a key from the keyring are opened with it, or the answer says why not', async () => {
  const HOME = await usedHome([site.url('/login', 'localhost')]);
  const cipher = createCipheriv(
    'aes-128-cbc',
    pbkdf2Sync('from the keyring', 'saltysalt', 1, 16, 'sha1'),
    Buffer.alloc(16, ' '),
  );
  reseal(HOME, Buffer.concat([Buffer.from('v11'), cipher.update('opened'), cipher.final()]));
  const tools = scratch();
  const keyring = (body) => writeFileSync(join(tools, 'secret-tool'), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  const env = { HOME, PATH: `${tools}:${process.env.PATH}` };
  await using allowed = await startServer({ args: ['--allow-cookie-import', 'localhost'], env });
  keyring('exit 1');
  await allowed.fails('browser_import_cookies', { domain: 'localhost' }, /key is in the desktop keyring/);
  keyring('[ "$*" = "lookup application chromium" ] && printf "from the keyring"');
  await allowed.ok('browser_import_cookies', { domain: 'localhost' });
  assert.equal((await jar(undefined, allowed))[0].value, 'opened');
});

test("the person's own browser gives the cookies of an allowed domain, and no others", async () => {
  const HOME = await usedHome([site.url('/login'), site.url('/login', 'localhost')]);
  const folder = join(HOME, '.config/chromium');
  await using allowed = await startServer({ args: ['--allow-cookie-import', 'localhost'], env: { HOME } });
  await allowed.fails('browser_import_cookies', { domain: '127.0.0.1' }, /--allow-cookie-import 127\.0\.0\.1/);
  const original = contentsOf(join(folder, 'Default'));
  const { json, all } = await allowed.ok('browser_import_cookies', { domain: 'localhost' });
  assert.deepEqual([json.imported, json.domains], [1, ['localhost']]);
  assert.doesNotMatch(all, /secret-of/);
  assert.deepEqual(
    (await jar(undefined, allowed)).map(({ value, sameSite }) => [value, sameSite]),
    [['secret-of-localhost', 'Strict']],
  );
  assert.deepEqual(contentsOf(join(folder, 'Default')), original);
  await allowed.fails(
    'browser_import_cookies',
    { domain: 'www.localhost' },
    /no cookies for www\.localhost in chromium/,
  );

  reseal(HOME, Buffer.from('v20 sealed for the browser alone'));
  await allowed.fails('browser_import_cookies', { domain: 'localhost' }, /app-bound encryption.*\n.*Export them/);
});
