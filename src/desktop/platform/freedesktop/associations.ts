// Which application opens a file, by the Shared MIME-info Database and the MIME Applications Associations.
import { readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { DesktopEntry } from './entries.ts';
import { configFolders, dataFolders } from './folders.ts';
import { readGroup, splitList } from './key-file.ts';

/** The person's choice for the file's type, or else an application that takes it. Its supertypes come after it. */
export async function entryForFile(path: string, entries: DesktopEntry[]): Promise<DesktopEntry | undefined> {
  const defaults = await Promise.all(associationFiles().map((file) => readGroup(file, 'Default Applications')));
  for (const type of await mimeTypesOf(path)) {
    const chosen = defaults.flatMap((keys) => splitList(keys.get(type)));
    // Of those that take it, the one that takes the fewest others is most likely made for it.
    const takers = entries
      .filter(({ mimeTypes }) => mimeTypes.includes(type))
      .sort((a, b) => Number(b.inMenu) - Number(a.inMenu) || a.mimeTypes.length - b.mimeTypes.length);
    const [entry] = [...chosen.flatMap((id) => entries.filter((each) => each.id === id)), ...takers];
    if (entry) return entry;
  }
  return undefined;
}

function associationFiles(): string[] {
  const desktops = (process.env.XDG_CURRENT_DESKTOP ?? '').toLowerCase().split(':').filter(Boolean);
  const names = [...desktops.map((desktop) => `${desktop}-mimeapps.list`), 'mimeapps.list'];
  const folders = [...configFolders(), ...dataFolders().map((folder) => join(folder, 'applications'))];
  return folders.flatMap((folder) => names.map((name) => join(folder, name)));
}

/** By the longest extension that is known. */
async function mimeTypesOf(path: string): Promise<string[]> {
  if ((await stat(path)).isDirectory()) return ['inode/directory'];
  const name = basename(path).toLowerCase();
  const [[, type] = []] = (await readDatabase('globs2', ':'))
    .filter(([, , glob = '']) => glob.startsWith('*.') && name.endsWith(glob.slice(1).toLowerCase()))
    .sort(([, , a = ''], [, , b = '']) => b.length - a.length);
  if (!type) return [];
  const subclasses = await readDatabase('subclasses', ' ');
  const types = new Set([type]);
  for (const each of types) for (const [child, parent = each] of subclasses) if (child === each) types.add(parent);
  return [...types];
}

async function readDatabase(name: string, separator: string): Promise<string[][]> {
  const files = dataFolders().map((folder) => readFile(join(folder, 'mime', name), 'utf8').catch(() => ''));
  return (await Promise.all(files)).flatMap((text) => text.split('\n').map((line) => line.split(separator)));
}
