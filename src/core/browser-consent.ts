// Whether a browser may be debugged is the person's to decide. While a browser asks them, the process that made it ask
// holds a lock that every Deskhand of this user can see, whatever its home folder, and their desktop input stays away.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { userRuntimeFolder } from './local-socket.ts';
import { lockHolder, takeLock } from './lock.ts';

const MARK = /^consent-(any|\d+)-[\da-f-]+\.lock$/;
const BROWSER_PROGRAM = /chrom(e|ium)|\bedge\b|msedge|brave/i;
/** The page with the remote-debugging switch. Browsers do not translate its title. */
const SWITCH_PAGE = /^Inspect with \w+ Developer Tools/;

/** Until the result is disposed of, that browser may show its "Allow remote debugging?". With no pid, any may. */
export function awaitingConsent(browserPid: number | undefined): Disposable {
  return takeLock(join(userRuntimeFolder(), `consent-${browserPid ?? 'any'}-${crypto.randomUUID()}.lock`));
}

/** Whether input to this window could answer that question, or turn the switch on. */
export function couldGiveConsent(window: { processId: number; processName: string; title: string }): boolean {
  if (!BROWSER_PROGRAM.test(window.processName)) return false;
  if (SWITCH_PAGE.test(window.title)) return true;
  const folder = userRuntimeFolder();
  return readdirSync(folder).some((name) => {
    const browser = MARK.exec(name)?.[1];
    if (browser === undefined) return false;
    if (lockHolder(join(folder, name))) return browser === 'any' || Number(browser) === window.processId;
    rmSync(join(folder, name), { force: true });
    return false;
  });
}
