import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Settings } from '../../core/settings/settings.ts';
import { type BrowserSpec, DEFAULT_PROFILE, defaultProfileFolder } from './spec.ts';

/** Chrome on Linux takes its proxy from these. */
const proxied = () => Object.keys(process.env).some((name) => /^(https?|all)_proxy$/i.test(name) && process.env[name]);

export function defaultSpec(settings: Settings): BrowserSpec {
  if (settings.cdpUrl ?? settings.attachUserDataDir ?? settings.attachExePath)
    return { name: DEFAULT_PROFILE, source: { kind: 'attach' } };
  const userDataDir = defaultProfileFolder(settings);
  return {
    name: DEFAULT_PROFILE,
    lockKey: DEFAULT_PROFILE,
    source: { kind: 'launch', userDataDir },
    proxied: proxied(),
  };
}

/** Stands in for the default profile while another process has it. */
export function temporarySpec(reason: string): BrowserSpec {
  const userDataDir = mkdtempSync(join(tmpdir(), 'deskhand-private-'));
  return {
    name: DEFAULT_PROFILE,
    source: { kind: 'launch', userDataDir },
    proxied: proxied(),
    started: ({ notices }) =>
      notices.add(`${reason} A temporary profile is used instead: logins made in it will not last.`),
    stopped: () => rm(userDataDir, { recursive: true, force: true, maxRetries: 3 }),
  };
}
