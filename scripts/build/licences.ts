// Gathers the licence of everything that is shipped inside Deskhand's own files.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, readPackage } from './project.ts';

export const NOTICES = 'THIRD-PARTY-LICENSES.txt';

export function notice(title: string, text: string): string {
  return `${'='.repeat(80)}\n${title}\n${'='.repeat(80)}\n\n${text.trim()}\n\n`;
}

/** The licence notices of the packages that these files belong to. */
export function packageNotices(files: string[]): string {
  const folders = files.flatMap((file) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(file)?.[0] ?? []);
  return [...new Set([...new Set(folders)].sort().map(packageNotice))].join('');
}

/** licenses/ holds the texts for models and libraries whose packages come without one. */
export function vendoredNotices(): string {
  const folder = join(ROOT, 'licenses');
  return readdirSync(folder)
    .map((name) => notice(name.replace(/\.txt$/, '').replaceAll('-', ' '), readFileSync(join(folder, name), 'utf8')))
    .join('');
}

function packageNotice(folder: string): string {
  const { name, version, license, author } = readPackage(folder);
  // The README of a package that holds libvips lists the libraries in it and their licences.
  const isLicence = license?.includes('LGPL') ? /^(readme|license)/i : /^(licen[cs]e|copying|notice)/i;
  const texts = readdirSync(folder)
    .filter((file) => isLicence.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8'));
  if (!license && texts.length === 0) throw new Error(`${name} names no licence, so it cannot be shipped.`);
  const by = typeof author === 'object' ? (author as { name: string }).name : author;
  const text = texts.join('\n') || `Under the ${license} licence${by ? `, by ${by}` : ''}. Its package holds no text.`;
  return notice(`${name} ${version}${license ? ` (${license})` : ''}`, text);
}
