// Pages of labels in faces and texts that the recogniser was not trained on: see training/packages.txt.
import { execFileSync } from 'node:child_process';
import { randomFrom } from './generated.ts';

/** By the name of their gettext folder: the name of Tesseract's data. */
export const LANGUAGES = {
  de: 'deu',
  fr: 'fra',
  es: 'spa',
  pl: 'pol',
  cs: 'ces',
  tr: 'tur',
  ru: 'rus',
  el: 'ell',
  vi: 'vie',
};

const FACES = ['Lato', 'PT Sans', 'Clear Sans', 'Go', 'PT Serif'];
const CODE_FACES = ['JetBrains Mono', 'Lato', 'PT Mono', 'PT Sans', 'Go Mono', 'Clear Sans'];
/** In these, a capital I and a small l are the same stroke. */
export const FACES_WITH_SAME_I_AND_L = ['Lato'];
const COLOURS = ['#1f2328;background:#fff', '#d4d4d4;background:#1e1e1e', '#2e3436;background:#f6f5f4'];
const [COLUMNS, ROWS] = [5, 24];

function page(seed: number, faces: string[], label: () => string): string {
  const random = randomFrom(seed);
  const columns = Array.from({ length: COLUMNS }, (_, column) => {
    const face = faces[(seed + column) % faces.length] ?? '';
    if (!execFileSync('fc-list', [face]).length) throw new Error(`The font ${face} is not installed.`);
    const lines = Array.from({ length: ROWS }, () => `<p>${label().replaceAll('&', '&amp;').replaceAll('<', '&lt;')}`);
    return `<div style="font:${12 + random(5)}px '${face}'">${lines.join('')}</div>`;
  });
  return `<!doctype html><meta charset="utf-8"><style>p{margin:0;height:42px;white-space:pre}
    body{margin:24px;display:grid;grid-template-columns:repeat(${COLUMNS},1fr);color:${COLOURS[seed % 3]}}</style>${columns.join('')}`;
}

/** The short messages of Pidgin and Thunar. Tuning and reporting each get one half of them. */
function messagesIn(language: string, tuning: boolean): string[] {
  const catalogues = ['pidgin', 'thunar'].map((name) => `/usr/share/locale/${language}/LC_MESSAGES/${name}.mo`);
  const source = execFileSync('msgunfmt', ['--no-wrap', ...catalogues], { encoding: 'utf8', maxBuffer: 2 ** 26 });
  const messages = [...source.matchAll(/^msgstr "([^\\%<\n]{3,32})"$/gm)].map(([, text = '']) =>
    text.replace('_', '').replace(/\s+/g, ' ').trim().normalize(),
  );
  // Chinese characters are twice as wide, and a label must fit its column.
  const fits = (text: string) => text.replace(/[\u3000-\uffef]/g, '..').length <= 36;
  return [...new Set(messages.filter(fits))].filter((_, at) => at % 2 === Number(tuning));
}

export function messagesPage(seed: number, language: string, tuning: boolean): string {
  const [random, messages] = [randomFrom(seed), messagesIn(language, tuning)];
  const faces = /^(zh|ja|ko)/.test(language) ? ['Noto Sans CJK SC', 'Noto Serif CJK SC'] : FACES;
  return page(seed, faces, () => messages[random(messages.length)] ?? '');
}

/** Codes, sums and paths, in which no dictionary helps. */
export function codesPage(seed: number): string {
  const random = randomFrom(seed);
  const pick = (list: string | string[]) => list[random(list.length)] ?? '';
  const some = (count: number, list: string) => Array.from({ length: count }, () => pick(list)).join('');
  const digits = (count: number) => some(count, '0123456789');
  const capitals = (count: number) => some(count, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ');
  const hex = (count: number) => some(count, '0123456789abcdef');
  const name = () =>
    pick('invoice lsof sshd kubectl nginx ledger await items payroll Q3 libssl utf8 tmp wwwroot'.split(' '));
  const kinds = [
    () => `${pick('€£$¥₹')}${1 + random(99)},${digits(3)}.${digits(2)}`,
    () => `${pick(['', '-'])}${1 + random(999)}.${digits(3)},${digits(2)} ${pick(['€', 'zł', 'Kč', 'CHF'])}`,
    () => `${random(500)}.${digits(1)} ${pick(['kW', 'kWh', 'MiB', 'm²', '°C', 'mV', '%', 'km/h'])}`,
    () => `${pick('½¼¾')} ${pick(['cup', 'tsp', 'in'])}`,
    () => `${capitals(1)}${digits(2)}`,
    () => `${capitals(3)}-${digits(4)}-${capitals(1)}${digits(2)}`,
    () => `${capitals(2)}${digits(2)} ${digits(4)} ${digits(4)} ${digits(4)}`,
    () => `${hex(8)}-${hex(4)}`,
    () => `${random(256)}.${random(256)}.${random(256)}.${random(256)}:${digits(4)}`,
    () => `/var/${name()}/${name()}_${digits(2)}.log`,
    () => `C:\\Users\\${name()}\\${name()}.xlsx`,
    () => `${name()}[${random(12)}].${name()}()`,
    () => `${name()}.${name()}@example.org`,
    () => `20${digits(2)}-0${1 + random(9)}-1${digits(1)}T0${digits(1)}:4${digits(1)}Z`,
  ];
  return page(seed, CODE_FACES, () => kinds[random(kinds.length)]?.() ?? '');
}
