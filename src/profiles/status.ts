import { readFile } from 'node:fs/promises';
import type { Browser } from '../browser/browser.ts';
import type { Deadline } from '../core/deadline.ts';
import { withoutCredentials } from '../core/text.ts';

const PORT_MS = 5_000;
const RETRY_MS = 20;

/** A running profile, and how a program outside can reach it, if one can. */
export async function statusOf(browser: Browser, deadline: Deadline) {
  return {
    name: browser.name,
    opened_at: browser.openedAt.toISOString(),
    idle_seconds: Math.floor((Date.now() - browser.usedAt.getTime()) / 1000),
    url: browser.selected ? withoutCredentials(browser.selected.url) : null,
    ...(await debugEndpoint(browser, deadline)),
  };
}

async function debugEndpoint({ capabilities, spec: { debugPortFile } }: Browser, deadline: Deadline) {
  const unavailable = (reason: string, note: string) => ({
    cdp_endpoint: null,
    cdp_unavailable: reason,
    cdp_note: note,
  });
  if (!capabilities.ownsProcess) return unavailable('remote', 'Outside debugging cannot work with a remote engine.');
  if (!debugPortFile) {
    return unavailable('debug_off', 'Only the person can turn it on, with: deskhand profile debug NAME on');
  }
  // Chrome writes the file from another thread, and announces nothing over the pipe.
  for (let waited = 0; waited < PORT_MS; waited += RETRY_MS) {
    const port = /^(\d+)\n/.exec(await readFile(debugPortFile, 'utf8').catch(() => ''))?.[1];
    const cdp_note = 'Any program on this machine can use this profile through it.';
    if (port) return { cdp_endpoint: `http://127.0.0.1:${port}`, cdp_unavailable: null, cdp_note };
    await deadline.sleep(RETRY_MS);
  }
  return unavailable('no_port', 'The browser opened no debugging port; a policy may forbid it.');
}
