import { constants } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import type { App } from '../../../app/app.ts';
import type { BrowserSource, FileTransfer } from '../source.ts';
import { attach } from './connect.ts';
import { EverydayBrowser, usesSwitch } from './everyday.ts';

/** The user's own downloads must work as before, so the agent's are copied out of the browser's downloads folder. */
const files: FileTransfer = {
  downloadFolder: () => undefined,
  async fetchDownload(_, { filePath }, localPath) {
    if (!filePath) throw new Error('the browser kept the file in its own downloads folder');
    await copyFile(filePath, localPath, constants.COPYFILE_FICLONE);
  },
  uploadPath: async (_, localPath) => localPath,
};

/** The user's running browser, which the settings name. Stopping only disconnects from it. */
export function attachSource(app: App): BrowserSource {
  return {
    capabilities: { ownsProcess: false, local: true, ownContext: false, shared: true, firstTab: 'none' },
    files,
    connect: async () =>
      usesSwitch(app.settings) ? app.use(EverydayBrowser).connect() : { transport: await attach(app.settings) },
  };
}
