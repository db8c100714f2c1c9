import { readFileSync } from 'node:fs';
import type { Cookie } from '../../browser/cookies/cookie.ts';
import { codeOf, DeskhandError } from '../../core/error.ts';
import { quote } from '../../core/text.ts';

export interface Database {
  name: string;
  version: number;
  stores: {
    name: string;
    keyPath: string | string[] | null;
    autoIncrement: boolean;
    indexes: { name: string; keyPath: string | string[]; unique: boolean; multiEntry: boolean }[];
    keys: unknown[];
    values: unknown[];
  }[];
}

export interface SiteStorage {
  local: [key: string, value: string][];
  databases: Database[];
}

/** What a remote profile keeps here, since a grid keeps nothing. `sites` is by origin. */
export interface RemoteState {
  cookies: Cookie[];
  sites: Record<string, SiteStorage>;
}

export function readState(file: string): RemoteState {
  try {
    const { cookies, sites } = JSON.parse(readFileSync(file, 'utf8')) as RemoteState;
    return { cookies: [...cookies], sites: { ...sites } };
  } catch (cause) {
    if (codeOf(cause) === 'ENOENT') return { cookies: [], sites: {} };
    // Starting without it would write an empty one over it.
    throw new DeskhandError(
      'failed',
      `The saved logins in ${quote(file)} cannot be read.`,
      'Mend or remove that file.',
    );
  }
}
