import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import type { Protocol } from 'devtools-protocol';
import type { Settings } from '../../../core/settings/settings.ts';
import type { BrowserSource, FileTransfer, SourceConnection } from '../source.ts';
import { hostFlags } from './flags.ts';
import { BrowserProcess, type LaunchOptions } from './process.ts';
import { restoreUnsavedCookies, writeUnsavedCookies } from './unsaved-cookies.ts';

const files: FileTransfer = {
  downloadFolder: (incomingFolder) => incomingFolder(),
  fetchDownload: (_, { guid, incomingFolder }, localPath) => rename(join(incomingFolder(), guid), localPath),
  uploadPath: async (_, localPath) => localPath,
};

/** A browser that Deskhand starts as its child process, and drives over a pipe. */
export function launchSource(settings: Settings, options: LaunchOptions, proxied: boolean): BrowserSource {
  const flags = [...(proxied ? [] : hostFlags(settings)), ...(options.flags ?? [])];
  return {
    capabilities: { ownsProcess: true, local: true, ownContext: false, shared: false, firstTab: 'existing' },
    files,
    connect: async () => launch(settings, { ...options, flags }),
  };
}

function launch(settings: Settings, options: LaunchOptions): SourceConnection {
  const child = new BrowserProcess(settings, options);
  let cookies: Protocol.Network.Cookie[] | undefined;
  return {
    transport: child.transport,
    headless: child.headless,
    restore: (session) => restoreUnsavedCookies(options.userDataDir, session),
    async beforeStop(session) {
      cookies = (await session.send('Storage.getCookies').catch(() => {}))?.cookies;
    },
    async stop(ms) {
      // Chrome saves its state and exits when its pipe closes.
      const exitedInTime = await child.end(ms);
      if (!exitedInTime && cookies) await writeUnsavedCookies(options.userDataDir, cookies);
    },
    startFailure: () => child.failure(),
  };
}
