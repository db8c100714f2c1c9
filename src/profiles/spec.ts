import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { BrowserSpec, LaunchSource } from '../browser/sources/spec.ts';
import type { Settings } from '../core/settings/settings.ts';
import { identityLaunch, identitySetup } from './emulation.ts';
import { executableOf } from './engines.ts';
import { TOOLBAR_HEIGHT } from './identity.ts';
import { openRoute } from './proxy/route.ts';
import { type ProfileRecord, userDataOf } from './record.ts';

export const DEBUG_FLAG = '--remote-debugging-port=0';
export const PORT_FILE = 'DevToolsActivePort';

/** How to start the profile that is stored in `folder`, with automation or without. The caller disposes of `relay`. */
export async function launchOf(profile: ProfileRecord, folder: string, settings: Settings) {
  const executable = executableOf(profile.engine, settings);
  const identity = identityLaunch(profile);
  const { relay, flags } = await openRoute(profile.proxy, settings);
  const source = {
    kind: 'launch',
    userDataDir: userDataOf(folder),
    executable,
    env: identity.env,
    flags: [...identity.flags, ...flags],
    spawned: (pid) => relay?.serve(pid),
  } satisfies LaunchSource;
  return { source, relay };
}

/** How to drive a profile in a browser on this machine. */
export async function localSpec(
  profile: ProfileRecord,
  folder: string,
  settings: Settings,
  headless?: boolean,
): Promise<BrowserSpec> {
  const { source, relay } = await launchOf(profile, folder, settings);
  const { screen, viewport } = profile.identity;
  const flags = [
    ...source.flags,
    `--screen-info={${screen.width}x${screen.height}}`,
    `--window-size=${viewport.width},${viewport.height + TOOLBAR_HEIGHT}`,
    // In a process of its own, a sandboxed `srcdoc` frame runs its first script before it can be given the identity.
    '--disable-features=IsolateSandboxedIframes',
    ...(profile.debug ? [DEBUG_FLAG] : []),
  ];
  const spawned = (pid: number) => {
    // An earlier run's port may now be another program's.
    rmSync(join(source.userDataDir, PORT_FILE), { force: true });
    source.spawned(pid);
  };
  return {
    name: profile.name,
    source: { ...source, flags, headless, spawned },
    setup: identitySetup(profile, false),
    proxied: profile.proxy !== null,
    frozen: true,
    explainFailure: () => relay?.failure,
    stopped: () => relay?.[Symbol.dispose](),
  };
}
