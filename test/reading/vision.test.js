import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { after, before, test } from 'node:test';
import sharp from 'sharp';
import { visionEndpoint } from '../../src/perception/vision/endpoint.ts';
import { ANTHROPIC } from '../../src/perception/vision/formats.ts';
import { scratch, startServer } from '../harness/client.js';
import { startSite } from '../harness/site.js';

const KEY = 'sk-test-4f9c1e7a0b2d48e6';
const path = join(scratch(), 'screen.png');
const requests = [];
/** What the endpoint will answer, in order: `[status, body, headers]`. */
const replies = [];
let site;
let openai;
let anthropic;

const completion = (message, reason = 'stop') => [200, { choices: [{ message, finish_reason: reason }] }];
const message = (content, reason = 'end_turn') => [200, { type: 'message', content, stop_reason: reason }];

function script(...next) {
  requests.length = 0;
  replies.splice(0, replies.length, ...next);
}

async function endpoint(request, response) {
  requests.push({ headers: request.headers, body: await json(request), at: performance.now() });
  const [status, body, headers] = replies.shift();
  response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
}

function serverFor(env) {
  const base = {
    DESKHAND_VISION_API_KEY: KEY,
    DESKHAND_VISION_MODEL: 'seer',
    DESKHAND_VISION_BASE_URL: site.url('/v1'),
  };
  return startServer({ env: { ...base, ...env } });
}

async function assertFitsProviders(base64, mimeType) {
  const { format, width, height } = await sharp(Buffer.from(base64, 'base64')).metadata();
  assert.equal(`image/${format}`, mimeType);
  assert.deepEqual([width, height], [1456, 819]);
}

before(async () => {
  await sharp({ create: { width: 3840, height: 2160, channels: 3, background: 'teal' } }).toFile(path);
  site = await startSite({ '/v1/chat/completions': endpoint, '/v1/messages': endpoint });
  openai = await serverFor({});
  anthropic = await serverFor({ DESKHAND_VISION_PROVIDER: 'anthropic', DESKHAND_VISION_MAX_TOKENS: '300' });
});

after(() => Promise.all([openai.close(), anthropic.close(), site.close()]));

test("a request in OpenAI's format", async () => {
  script(completion({ content: ' A teal screen. ' }));
  const answer = await openai.ok('desktop_vision', { path, prompt: 'What "colour"?' });
  assert.deepEqual(answer.json, { description: 'A teal screen.' });
  const [{ headers, body }] = requests;
  assert.equal(headers.authorization, `Bearer ${KEY}`);
  assert.equal(headers['content-type'], 'application/json');
  const { url } = body.messages[0].content[1].image_url;
  const content = [
    { type: 'text', text: 'What "colour"?' },
    { type: 'image_url', image_url: { url } },
  ];
  assert.deepEqual(body, { model: 'seer', max_tokens: 8000, messages: [{ role: 'user', content }] });
  const [, mimeType, data] = /^data:(.+?);base64,(.+)$/.exec(url);
  await assertFitsProviders(data, mimeType);
});

test("a request in Anthropic's format", async () => {
  script(
    message([
      { type: 'thinking', thinking: 'Hm.' },
      { type: 'text', text: 'Teal' },
      { type: 'text', text: '.' },
    ]),
  );
  assert.deepEqual((await anthropic.ok('desktop_vision', { path })).json, { description: 'Teal.' });
  const [{ headers, body }] = requests;
  assert.deepEqual(
    [headers['x-api-key'], headers['anthropic-version'], headers.authorization],
    [KEY, '2023-06-01', undefined],
  );
  assert.deepEqual(Object.keys(body), ['model', 'max_tokens', 'messages']);
  assert.equal(body.max_tokens, 300);
  const [image, text] = body.messages[0].content;
  assert.deepEqual([image.type, image.source.type, text.type], ['image', 'base64', 'text']);
  await assertFitsProviders(image.source.data, image.source.media_type);
});

test('the format, address and token field follow from the settings', () => {
  const chosen = (visionBaseUrl, visionModel, visionApiKey = 'k') => {
    const { url, limitField } = visionEndpoint({ visionBaseUrl, visionModel, visionApiKey, visionProvider: 'auto' });
    return `${url} ${limitField}`;
  };
  assert.equal(chosen(undefined, 'gpt-5'), 'https://api.openai.com/v1/chat/completions max_completion_tokens');
  assert.equal(chosen(undefined, 'claude-x'), 'https://api.anthropic.com/v1/messages max_tokens');
  assert.equal(chosen('https://api.anthropic.com/v1/', 'm'), 'https://api.anthropic.com/v1/messages max_tokens');
  assert.equal(chosen('https://a.test/anthropic', 'm'), 'https://a.test/anthropic/v1/messages max_tokens');
  assert.equal(chosen('https://a.test/api/v1', 'claude-x'), 'https://a.test/api/v1/chat/completions max_tokens');
  assert.equal(chosen('http://localhost:11434', 'llava', ''), 'http://localhost:11434/v1/chat/completions max_tokens');
  assert.equal(
    chosen('https://a.test/x/chat/completions?v=1', 'o3'),
    'https://a.test/x/chat/completions?v=1 max_completion_tokens',
  );
  assert.throws(() => chosen('localhost:11434', 'm'), /DESKHAND_VISION_BASE_URL must be/);
});

