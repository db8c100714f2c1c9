import type { App } from '../app/app.ts';
import { lockHolder } from '../core/lock.ts';
import type { Settings } from '../core/settings/settings.ts';
import type { InstanceSpec } from './instance.ts';
import { attachSource } from './sources/attach/source.ts';
import { lockPath } from './sources/launch/lock.ts';
import { proxyVariables } from './sources/launch/process.ts';
import { launchSource } from './sources/launch/source.ts';
import { type BrowserSpec, DEFAULT_PROFILE, defaultProfileFolder } from './sources/spec.ts';
import { sweepTemporaryProfiles, temporaryProfile } from './temporary-profile.ts';

export function defaultSpec(app: App): InstanceSpec {
  const { settings } = app;
  const sweeping = sweepTemporaryProfiles();
  const stopped = () => sweeping;
  if (settings.attach ?? settings.cdpUrl ?? settings.attachUserDataDir ?? settings.attachExePath)
    return { name: DEFAULT_PROFILE, source: attachSource(app), stopped };
  return { ...launchedIn(defaultProfileFolder(settings), settings, DEFAULT_PROFILE), stopped };
}

/** Replaces the default profile while a process that cannot share it has it. */
export function temporarySpec(settings: Settings, reason: string): InstanceSpec {
  const { userDataDir, remove } = temporaryProfile();
  const consequence = 'A temporary profile is used instead: it has no logins, and those made in it will not last.';
  const lock = lockPath(settings, DEFAULT_PROFILE);
  let waitsForLock = lockHolder(lock) !== undefined;
  return {
    ...launchedIn(userDataDir, settings),
    started: ({ notices }) => notices.add(`${reason} ${consequence} After browser_close, the profile is tried again.`),
    used({ notices }) {
      if (!waitsForLock || lockHolder(lock)) return;
      waitsForLock = false;
      notices.add(
        'This is still the temporary profile. The default one, with its logins, is free now: browser_close goes back to it.',
      );
    },
    stopped: remove,
  };
}

function launchedIn(userDataDir: string, settings: Settings, shareAs?: string): BrowserSpec {
  const proxied = proxyVariables().length > 0;
  return { name: DEFAULT_PROFILE, source: launchSource(settings, { userDataDir, proxied, shareAs }), proxied };
}
