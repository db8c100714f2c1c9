import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './project.ts';

/** Copies the character maps, with their licence, that PDF.js needs to read Chinese, Japanese and Korean text. */
export function copyCharacterMaps(dist: string): void {
  cpSync(join(ROOT, 'node_modules/pdfjs-dist/cmaps'), join(dist, 'cmaps'), { recursive: true });
}
