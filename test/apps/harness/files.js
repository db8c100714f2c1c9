import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import sharp from 'sharp';
import { run } from './service.js';

// Ways to read what a program saved.

const reader = (format) => async (file) =>
  JSON.parse(await run('/usr/bin/python3', [join(import.meta.dirname, 'read.py'), format, file]));

/** Rows of strings. */
export const readCsv = reader('csv');

/** The text of each file in the archive, by its path. */
export const readZip = reader('zip');

/** The first sheet's `name`, `rows` of values and `formulas` by address, and the ranges that each of the `charts` draws. */
export const readXlsx = reader('xlsx');

/** `{ style, text }` for each paragraph and heading. */
export const readOdt = reader('odt');

/** The text of each page. */
export async function readPdf(file) {
  return (await run('pdftotext', ['-layout', file, '-'])).split('\f').slice(0, -1);
}

/** `{ format, width, height }`, and `pixel(x, y)` as `[red, green, blue]`. */
export async function readImage(file) {
  const image = sharp(readFileSync(file));
  const { format, width, height } = await image.metadata();
  const data = await image.removeAlpha().toColourspace('srgb').raw().toBuffer();
  return { format, width, height, pixel: (x, y) => [...data.subarray((y * width + x) * 3).subarray(0, 3)] };
}

export function querySqlite(file, text, ...values) {
  using database = new DatabaseSync(file, { readOnly: true, timeout: 10_000 });
  return database
    .prepare(text)
    .all(...values)
    .map((row) => ({ ...row }));
}
