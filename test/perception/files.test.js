import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import sharp from 'sharp';
import { scratch, startServer } from '../harness/client.js';
import { assertLocated, drawing, elementsIn, label, saved } from './drawing.js';

let server;
before(async () => {
  server = await startServer();
});
after(() => server.close());

const labelsIn = (fill) => [
  label('Quarterly report', 20, 40, { size: 16, fill }),
  label('Page 27', 300, 150, { fill }),
];
const [dark, light] = [labelsIn('#111'), labelsIn('#eee')];
const clear = { background: 'none' };

for (const [what, name, picture] of [
  ['a PNG with a palette', 'a.png', drawing(dark).png({ palette: true })],
  ['a grey PNG', 'a.png', drawing(dark).removeAlpha().toColourspace('b-w')],
  ['a 16-bit PNG', 'a.png', drawing(dark).toColourspace('rgb16')],
  ['a 16-bit grey PNG with transparency', 'a.png', drawing(dark, clear).toColourspace('grey16')],
  ['dark text on a transparent PNG', 'a.png', drawing(dark, clear)],
  ['light text on a transparent PNG', 'a.png', drawing(light, clear)],
  ['a JPEG of low quality', 'a.jpg', drawing(dark).jpeg({ quality: 50 })],
  ['a grey JPEG', 'a.jpg', drawing(dark).toColourspace('b-w')],
  ['a CMYK JPEG', 'a.jpg', drawing(dark).removeAlpha().toColourspace('cmyk')],
  ['a JPEG that a camera saved on its side', 'a.jpg', drawing(dark).rotate(270).withMetadata({ orientation: 6 })],
  ['a WebP', 'a.webp', drawing(dark)],
  ['a transparent WebP', 'a.webp', drawing(light, clear).webp({ lossless: true })],
  ['a JPEG that is named as a PNG', 'écran 1.PNG', drawing(dark).jpeg()],
]) {
  test(`it reads ${what}`, async () => assertLocated(await elementsIn(server, await saved(picture, name)), dark));
}

function written(bytes) {
  const path = join(scratch(), 'bad.png');
  writeFileSync(path, bytes);
  return path;
}

test('an absurdly large picture is refused by its header, before any pixel is decoded', async () => {
  const png = await drawing(dark).png().toBuffer();
  png.writeUInt32BE(60_000, 16);
  png.writeUInt32BE(60_000, 20);
  png.writeUInt32BE(crc32(png.subarray(12, 29)), 29);
  await server.fails('desktop_perceive', { path: written(png) }, /60000 × 60000; a picture may have 100 million/);
});

test('a file that is empty, cut off or no picture is named', async () => {
  const whole = readFileSync(await saved(drawing(dark)));
  await server.fails('desktop_perceive', { path: written('') }, /bad\.png" is empty/);
  await server.fails('desktop_perceive', { path: written('<svg/>') }, /bad\.png" is not a picture/);
  await server.fails(
    'desktop_perceive',
    { path: written(whole.subarray(0, whole.length / 2)) },
    /bad\.png" is damaged/,
  );
});

test('any pixels of any size give elements that lie within the picture', async () => {
  const side = fc.oneof(fc.integer({ min: 1, max: 6 }), fc.integer({ min: 7, max: 150 }));
  const pattern = fc.uint8Array({ minLength: 1, maxLength: 90 });
  const property = fc.asyncProperty(side, side, pattern, async (width, height, values) => {
    const pixels = Buffer.alloc(width * height, values);
    const path = await saved(sharp(pixels, { raw: { width, height, channels: 1 } }));
    for (const { rect } of await elementsIn(server, path)) {
      const inside = rect.x >= 0 && rect.y >= 0 && rect.x + rect.w <= width && rect.y + rect.h <= height;
      assert.ok(inside && rect.w > 0 && rect.h > 0, JSON.stringify(rect));
    }
  });
  await fc.assert(property, { seed: 4, numRuns: 60 });
});
