import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { InstanceSpec } from '../browser/instance.ts';
import type { LaunchOptions } from '../browser/sources/launch/process.ts';
import { launchSource } from '../browser/sources/launch/source.ts';
import { DeskhandError } from '../core/error.ts';
import type { Settings } from '../core/settings/settings.ts';
import { quote } from '../core/text.ts';
import { identityLaunch, identitySetup } from './emulation.ts';
import { executableOf } from './engines.ts';
import { TOOLBAR_HEIGHT } from './identity.ts';
import { keyOf } from './names.ts';
import { openRoute } from './proxy/route.ts';
import { type ProfileRecord, readRecord, userDataOf } from './record.ts';

/** How to start the profile that is stored in `folder`, with automation or without. The caller disposes of `relay`. */
export async function launchOptionsOf(profile: ProfileRecord, folder: string, settings: Settings) {
  const executable = executableOf(profile.engine, settings);
  const identity = identityLaunch(profile);
  const { relay, flags } = await openRoute(profile.proxy, settings);
  const options = {
    userDataDir: userDataOf(folder),
    executable,
    env: identity.env,
    flags: [...identity.flags, ...flags],
    spawned: (pid) => relay?.serve(pid),
  } satisfies LaunchOptions;
  return { options, relay };
}

function launchedWith({ created, proxy, debug, force_dark }: ProfileRecord): string {
  return JSON.stringify([created, proxy, debug, force_dark]);
}

/** How to drive a profile in a browser on this machine. */
export async function localSpec(
  profile: ProfileRecord,
  folder: string,
  settings: Settings,
  headless?: boolean,
): Promise<InstanceSpec> {
  const { options, relay } = await launchOptionsOf(profile, folder, settings);
  const { screen, viewport } = profile.identity;
  const flags = [
    ...options.flags,
    `--screen-info={${screen.width}x${screen.height}}`,
    `--window-size=${viewport.width},${viewport.height + TOOLBAR_HEIGHT}`,
    // In a process of its own, a sandboxed `srcdoc` frame runs its first script before it can be given the identity.
    '--disable-features=IsolateSandboxedIframes',
    ...(profile.debug ? ['--remote-debugging-port=0'] : []),
  ];
  const proxied = profile.proxy !== null;
  const portFile = join(options.userDataDir, 'DevToolsActivePort');
  const spawned = (pid: number) => {
    // An earlier run's port may now be another program's.
    rmSync(portFile, { force: true });
    options.spawned(pid);
  };
  const key = keyOf(profile.name);
  // After a crash the profile is not locked, and another process can change or delete it.
  const check = () => {
    if (existsSync(folder) && launchedWith(readRecord(folder)) === launchedWith(profile)) return;
    const cause = `The profile ${quote(profile.name)} was changed or deleted while its browser was down.`;
    throw new DeskhandError('refused', cause, 'Call profile_stop, and then profile_start.');
  };
  const sharing = relay ? {} : { shareAs: key, check };
  return {
    name: profile.name,
    source: launchSource(settings, { ...options, ...sharing, flags, headless, spawned, proxied }),
    exclusive: relay && { key, reason: 'A profile whose proxy needs a relay cannot be shared.' },
    debugPortFile: profile.debug ? portFile : undefined,
    setup: identitySetup(profile, false),
    proxied,
    frozen: true,
    explainFailure: () => relay?.failure,
    stopped: () => relay?.[Symbol.dispose](),
  };
}
