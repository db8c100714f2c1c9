import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { globSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import sharp from 'sharp';
import { scratch, startServer } from '../harness/client.js';
import { startSite } from '../harness/site.js';
import { redSquareModel } from './icon-model.js';

const model = redSquareModel();
const checksum = createHash('sha256').update(model).digest('hex');
const wide = join(scratch(), 'wide.png');
const tall = join(scratch(), 'tall.png');
let site;

const square = (x, y) => `<rect x="${x}" y="${y}" width="64" height="64" fill="red"/>`;
const words = (x, y, text, fill = 'black') =>
  `<text x="${x}" y="${y}" font-family="DejaVu Sans" font-size="20" fill="${fill}">${text}</text>`;

function draw(path, width, height, ...shapes) {
  const svg = `<svg width="${width}" height="${height}"><rect width="100%" height="100%" fill="white"/>${shapes.join('')}</svg>`;
  return sharp(Buffer.from(svg)).toFile(path);
}

function withModel(bytes) {
  const folder = scratch();
  writeFileSync(join(folder, 'icon_detect.onnx'), bytes);
  return startServer({ env: { DESKHAND_MODELS_DIR: folder } });
}

function withDownload(env, home) {
  site.requests.length = 0;
  return startServer({
    home,
    env: { DESKHAND_YOLO_MODEL_URL: site.url('/model'), DESKHAND_YOLO_MODEL_SHA256: checksum, ...env },
  });
}

async function assertTextOnly(server, reason) {
  const { json, notices } = await server.ok('desktop_perceive', { path: wide });
  assert.deepEqual([json.yolo_available, json.yolo_count], [false, 0]);
  assert.ok(json.elements.some(({ text }) => text === 'Monthly report'));
  assert.match(notices, reason);
}

before(async () => {
  // At half size, and with the padding, these squares lie on the model's grid.
  await draw(
    wide,
    1280,
    480,
    square(200, 88),
    square(904, 312),
    words(922, 351, 'Go', 'white'),
    words(400, 60, 'Monthly report'),
  );
  await draw(tall, 480, 1280, square(88, 1000));
  site = await startSite({ '/model': (_, response) => response.end(model) });
});

after(() => site.close());

test("a model's boxes are mapped back, thinned to one each and merged with the text", async () => {
  await using server = await withModel(model);
  const found = async (path) => (await server.ok('desktop_perceive', { path })).json;
  const brief = ({ elements }) =>
    elements.map(({ kind, text, source, rect }) => (source === 'ocr' ? text : [text && kind, text, source, rect]));
  const report = await found(wide);
  assert.deepEqual(brief(report), [
    'Monthly report',
    ['', '', 'yolo', { x: 200, y: 88, w: 64, h: 64 }],
    ['button', 'Go', 'both', { x: 904, y: 312, w: 64, h: 64 }],
  ]);
  const { count, ocr_count, yolo_count, yolo_available, coordinate_space } = report;
  assert.deepEqual([count, ocr_count, yolo_count, yolo_available, coordinate_space], [3, 2, 2, true, 'image']);
  assert.deepEqual(brief(await found(tall)), [['', '', 'yolo', { x: 88, y: 1000, w: 64, h: 64 }]]);
});

test('a bad model leaves the text and says why', async () => {
  await using cutOff = await withModel(model.subarray(0, 5000));
  await assertTextOnly(cutOff, /icon_detect\.onnx cannot be used/);
  await using transposed = await withModel(redSquareModel({ dims: [1, 8400, 5] }));
  await assertTextOnly(transposed, /\[1,8400,5\], not \[1,5,8400\]/);
});

test('a model is downloaded once, and again if its copy is damaged', async () => {
  const home = scratch();
  const downloads = async (env) => {
    await using server = await withDownload(env, home);
    const answers = await Promise.all([1, 2].map(() => server.ok('desktop_perceive', { path: tall })));
    assert.deepEqual(
      answers.map(({ json }) => json.yolo_count),
      [1, 1],
    );
    return site.requests.length;
  };
  assert.equal(await downloads({}), 1);
  assert.equal(await downloads({ DESKHAND_NO_MODEL_DOWNLOAD: '1' }), 0);
  const [name] = readdirSync(join(home, 'models'));
  writeFileSync(join(home, 'models', name), 'cut');
  assert.equal(await downloads({ DESKHAND_YOLO_MODEL_SHA256: checksum.toUpperCase() }), 1);
});

test('nothing is downloaded without a checksum or when forbidden, and a wrong file is not kept', async () => {
  for (const [env, reason, requests] of [
    [{ DESKHAND_YOLO_MODEL_SHA256: '' }, /without a SHA-256/, 0],
    [{ NUPHUS_MCP_NO_MODEL_DOWNLOAD: '1' }, /NO_MODEL_DOWNLOAD/, 0],
    [{ DESKHAND_YOLO_MODEL_SHA256: '0'.repeat(64) }, /discarded/, 1],
    [{ DESKHAND_YOLO_MODEL_URL: site.url('/gone') }, /HTTP 404/, 1],
  ]) {
    await using server = await withDownload(env);
    await assertTextOnly(server, reason);
    await assertTextOnly(server, reason);
    assert.equal(site.requests.length, requests);
    assert.deepEqual(globSync('models/*', { cwd: server.home }), []);
  }
});
