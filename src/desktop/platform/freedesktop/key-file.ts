// The text format of desktop entries and mimeapps.list, by the Desktop Entry Specification.
import { readFile } from 'node:fs/promises';

const ESCAPES: Record<string, string> = { s: ' ', n: '\n', t: '\t', r: '\r', '\\': '\\' };

/** The keys of one group. A file that cannot be read has none. */
export async function readGroup(path: string, group: string): Promise<Map<string, string>> {
  const keys = new Map<string, string>();
  let inGroup = false;
  for (const line of (await readFile(path, 'utf8').catch(() => '')).split('\n').map((each) => each.trim())) {
    if (line.startsWith('[')) inGroup = line === `[${group}]`;
    const [, key, value = ''] = (inGroup && /^([^#=][^=]*?)\s*=\s*(.*)$/.exec(line)) || [];
    if (key)
      keys.set(
        key,
        value.replace(/\\(.)/g, (written, letter) => ESCAPES[letter] ?? written),
      );
  }
  return keys;
}

export function splitList(value = ''): string[] {
  return value.split(';').filter(Boolean);
}
