// A tool overwrites only a file of the kind that it writes, so that a wrong path cannot destroy a person's source code.
import { open } from 'node:fs/promises';
import { extname } from 'node:path';
import { DeskhandError } from '../core/error.ts';

export type FileKind = 'picture' | 'pdf' | 'csv' | 'json' | 'markdown' | 'text';

interface Kind {
  name: string;
  extensions: string[];
  /** How such a file starts, read as Latin-1. It identifies one that was saved under any other name. */
  signature?: RegExp;
}

const KINDS: Record<FileKind, Kind> = {
  picture: {
    name: 'a picture',
    extensions: ['.png', '.jpg', '.jpeg', '.webp'],
    signature: /^(\x89PNG|\xff\xd8\xff|RIFF.{4}WEBP)/s,
  },
  pdf: { name: 'a PDF', extensions: ['.pdf'], signature: /^%PDF-/ },
  csv: { name: 'a CSV file', extensions: ['.csv', '.txt'] },
  json: { name: 'a JSON file', extensions: ['.json', '.txt'] },
  markdown: { name: 'a Markdown file', extensions: ['.md', '.markdown', '.txt'] },
  text: { name: 'a text file', extensions: ['.txt', '.md', '.log'] },
};
const SIGNATURE_BYTES = 12;

/** Throws unless the existing file at `path` is of that kind. */
export async function assertKind(path: string, kind: FileKind): Promise<void> {
  const { name, extensions, signature } = KINDS[kind];
  if (extensions.includes(extname(path).toLowerCase()) || signature?.test(await startOf(path))) return;
  throw new DeskhandError(
    'refused',
    `${path} exists and is not ${name}, so it is never overwritten with one.`,
    `Choose a new path, or one that ends in ${extensions.join(', ')}.`,
  );
}

async function startOf(path: string): Promise<string> {
  await using file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(SIGNATURE_BYTES));
  return buffer.toString('latin1');
}
