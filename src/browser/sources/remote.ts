import { connectTo } from './attach/connect.ts';
import type { BrowserSource, FileTransfer } from './source.ts';

/** A browser on a grid. The profile gets a browser context there, which is disposed of when the connection closes. */
export function remoteSource(endpoint: string, files: FileTransfer): BrowserSource {
  return {
    capabilities: { ownsProcess: false, local: false, ownContext: true, shared: false, firstTab: 'new' },
    files,
    connect: async () => ({ transport: await connectTo(endpoint) }),
  };
}
