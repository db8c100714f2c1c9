// The installed applications, as the menu of a Linux desktop finds them.
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Application } from '../platform.ts';
import { dataFolders } from './folders.ts';
import { readGroup, splitList } from './key-file.ts';

export interface DesktopEntry extends Application {
  /** The words of `Exec`, with their field codes. */
  command: string[];
  folder?: string;
  mimeTypes: string[];
  /** False for a handler of some files that the menu leaves out. */
  inMenu: boolean;
}

/** Those that open a window. An entry hides any of the same id in a later folder. */
export async function readEntries(): Promise<DesktopEntry[]> {
  const paths = new Map<string, string>();
  for (const folder of dataFolders().map((each) => join(each, 'applications'))) {
    for (const name of await readdir(folder, { recursive: true }).catch(() => [])) {
      const id = name.replaceAll('/', '-');
      if (name.endsWith('.desktop') && !paths.has(id)) paths.set(id, join(folder, name));
    }
  }
  return (await Promise.all([...paths].map(([id, path]) => readEntry(id, path)))).flat();
}

async function readEntry(id: string, path: string): Promise<DesktopEntry[]> {
  const keys = await readGroup(path, 'Desktop Entry');
  const isSet = (key: string) => keys.get(key) === 'true';
  const command = splitCommand(keys.get('Exec') ?? '');
  const name = keys.get('Name');
  if (keys.get('Type') !== 'Application' || isSet('Hidden') || isSet('Terminal') || !name || !command[0]) return [];
  const translated = localeNames().flatMap((locale) => keys.get(`Name[${locale}]`) ?? []);
  const otherNames = [...translated, name, basename(id, '.desktop'), keys.get('GenericName') ?? []].flat();
  return [
    {
      id,
      name: translated[0] ?? name,
      otherNames,
      command,
      folder: keys.get('Path') || undefined,
      mimeTypes: splitList(keys.get('MimeType')),
      inMenu: !isSet('NoDisplay'),
    },
  ];
}

/** `de_DE` and `de` */
function localeNames(): string[] {
  const { LC_ALL, LC_MESSAGES, LANG } = process.env;
  const [locale = ''] = (LC_ALL || LC_MESSAGES || LANG || '').split(/[.@]/);
  return [locale, locale.replace(/_.*/, '')];
}

/** The specification allows only double quotes. Single ones are common too, and every desktop takes them. */
function splitCommand(line: string): string[] {
  const quoted = /"((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)/g;
  const words = line.match(new RegExp(`(?:${quoted.source}|[^\\s"'\\\\])+`, 'g')) ?? [];
  return words.map((word) =>
    word.replace(quoted, (_, double, single, escaped) => double?.replace(/\\(["`$\\])/g, '$1') ?? single ?? escaped),
  );
}
