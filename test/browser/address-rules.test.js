// The decisions alone: nothing here opens a connection or resolves a name.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { AddressGuard } from '../../src/browser/network/address-guard.ts';
import { DeskhandError } from '../../src/core/error.ts';
import { parseAddress } from '../../src/policy/addresses.ts';

const DEFAULTS = { allowPrivateNav: false, privateHost: [], onlyHost: [], blockHost: [] };
const NAMES = {
  'wiki.corp.test': ['10.1.2.3'],
  'mixed.test': ['203.0.113.5', 'fe80::1'],
  'site.test': ['203.0.113.5'],
};
const resolve = async (name) => NAMES[name] ?? [];
const SEEDED = { seed: 20_270_101, numRuns: 500 };

const verdict = async (address, rules) =>
  new AddressGuard({ ...DEFAULTS, ...rules }, resolve).admit(parseAddress(address)).then(
    () => 'allowed',
    (error) => `${error.message} ${error.remedy}`,
  );

test('an address as people write it gets the scheme that they mean', () => {
  const meant = {
    'example.com': 'https://example.com/',
    ' <Example.com/a b?c=1> ': 'https://example.com/a%20b?c=1',
    '//example.com': 'https://example.com/',
    'example.com:443': 'https://example.com/',
    'example.com:8080/x': 'http://example.com:8080/x',
    'localhost:3000': 'http://localhost:3000/',
    'app.localhost': 'http://app.localhost/',
    '127.0.0.1/x:1': 'http://127.0.0.1/x:1',
    '[::1]:8000': 'http://[::1]:8000/',
    'HTTP://bücher.example': 'http://xn--bcher-kva.example/',
    'about:blank': 'about:blank',
  };
  for (const [given, href] of Object.entries(meant)) assert.equal(parseAddress(given).href, href);
  for (const path of ['/etc/hosts', 'C:\\notes.html', './index.html'])
    assert.throws(() => parseAddress(path), /is a path/);
});

test('only web addresses are allowed', async () => {
  const refused = [
    'file:///x',
    ' FILE:/x',
    'chrome://settings',
    'about:settings',
    'java\nscript:1',
    'javascript:1',
    'view-source:https://site.test',
    'devtools://x',
    'blob:https://site.test/1',
  ];
  for (const address of refused) assert.match(await verdict(address, { allowPrivateNav: true }), /refused/, address);
  for (const address of ['site.test', 'localhost:1', '[::1]', 'about:blank', 'data:text/html,x'])
    assert.equal(await verdict(address), 'allowed');
});

test('private ranges need a setting, by number or by name; link-local ones are always refused', async () => {
  for (const host of ['10.0.0.1', '172.31.255.255', '192.168.1.1', '100.64.0.1', '[fd12::1]', 'wiki.corp.test']) {
    assert.match(await verdict(host), /private address.*--private-host/);
    assert.match(await verdict(host, { privateHost: ['other.test'] }), /private address/);
    assert.equal(await verdict(host, { privateHost: [host] }), 'allowed');
    assert.equal(await verdict(host, { allowPrivateNav: true }), 'allowed');
  }
  for (const host of ['169.254.1.1', '[fe80::1]', 'mixed.test']) {
    assert.match(await verdict(host, { allowPrivateNav: true, privateHost: [host] }), /link-local/);
  }
  for (const host of ['172.32.0.1', '11.0.0.1', '[2001:db8::1]']) assert.equal(await verdict(host), 'allowed');
});

test('no spelling of a refused address is allowed', async () => {
  const byte = fc.nat(255);
  const prefixes = fc.constantFrom([10, 0], [10, 255], [172, 16], [192, 168], [169, 254]);
  const spellings = ([a, b, c, d]) => {
    const number = ((a * 256 + b) * 256 + c) * 256 + d;
    const dotted = `${a}.${b}.${c}.${d}`;
    const each = (write) => [a, b, c, d].map(write).join('.');
    return [
      dotted,
      `${dotted}.`,
      `${number}`,
      `0x${number.toString(16)}`,
      `${a}.${number % 2 ** 24}`,
      each((n) => `0${n.toString(8)}`),
      each((n) => `0x${n.toString(16)}`),
      dotted.replaceAll('.', '。'),
      dotted.replace(/\d/g, '%3$&'),
      `[::ffff:${dotted}]`,
      `[64:ff9b::${dotted}]`,
    ];
  };
  const lead = fc.constantFrom('http://', 'HTTPS://', 'http:\\\\', 'http://site.test@', 'http://site.test:80@');
  const property = fc.asyncProperty(prefixes, byte, byte, lead, async (prefix, c, d, start) => {
    for (const host of spellings([...prefix, c, d])) assert.match(await verdict(`${start}${host}:8080/`), /refused/);
  });
  await fc.assert(property, { ...SEEDED, numRuns: 100 });
});

test('host lists cover subdomains and nothing that only looks like them', async () => {
  for (const address of ['site.test', 'A.SITE.test.', 'http://other.test@site.test']) {
    assert.equal(await verdict(address, { onlyHost: ['site.test'] }), 'allowed');
    assert.match(await verdict(address, { blockHost: ['site.test'] }), /--block-host/);
  }
  for (const address of [
    'mysite.test',
    'site.test.other.test',
    'http://site.test@other.test',
    'other.test/site.test',
    'localhost',
  ]) {
    assert.match(await verdict(address, { onlyHost: ['site.test'] }), /--only-host/);
    assert.equal(await verdict(address, { blockHost: ['site.test'] }), 'allowed');
  }
});

test('any text is an address that reads back the same, or a clear error', () => {
  const pieces = fc.constantFrom(
    'http:',
    '//',
    'a',
    '.',
    ':',
    '443',
    '@',
    '[',
    ']',
    '/',
    '\\',
    ' ',
    '#',
    'é',
    '%',
    '1',
  );
  const texts = fc.oneof(fc.string({ unit: 'binary' }), fc.webUrl(), fc.string({ unit: pieces }));
  const property = fc.property(texts, (text) => {
    let url;
    try {
      url = parseAddress(text);
    } catch (error) {
      return error instanceof DeskhandError;
    }
    return parseAddress(url.href).host === url.host;
  });
  fc.assert(property, { ...SEEDED, numRuns: 3000 });
});

test('a page is left when its name gave the browser a private address and us a public one', async () => {
  const listeners = {};
  const sent = Promise.withResolvers();
  const session = {
    on: (name, listener) => Object.assign(listeners, { [name]: listener }),
    send() {},
    post: (...command) => sent.resolve(command),
  };
  const tab = { id: 'T', session, overrides: { follow() {} }, reportFailure() {} };
  new AddressGuard(DEFAULTS, resolve).follow(session, tab);
  const response = { url: 'http://site.test/', remoteIPAddress: '10.1.2.3', remotePort: 80 };
  listeners['Network.responseReceived']({ type: 'Document', frameId: 'T', response });
  assert.deepEqual(await sent.promise, ['Page.navigate', { url: 'about:blank' }]);
});
