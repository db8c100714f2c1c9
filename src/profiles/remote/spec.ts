import { join } from 'node:path';
import type { InstanceSpec } from '../../browser/instance.ts';
import { remoteSource } from '../../browser/sources/remote.ts';
import { identityLaunch, identitySetup } from '../emulation.ts';
import { keyOf } from '../names.ts';
import type { ProfileRecord } from '../record.ts';
import { GridFiles } from './files.ts';
import { LoginKeeper } from './keeper.ts';

const BROWSERLESS_PATH = /^\/((chromium|chrome|edge)\/?)?$/;

/** How to drive the profile that is stored in `folder` in a browser on a grid. */
export function remoteSpec(profile: ProfileRecord, folder: string): InstanceSpec {
  const keeper = new LoginKeeper(join(folder, 'logins.json'));
  const files = new GridFiles();
  const giveIdentity = identitySetup(profile, true);
  return {
    name: profile.name,
    source: remoteSource(endpointOf(profile), files),
    exclusive: { key: keyOf(profile.name), reason: 'A profile on a grid cannot be shared.' },
    frozen: true,
    setup(target) {
      if (target.tab && target.type === 'page') keeper.mirror.follow(target.tab);
      return giveIdentity(target);
    },
    started: (browser) => keeper.restore(browser),
    beforeDocument: ({ origin }) => keeper.restoreSite(origin),
    async stopping(browser) {
      await Promise.all([keeper.finish(), files.emptyUploads(browser).catch(() => {})]);
    },
    // If the connection has dropped `stopping` does not run, and the last known state must still be saved.
    stopped: () => keeper.finish(),
  };
}

/**
 * Browserless has its own CDP connection to the browser. By default it sets a viewport on each new page, overriding the
 * profile's. It also resumes service workers at once, so only a launch flag can set their language in time.
 */
function endpointOf(profile: ProfileRecord): string {
  const { engine } = profile;
  const url = new URL(engine);
  if (!url.protocol.startsWith('ws') || !BROWSERLESS_PATH.test(url.pathname) || url.searchParams.has('launch'))
    return engine;
  const launch = { defaultViewport: null, args: identityLaunch(profile).flags };
  return `${engine}${url.search ? '&' : '?'}launch=${encodeURIComponent(JSON.stringify(launch))}`;
}
