import { hash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { DeskhandError } from '../../../core/error.ts';
import type { Settings } from '../../../core/settings/settings.ts';
import { Connection } from '../../cdp/connection.ts';
import { autoAttach } from '../../tabs/prepare.ts';
import { joinOrLock } from '../shared/join.ts';
import { Launcher, type Sharing } from '../shared/launcher.ts';
import type { BrowserSettings } from '../shared/protocol.ts';
import type { BrowserSource, FileTransfer, SourceConnection } from '../source.ts';
import { findBrowser } from './find.ts';
import { hostFlags } from './flags.ts';
import { lockPath } from './lock.ts';
import { BrowserProcess, hasDisplay, type LaunchOptions, proxyVariables } from './process.ts';
import { takeOverFolder } from './singleton.ts';
import { hasUnsavedCookies, readUnsavedCookies, removeUnsavedCookies, restoreCookies } from './unsaved-cookies.ts';

const HEADLESS = '--headless';
const SAVE_MS = 10_000;

export interface SourceOptions extends LaunchOptions {
  /** Its traffic goes through a proxy, which resolves the host names. */
  proxied: boolean;
  /** The lock under which other clients share the browser. With none, the caller keeps them out. */
  shareAs?: string;
  /** Runs under that lock, each time that this client is the one to launch the browser. Returns more flags. */
  beforeLaunch?(): Promise<string[]>;
  /** Runs before a second client joins a browser that this one launched. */
  beforeSharing?(): Promise<void> | undefined;
}

const files: FileTransfer = {
  downloadFolder: (incomingFolder) => incomingFolder(),
  fetchDownload: (_, { guid, incomingFolder }, localPath) => rename(join(incomingFolder(), guid), localPath),
  uploadPath: async (_, localPath) => localPath,
};

/** A browser that Deskhand launches, and drives over a pipe. If another client has launched it, this one joins it. */
export function launchSource(settings: Settings, options: SourceOptions): BrowserSource {
  return {
    capabilities: { ownsProcess: true, local: true, ownContext: false, shared: false, firstTab: 'existing' },
    files,
    connect: () =>
      options.shareAs === undefined
        ? launch(settings, options)
        : joinOrLaunch(settings, options, lockPath(settings, options.shareAs)),
  };
}

/** A window without automation cannot be given cookies, so a browser with none starts first and saves them. */
export async function saveUnsavedCookies(options: LaunchOptions, settings: Settings): Promise<void> {
  if (!hasUnsavedCookies(options.userDataDir)) return;
  const { transport, restore, stop } = await launch(settings, { ...options, headless: true, proxied: false });
  const ignore = () => {};
  const closed = () => connection.close(new DeskhandError('unavailable', 'The browser closed or crashed.'));
  const connection = new Connection(transport, { attached: ignore, detached: ignore, closed });
  try {
    // Writing them to disk needs a session with a tab.
    await connection.root.send('Target.setAutoAttach', { ...autoAttach('page'), waitForDebuggerOnStart: false });
    await restore?.(connection.root);
  } finally {
    await stop?.(SAVE_MS);
  }
}

async function joinOrLaunch(settings: Settings, options: SourceOptions, path: string): Promise<SourceConnection> {
  const wanted = browserSettings(settings, options);
  const found = await joinOrLock(path, wanted);
  if ('link' in found) {
    const { link, running } = found;
    const headless = running[HEADLESS] === 'true';
    const lacksWindow = headless && wanted[HEADLESS] === undefined && hasDisplay(process.env);
    const notice = lacksWindow ? 'Another client had started this browser, without a window.' : undefined;
    return { transport: link, hub: link, headless, joined: true, notice, stop: (ms) => link.left(ms) };
  }
  try {
    const { beforeSharing } = options;
    return await launch(settings, options, { lock: found.lock, lockPath: path, settings: wanted, beforeSharing });
  } catch (error) {
    found.lock[Symbol.dispose]();
    throw error;
  }
}

async function launch(settings: Settings, options: SourceOptions, sharing?: Sharing): Promise<SourceConnection> {
  const { userDataDir } = options;
  const routeFlags = (await options.beforeLaunch?.()) ?? [];
  await takeOverFolder(userDataDir);
  const unsaved = readUnsavedCookies(userDataDir);
  const flags = [...(options.proxied ? [] : hostFlags(settings)), ...(options.flags ?? []), ...routeFlags];
  const child = new BrowserProcess(settings, { ...options, flags });
  const { headless } = child;
  const running = sharing && { ...sharing, settings: { ...sharing.settings, [HEADLESS]: String(headless) } };
  const launcher = new Launcher(child, running);
  return {
    transport: launcher.link,
    hub: launcher.link,
    headless,
    async restore(session) {
      if (unsaved) {
        await restoreCookies(session, unsaved);
        await launcher.flush();
        removeUnsavedCookies(userDataDir);
      }
      await launcher.listen();
    },
    stop: (ms) => launcher.stop(ms),
    startFailure: () => child.failure(),
  };
}

/** What no client can have for its own tabs alone. Values are hashed, since a proxy's variable may hold its password. */
function browserSettings(settings: Settings, options: SourceOptions): BrowserSettings {
  const digest = (value: unknown) => hash('sha256', JSON.stringify(value));
  const headless = options.headless ?? settings.headless;
  const { onlyHost, blockHost, trustCertificate } = settings;
  return {
    [HEADLESS]: headless === undefined ? undefined : String(headless),
    '--browser-path': digest(realpathSync(options.executable ?? findBrowser(settings))),
    '--only-host or --block-host': digest([onlyHost.toSorted(), blockHost.toSorted()]),
    // A connection that one client's tab has opened is used by the others' too.
    '--trust-certificate': digest(trustCertificate.toSorted()),
    'proxy in its environment': digest(process.platform === 'linux' && proxyVariables()),
    identity: digest([options.flags, options.env]),
  };
}
