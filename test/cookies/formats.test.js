import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { readExpiry } from '../../src/browser/cookies/expiry.ts';
import { parseCookies } from '../../src/browser/cookies/file.ts';

const SEEDED = { seed: 20270101, numRuns: 300 };

const cookie = fc.record({
  name: fc.stringMatching(/^[a-zA-Z][\w.-]{0,12}$/),
  value: fc.stringMatching(/^([!-:<-~]([ -:<-~]{0,20}[!-:<-~])?)?$/),
  domain: fc.stringMatching(/^\.?([a-w]{1,8}\.){1,2}example$/),
  path: fc.stringMatching(/^\/[a-z/]{0,8}$/),
  secure: fc.boolean(),
  httpOnly: fc.boolean(),
  expires: fc.option(fc.integer({ min: 1e9, max: 2 ** 31 - 1 }), { nil: undefined }),
});
const cookies = fc.array(cookie, { minLength: 1, maxLength: 6 });
const isWide = ({ domain }) => domain.startsWith('.');
const read = (text) => JSON.parse(JSON.stringify(parseCookies(text)));
const expected = (list) => JSON.parse(JSON.stringify({ cookies: list, faults: [] }));

const DATES = [
  (seconds) => seconds,
  (seconds) => `${seconds}.0`,
  (seconds) => seconds * 1000,
  (seconds) => String((BigInt(seconds) + 11_644_473_600n) * 1_000_000n),
  (seconds) => new Date(seconds * 1000).toISOString(),
  (seconds) => new Date(seconds * 1000).toUTCString(),
];

test('cookies.txt reads the same whatever its line ends, separators and dates', () => {
  const style = fc.record({
    end: fc.constantFrom('\n', '\r\n', '\r'),
    gap: fc.constantFrom('\t', ' ', '    '),
    lower: fc.boolean(),
    date: fc.constantFrom(...DATES),
  });
  const property = fc.property(cookies, style, (list, { end, gap, lower, date }) => {
    fc.pre(gap === '\t' || date !== DATES.at(-1));
    const flag = (value) => (lower ? String(value) : String(value).toUpperCase());
    const lines = list.map((each) =>
      [
        (each.httpOnly ? '#HttpOnly_' : '') + each.domain,
        flag(isWide(each)),
        each.path,
        flag(each.secure),
        each.expires ? date(each.expires) : 0,
        each.name,
        each.value,
      ]
        .join(gap)
        .trimEnd(),
    );
    assert.deepEqual(read(['# Netscape HTTP Cookie File', '', ...lines].join(end)), expected(list));
  });
  fc.assert(property, SEEDED);
});

test('cookies.txt reads the same when a spreadsheet has quoted every field, and a quoted value stays one', () => {
  const fields = ['#HttpOnly_.shop.example', 'TRUE', '/', 'TRUE', '4102444800', 'id', '"v=2"'];
  const plain = read(fields.join('\t'));
  assert.equal(plain.cookies[0].value, '"v=2"');
  assert.deepEqual(read(fields.map((field) => `"${field.replaceAll('"', '""')}"`).join('\t')), plain);
});

test("each extension's and tool's JSON reads the same", () => {
  const dialects = [
    (list, date) =>
      list.map(({ expires, ...each }) => ({
        ...each,
        expirationDate: expires && date(expires),
        hostOnly: !isWide(each),
        session: !expires,
        sameSite: null,
      })),
    (list) => ({ cookies: list.map((each) => ({ ...each, expires: each.expires ?? -1 })), origins: [] }),
    (list) => list.map(({ expires, ...each }) => ({ ...each, expiry: expires })),
    (list) =>
      list.map((each) => ({
        'Host raw': `https://${each.domain}/`,
        'Name raw': each.name,
        'Path raw': each.path,
        'Content raw': each.value,
        Expires: '01-02-2030 10:00:00',
        'Expires raw': String(each.expires ?? 0),
        'Send for raw': String(each.secure),
        'HTTP only raw': String(each.httpOnly),
        'This domain only raw': String(!isWide(each)),
      })),
  ];
  const property = fc.property(
    cookies,
    fc.constantFrom(...dialects),
    fc.constantFrom(...DATES),
    (list, dialect, date) => {
      assert.deepEqual(read(JSON.stringify(dialect(list, date), null, 1)), expected(list));
    },
  );
  fc.assert(property, SEEDED);
});

test('any other input gives whole cookies or a plain error, which does not repeat it', () => {
  const piece = fc.oneof(fc.string(), fc.constantFrom('\t', '\n', 'TRUE', 'a.example', '[', '{"name":', 'SECRET'));
  const property = fc.property(
    fc.oneof(
      fc.json(),
      fc.array(piece).map((pieces) => pieces.join('')),
    ),
    (text) => {
      let found;
      try {
        found = parseCookies(text);
      } catch (error) {
        assert.equal(error.constructor, Error);
        return assert.doesNotMatch(error.message, /SECRET|Cannot (read|convert)/);
      }
      for (const { domain, path } of found.cookies) assert.ok(domain && path);
    },
  );
  fc.assert(property, { ...SEEDED, numRuns: 2000 });
});

test('dates are read in their usual spellings, and one that is ambiguous is not guessed', () => {
  const spellings = [
    '2030-03-25T14:05:00+01:00',
    '2030-03-25 13:05',
    '2030/03/25 13:05:00',
    '25.03.2030 13:05',
    '3/25/2030, 1:05:00 PM',
    '25/03/2030 13:05',
    'Mon, 25-Mar-2030 13:05:00 GMT',
    'March 25, 2030 13:05',
    'Mon Mar 25 2030 14:05:00 GMT+0100 (Central European Standard Time)',
    '1.9006743e9',
  ];
  for (const text of spellings) assert.equal(readExpiry(text), Date.UTC(2030, 2, 25, 13, 5) / 1000, text);
  for (const session of [0, '0', -1, '', null, 'Session']) assert.equal(readExpiry(session), undefined);
  assert.throws(() => readExpiry('03/04/2030'), /day or month first/);
  for (const text of ['soon', 'day 5', '2030-13-45']) assert.throws(() => readExpiry(text), /not a date/);
});
