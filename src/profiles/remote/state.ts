import { readFileSync } from 'node:fs';
import type { Cookie } from '../../browser/cookies/cookie.ts';
import { codeOf, DeskhandError } from '../../core/error.ts';
import { quote } from '../../core/text.ts';
import type { SiteStorage } from '../../injected/profiles/protocol.ts';

/** What a remote profile saves on this machine, since a grid saves nothing. `sites` is by origin. */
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
    // Starting anyway would overwrite the file with an empty state.
    throw new DeskhandError(
      'failed',
      `The saved logins in ${quote(file)} cannot be read.`,
      'Repair or remove that file.',
    );
  }
}
