import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Protocol } from 'devtools-protocol';
import { explain } from '../../core/error.ts';
import type { Settings } from '../../core/settings/settings.ts';
import { quote } from '../../core/text.ts';
import type { BrowserHandle, BrowserSource } from '../sources/source.ts';
import type { TabEvents } from '../tabs/events.ts';
import { type Download, newDownload } from './download.ts';
import { DownloadFolder } from './download-folder.ts';

interface DownloadOptions {
  settings: Settings;
  profile: string;
  source: BrowserSource;
  /** The events of the agent's tab that holds a frame. Undefined for a frame in any other tab. */
  eventsOfFrame(frameId: string): TabEvents | undefined;
}

/** A profile's downloads, newest first: those under way in `running`, the failed ones, and the finished files. */
export async function listDownloads(settings: Settings, profile: string, running?: Downloads): Promise<Download[]> {
  // A download can finish while the one before it is being stored.
  for (let stored: unknown; stored !== running?.stored; await stored) stored = running?.stored;
  const folder = new DownloadFolder(settings, profile);
  const all = [
    ...(running?.unfinished ?? folder.failed()),
    ...(await folder.finished()).filter((file) => !running?.isAnothers(file)),
  ];
  return all.sort((a, b) => b.modified.localeCompare(a.modified));
}

/** Moves what the agent's tabs download into the profile's folder. No file there is partial or overwritten. */
export class Downloads {
  readonly #browser: BrowserHandle;
  readonly #options: DownloadOptions;
  readonly #active = new Map<string, { download: Download; events: TabEvents | undefined; reported?: boolean }>();
  readonly #folder: DownloadFolder;
  readonly #incomingFolder = () => this.#folder.incoming;
  #stored: Promise<unknown> = Promise.resolve();
  readonly #startedAt = new Date().toISOString();
  readonly #ownPaths = new Set<string | null>();
  #othersDownload = false;

  constructor(browser: BrowserHandle, options: DownloadOptions) {
    this.#browser = browser;
    this.#options = options;
    this.#folder = new DownloadFolder(options.settings, options.profile);
  }

  /** Settles once every finished download is in the profile's folder. */
  get stored(): Promise<unknown> {
    return this.#stored;
  }

  /** The downloads under way. There are none once the browser has ended. */
  get active(): Download[] {
    return this.#browser.session.ended ? [] : [...this.#active.values()].map(({ download }) => download);
  }

  get unfinished(): Download[] {
    return [...this.active, ...this.#folder.failed(this.#browser.session.ended ? undefined : this.#active)];
  }

  /** Whether another client of this browser has downloaded the file, since this one came. */
  isAnothers({ path, modified }: Download): boolean {
    return this.#othersDownload && modified >= this.#startedAt && !this.#ownPaths.has(path);
  }

  /** The names of the downloads under way that no answer has named yet. */
  takeUnreported(): string[] {
    const unreported = [...this.#active.values()].filter(({ reported }) => !reported);
    for (const each of unreported) each.reported = true;
    return unreported.map(({ download }) => download.name);
  }

  start(browserContextId: string | undefined): Promise<unknown> {
    const { session } = this.#browser;
    session.on('Browser.downloadWillBegin', (event) => this.#begin(event));
    session.on('Browser.downloadProgress', (event) => this.#progress(event));
    const downloadPath = this.#options.source.files.downloadFolder(this.#incomingFolder);
    const where = { behavior: downloadPath ? ('allowAndName' as const) : ('default' as const), downloadPath };
    return session.send('Browser.setDownloadBehavior', { ...where, browserContextId, eventsEnabled: true });
  }

  /** Records as failed the downloads that were under way when the browser ended, and removes their partial files. */
  async discard(): Promise<void> {
    await this.stored;
    for (const [guid, { download }] of this.#active) this.#folder.fail(guid, download);
  }

  #begin({ guid, frameId, suggestedFilename }: Protocol.Browser.DownloadWillBeginEvent): void {
    const events = this.#options.eventsOfFrame(frameId);
    if (!events && !this.#options.source.capabilities.ownsProcess) return;
    const download = newDownload(suggestedFilename);
    this.#active.set(guid, { download, events });
    this.#folder.record(guid, download);
    events?.emit('download', download);
  }

  #progress({ guid, state, receivedBytes, filePath }: Protocol.Browser.DownloadProgressEvent): void {
    const { download, events } = this.#active.get(guid) ?? {};
    this.#othersDownload ||= !download;
    if (!download) return;
    download.size = receivedBytes;
    if (state === 'inProgress') return;
    this.#active.delete(guid);
    const place = async (path: string) => {
      if (state === 'canceled') throw new Error('it was cut short or cancelled');
      const finished = { guid, filePath, incomingFolder: this.#incomingFolder };
      return this.#options.source.files.fetchDownload(this.#browser, finished, path);
    };
    this.#stored = this.#stored.then(() => this.#store(guid, download, events, place));
  }

  async #store(
    guid: string,
    download: Download,
    events: TabEvents | undefined,
    place: (path: string) => Promise<void>,
  ): Promise<void> {
    try {
      await place(this.#folder.draftOf(guid));
      const path = await this.#folder.keep(guid, download.name);
      this.#ownPaths.add(path);
      const { size } = await stat(path);
      this.#folder.forget(guid);
      Object.assign(download, { name: basename(path), path, size, state: 'completed' });
      this.#browser.notices.add(`Downloaded ${quote(path)} (${size} bytes).`);
    } catch (error) {
      download.state = 'failed';
      this.#folder.fail(guid, download);
      const [cause, ...remedy] = explain(error).split('\n');
      this.#browser.notices.add([`The download of ${quote(download.name)} failed: ${cause}.`, ...remedy].join(' '));
    }
    events?.emit('download', download);
  }
}