test('a server that wants the other token field gets it', async () => {
  const error = { message: "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead." };
  script([400, { error }], completion({ content: 'Done' }));
  await openai.ok('desktop_vision', { path });
  assert.deepEqual([requests[1].body.max_tokens, requests[1].body.max_completion_tokens], [undefined, 8000]);
});

test('a rate limit and an overload are waited out', async () => {
  script(
    [429, {}, { 'retry-after': '1' }],
    [529, {}, { 'retry-after': '0' }],
    message([{ type: 'text', text: 'Done' }]),
  );
  assert.equal((await anthropic.ok('desktop_vision', { path })).json.description, 'Done');
  assert.ok(requests[1].at - requests[0].at > 950, 'it asked again before the time that it was told');
});

test('retries end, and are not made where waiting cannot help', async () => {
  const limited = (error, after) => [429, { error }, { 'retry-after': after }];
  script(...Array(4).fill(limited({ message: 'Slow down' }, '0')));
  await openai.fails('desktop_vision', { path }, /HTTP 429: "Slow down"/);
  assert.equal(requests.length, 4);
  for (const [reply, pattern] of [
    [limited({ message: 'Slow down' }, '600'), /Try again in 600 s/],
    [limited({ message: 'No credit', code: 'insufficient_quota' }, '0'), /No credit/],
    [[404, { error: { message: 'No such model' } }], /No such model[\s\S]*DESKHAND_VISION_MODEL/],
  ]) {
    script(reply);
    await openai.fails('desktop_vision', { path }, pattern);
    assert.equal(requests.length, 1);
  }
});

test('a refusal, an empty reply and a foreign reply are errors; a reply that was cut says so', async () => {
  for (const [server, reply, pattern] of [
    [openai, completion({ content: null, refusal: 'I cannot.' }), /declined.*"I cannot\."/],
    [openai, completion({ content: '' }, 'content_filter'), /declined/],
    [anthropic, message([], 'refusal'), /declined/],
    [openai, completion({ content: ' ' }), /empty reply/],
    [openai, [200, { choices: [] }], /empty reply/],
    [anthropic, message([]), /empty reply/],
    [openai, completion({ content: '' }, 'length'), /DESKHAND_VISION_MAX_TOKENS/],
    [openai, [200, '<html>Sign in</html>'], /not in OpenAI's format/],
    [openai, [200, { error: { message: 'Upstream failed' } }], /Upstream failed/],
    [openai, [200, 'x'.repeat(9 * 2 ** 20)], /more than 8 MB/],
  ]) {
    script(reply);
    await server.fails('desktop_vision', { path }, pattern);
  }
  script(message([{ type: 'text', text: 'A teal' }], 'max_tokens'));
  assert.match((await anthropic.ok('desktop_vision', { path })).notices, /limit of 300 tokens/);
});

test('the key follows no redirect, and is in no answer or log', async () => {
  await using elsewhere = await startSite();
  script([307, '', { location: elsewhere.url('/v1/messages') }]);
  await anthropic.fails('desktop_vision', { path }, /redirect/);
  assert.deepEqual(elsewhere.requests, []);

  script(
    [401, { error: { message: `Wrong key: ${KEY.slice(0, 12)}***` } }],
    [400, `Bad: ${KEY}`],
    completion({ content: KEY }),
  );
  const said = [
    await openai.fails('desktop_vision', { path }, /DESKHAND_VISION_API_KEY/),
    await openai.fails('desktop_vision', { path }, /HTTP 400/),
    await openai.ok('desktop_vision', { path }),
  ].map(({ all }) => all);
  const files = readdirSync(openai.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const logged = files.map((file) => readFileSync(join(file.parentPath, file.name), 'utf8'));
  for (const text of [...said, ...logged, openai.stderr()]) assert.ok(!text.includes(KEY.slice(0, 12)), text);
});

test('nothing is sent without confirmation, or of a file outside the allowed folders', async () => {
  script();
  assert.equal((await openai.call('desktop_vision', { path })).isError, true);
  await openai.fails('desktop_vision', { path: '/etc/hostname' }, /outside the allowed folders/);
  assert.deepEqual(requests, []);
});

test('it names the settings that it lacks, and an endpoint that is down', async () => {
  await using bare = await startServer();
  await bare.fails(
    'desktop_vision',
    {},
    /DESKHAND_VISION_API_KEY and DESKHAND_VISION_MODEL[\s\S]*DESKHAND_VISION_BASE_URL/,
  );
  const closed = await startSite();
  await closed.close();
  await using down = await serverFor({ DESKHAND_VISION_BASE_URL: closed.url('/v1?token=hidden') });
  const { all } = await down.fails('desktop_vision', { path }, /No answer from.*ECONNREFUSED/);
  assert.doesNotMatch(all, /hidden/);
});

test("Anthropic's own API is sent its latest version", () => {
  assert.equal(ANTHROPIC.headers('key', new URL(ANTHROPIC.home))['anthropic-version'], '2026-10-21');
});
