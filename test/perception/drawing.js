import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import sharp from 'sharp';
import { scratch } from '../harness/client.js';

/** Text whose baseline begins at x, y. */
export const label = (text, x, y, { size = 14, font = 'DejaVu Sans', fill = 'black' } = {}) => ({
  text,
  x,
  y,
  size,
  svg: `<text x="${x}" y="${y}" font-family="${font}" font-size="${size}" fill="${fill}">${text}</text>`,
});

/** A sharp picture of labels and pieces of SVG. */
export function drawing(parts, { width = 640, height = 240, background = 'white' } = {}) {
  const shapes = parts.map((part) => part.svg ?? part).join('');
  const backdrop = `<rect width="100%" height="100%" fill="${background}"/>`;
  return sharp(Buffer.from(`<svg width="${width}" height="${height}">${backdrop}${shapes}</svg>`));
}

export async function saved(picture, name = 'picture.png') {
  const path = join(scratch(), name);
  await picture.toFile(path);
  return path;
}

export async function elementsIn(server, path) {
  return (await server.ok('desktop_perceive', { path, max_chars: 1_000_000 })).json.elements;
}

export const textsOf = (elements) => elements.map(({ text }) => text).filter(Boolean);

/** The elements hold just these labels, each with a box that begins where it does and stands on its baseline. */
export function assertLocated(elements, labels) {
  assert.deepEqual(textsOf(elements).sort(), textsOf(labels).sort());
  for (const { text, x, y, size } of labels) {
    const fits = ({ rect, center }) =>
      Math.abs(rect.x - x) <= size / 4 && rect.h <= 1.3 * size && center.y < y && center.y > y - 0.7 * size;
    const found = elements.filter((each) => each.text === text);
    assert.ok(found.some(fits), `${text} at ${x}, ${y} is not among ${JSON.stringify(found)}`);
  }
}

/** A screen full of numbers that no other seed gives, which takes a while to read. */
export function ledger(seed, rows = 50) {
  const cells = Array.from({ length: rows * 12 }, (_, at) =>
    label(
      String(100_000 + (((seed * 1000 + at) * 7919) % 899_981)),
      20 + (at % 12) * 150,
      24 + Math.floor(at / 12) * 21,
    ),
  );
  return { cells, picture: drawing(cells, { width: 1920, height: 30 + rows * 21 }) };
}

/** The path of a picture of this HTML, as Chromium draws it. */
export async function pageShot(html, { width = 800, height = 600 } = {}) {
  const folder = scratch();
  const [page, path] = [join(folder, 'page.html'), join(folder, 'page.png')];
  writeFileSync(page, `<!doctype html><meta charset="utf-8"><body style="font:14px 'Liberation Sans'">${html}`);
  const quiet =
    '--headless --no-sandbox --disable-gpu --no-first-run --disable-background-networking --disable-component-update';
  const args = [
    `--user-data-dir=${join(folder, 'profile')}`,
    `--window-size=${width},${height}`,
    `--screenshot=${path}`,
  ];
  await promisify(execFile)('chromium', [...quiet.split(' '), ...args, pathToFileURL(page).href]);
  return path;
}

/** A screenshot of a real program, copied to where the server may read it. */
export function sample(name) {
  const path = join(scratch(), name);
  copyFileSync(join(import.meta.dirname, '../samples/screens', name), path);
  return path;
}

/** The row of the element with this text: each element's text, or its kind and state in brackets. Icons are left out. */
export function rowOf(elements, text) {
  const anchor = elements.find((each) => each.text === text);
  assert.ok(anchor, `${text} is not among ${textsOf(elements)}`);
  return elements
    .filter(({ kind, center }) => kind !== 'icon' && Math.abs(center.y - anchor.center.y) <= 5)
    .sort((a, b) => a.rect.x - b.rect.x)
    .map(({ kind, text, checked }) => text || `[${kind}${checked === undefined ? '' : ` ${checked}`}]`);
}
