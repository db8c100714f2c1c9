import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Settings } from '../core/settings/settings.ts';
import type { InstanceSpec } from './instance.ts';
import { attachSource } from './sources/attach/source.ts';
import { launchSource } from './sources/launch/source.ts';
import { type BrowserSpec, DEFAULT_PROFILE, defaultProfileFolder } from './sources/spec.ts';

export function defaultSpec(settings: Settings): InstanceSpec {
  if (settings.cdpUrl ?? settings.attachUserDataDir ?? settings.attachExePath)
    return { name: DEFAULT_PROFILE, source: attachSource(settings) };
  return { ...launchedIn(defaultProfileFolder(settings), settings), lockKey: DEFAULT_PROFILE };
}

/** Replaces the default profile while another process has it locked. */
export function temporarySpec(settings: Settings, reason: string): InstanceSpec {
  const userDataDir = mkdtempSync(join(tmpdir(), 'deskhand-private-'));
  return {
    ...launchedIn(userDataDir, settings),
    started: ({ notices }) =>
      notices.add(`${reason} A temporary profile is used instead: logins made in it will not last.`),
    stopped: () => rm(userDataDir, { recursive: true, force: true, maxRetries: 3 }),
  };
}

function launchedIn(userDataDir: string, settings: Settings): BrowserSpec {
  // Chrome on Linux takes its proxy from these variables.
  const proxied = Object.keys(process.env).some((name) => /^(https?|all)_proxy$/i.test(name) && process.env[name]);
  return { name: DEFAULT_PROFILE, source: launchSource(settings, { userDataDir }, proxied), proxied };
}
