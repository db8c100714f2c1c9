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
import type { Relay } from './proxy/relay.ts';
import { openRoute } from './proxy/route.ts';
import { type ProfileRecord, readRecord, userDataOf } from './record.ts';

/** How to start the profile that is stored in `folder`, with automation or without, but for its proxy. */
export function launchOptionsOf(profile: ProfileRecord, folder: string, settings: Settings) {
  const executable = executableOf(profile.engine, settings);
  return { userDataDir: userDataOf(folder), executable, ...identityLaunch(profile) } satisfies LaunchOptions;
}

function launchedWith({ created, proxy, debug, force_dark }: ProfileRecord): string {
  return JSON.stringify([created, proxy, debug, force_dark]);
}

/** How to drive a profile in a browser on this machine. */
export function localSpec(
  profile: ProfileRecord,
  folder: string,
  settings: Settings,
  headless?: boolean,
): InstanceSpec {
  const options = launchOptionsOf(profile, folder, settings);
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
  let relay: Relay | undefined;
  const source = launchSource(settings, {
    ...options,
    flags,
    headless,
    proxied,
    shareAs: keyOf(profile.name),
    async beforeLaunch() {
      // After a crash the profile is not locked, and another process can change or delete it.
      if (!existsSync(folder) || launchedWith(readRecord(folder)) !== launchedWith(profile)) {
        const cause = `The profile ${quote(profile.name)} was changed or deleted while its browser was down.`;
        throw new DeskhandError('refused', cause, 'Call profile_stop, and then profile_start.');
      }
      relay?.[Symbol.dispose]();
      const route = await openRoute(profile.proxy, settings);
      relay = route.relay;
      return route.flags;
    },
    spawned(pid) {
      // An earlier run's port may now be another program's.
      rmSync(portFile, { force: true });
      relay?.serve(pid);
    },
    beforeSharing: () => relay?.moveToOwnProcess(),
  });
  return {
    name: profile.name,
    source,
    debugPortFile: profile.debug ? portFile : undefined,
    setup: identitySetup(profile, false),
    proxied,
    frozen: true,
    explainFailure: () => relay?.failure,
    stopped: () => relay?.[Symbol.dispose](),
  };
}
