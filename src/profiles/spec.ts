import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { InstanceSpec } from '../browser/instance.ts';
import type { LaunchOptions } from '../browser/sources/launch/process.ts';
import { launchSource } from '../browser/sources/launch/source.ts';
import type { Settings } from '../core/settings/settings.ts';
import { identityLaunch, identitySetup } from './emulation.ts';
import { executableOf } from './engines.ts';
import { TOOLBAR_HEIGHT } from './identity.ts';
import { openRoute } from './proxy/route.ts';
import { type ProfileRecord, userDataOf } from './record.ts';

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
  return {
    name: profile.name,
    source: launchSource(settings, { ...options, flags, headless, spawned }, proxied),
    debugPortFile: profile.debug ? portFile : undefined,
    setup: identitySetup(profile, false),
    proxied,
    frozen: true,
    explainFailure: () => relay?.failure,
    stopped: () => relay?.[Symbol.dispose](),
  };
}
