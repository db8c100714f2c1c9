import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { checkEndpoints } from '../../src/profiles/endpoints.ts';
import { resolveIdentity } from '../../src/profiles/identity.ts';
import { keyOf, readName } from '../../src/profiles/names.ts';
import { parseProxy } from '../../src/profiles/proxy/address.ts';
import { readExit } from '../../src/profiles/proxy/exit.ts';
import { clientsInNetstat, portsInLsof } from '../../src/profiles/proxy/peer.ts';

const SEEDED = { seed: 20270101, numRuns: 2000 };

/** The value, or undefined where it was refused as a bad argument. */
function unlessRefused(read) {
  try {
    return read();
  } catch (error) {
    assert.equal(error.code, 'bad_argument');
    assert.doesNotMatch(error.message, /SECRET/);
  }
}

test('a name is refused, or gives one safe folder name whatever its case and accents', () => {
  const text = fc.oneof(
    fc.string({ unit: 'grapheme', maxLength: 130, size: 'max' }),
    fc.string({ unit: 'binary' }),
    fc.string(),
  );
  const property = fc.property(text, (given) => {
    const name = unlessRefused(() => readName(given));
    if (name === undefined) return;
    const key = keyOf(name);
    assert.doesNotMatch(key, /^[. ]|[. ]$|[/\\:*?"<>|#\p{Cc}]/u);
    assert.ok(key !== '' && Buffer.byteLength(key) <= 60);
    for (const same of [name.normalize('NFD'), name.toUpperCase(), name.toLowerCase(), ` ${name} `]) {
      assert.equal(unlessRefused(() => keyOf(same)) ?? key, key);
    }
    assert.notEqual(
      unlessRefused(() => keyOf(`${name}x`)),
      key,
    );
  });
  fc.assert(property, SEEDED);
});

test('a proxy reads the same in each order in which sellers write it', () => {
  const proxy = fc.record({
    protocol: fc.constantFrom('http', 'https', 'socks5'),
    host: fc.oneof(
      fc.ipV4(),
      fc.stringMatching(/^([a-w]{1,8}\.){1,2}example$/),
      fc.constantFrom('[2001:db8::1]', 'localhost'),
    ),
    port: fc.integer({ min: 1, max: 65_535 }),
    username: fc.stringMatching(/^[a-z][\w-]{0,15}$/),
    password: fc.stringMatching(/^[\w@:/#?&=+!$-]{1,20}$/),
  });
  const property = fc.property(proxy, ({ ...wanted }) => {
    const { protocol, host, port, username, password } = wanted;
    // That would spell a scheme.
    fc.pre(!password.startsWith('//'));
    const forms = [
      `${username}:${password}@${host}:${port}`,
      `${username}:${encodeURIComponent(password)}@${host}:${port}/`,
      `${host}:${port}:${username}:${password}`,
      `${host}:${port}@${username}:${password}`,
      `${username}:${password}:${host}:${port}`,
    ];
    for (const form of forms) {
      assert.deepEqual(parseProxy(` ${protocol.toUpperCase()}://${form}\r\n`), wanted);
      assert.deepEqual(parseProxy(form), { ...wanted, protocol: 'http' });
    }
  });
  fc.assert(property, { ...SEEDED, numRuns: 500 });
});

test('any other proxy text is refused without being repeated, or gives a host that is safe in a flag', () => {
  const piece = fc.oneof(
    fc.string({ maxLength: 4 }),
    fc.constantFrom(':', '@', '://', 'socks5', 'a.example', '8080', 'SECRET', ',', ';', '['),
  );
  const property = fc.property(fc.array(piece), (pieces) => {
    const proxy = unlessRefused(() => parseProxy(pieces.join('')));
    if (proxy) assert.match(`${proxy.host}:${proxy.port}`, /^([\w.-]+|\[[\da-f:]+\]):\d+$/);
  });
  fc.assert(property, SEEDED);
  assert.throws(() => parseProxy('a.example:80:me@b.example:1234'), /either end could be the host/);
  assert.equal(parseProxy('a.example:80:me:100%41').password, '100%41');
  assert.deepEqual(parseProxy('socks5h://a.example'), { protocol: 'socks5', host: 'a.example', port: 1080 });
});

test('the common echo services give one exit, and an identity follows it', () => {
  const answers = [
    { ip: '203.0.113.7', country: 'BR', timezone: 'America/Manaus', loc: '-3.1,-60' },
    { query: '203.0.113.7', country: 'Brazil', countryCode: 'BR', timezone: 'America/Manaus', lat: -3.1, lon: -60 },
    { ip: '203.0.113.7', country_code: 'br', timezone: { id: 'America/Manaus' }, latitude: -3.1, longitude: -60 },
    { ip: '203.0.113.7', country_iso: 'BR', latitude: -3.1, longitude: -60 },
  ];
  for (const answer of answers) {
    const { locale, timezone, location } = resolveIdentity({}, readExit(JSON.stringify(answer)));
    assert.deepEqual([locale, timezone, location], ['pt-BR', 'America/Manaus', { latitude: -3.1, longitude: -60 }]);
  }
  assert.equal(resolveIdentity({}, { country: 'DE' }).timezone, 'Europe/Berlin');
  assert.equal(resolveIdentity({ timezone: 'Asia/Calcutta' }).country, 'IN');
  assert.deepEqual(readExit('203.0.113.7\n'), { ip: '203.0.113.7' });
  assert.throws(() => readExit('<h1>Sign in to the Wi-Fi</h1>'), /did not answer with an IP address/);
});

test("a connection's owner is read from the listings of macOS and Windows", () => {
  const lsof =
    'p10\nR1\nf5\nn127.0.0.1:9000\nf6\nn127.0.0.1:9000->127.0.0.1:50001\np21\nR20\nf7\nn127.0.0.1:50001->127.0.0.1:9000\np200\nR1\nf3\nn127.0.0.1:50002->127.0.0.1:9000\n';
  assert.deepEqual([...portsInLsof(lsof, 9000, 20)], [50001]);
  const netstat = [
    '  TCP    127.0.0.1:9000    127.0.0.1:50001   HERGESTELLT     10',
    '  TCP    127.0.0.1:50001   127.0.0.1:9000    HERGESTELLT     21',
    '  TCP    127.0.0.1:50000   127.0.0.1:9000    WARTEND         0',
    '  TCP    127.0.0.1:50003   127.0.0.1:90001   HERGESTELLT     22',
  ];
  assert.deepEqual(clientsInNetstat(netstat.join('\r\n'), 9000), [{ from: 50001, owner: 21 }]);
});

test('a proxy or grid that the agent names is held to the address rules, with no contact made', async () => {
  const rules = { allowPrivateNav: false, privateHost: ['10.0.0.5'], onlyHost: [], blockHost: [] };
  await assert.rejects(checkEndpoints({ proxy: '169.254.0.1:80:a:b' }, rules), /link-local/);
  await assert.rejects(checkEndpoints({ engine: ' ws://10.0.0.6:3000' }, rules), /private address/);
  await checkEndpoints({ proxy: 'socks5://127.0.0.1', engine: 'ws://10.0.0.5:3000' }, rules);
  await checkEndpoints({ proxy: 'none', engine: 'chromium' }, rules);
});
