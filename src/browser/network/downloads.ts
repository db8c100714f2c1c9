import { hash } from 'node:crypto';
import { chmod, open, readdir, rm, stat } from 'node:fs/promises';
import { join, parse } from 'node:path';
import type { Protocol } from 'devtools-protocol';
import { codeOf, messageOf } from '../../core/error.ts';
import { homeFolder } from '../../core/settings/home.ts';
import type { Settings } from '../../core/settings/settings.ts';
import { quote } from '../../core/text.ts';
import type { BrowserHandle, BrowserSource } from '../sources/source.ts';
import { DEFAULT_PROFILE } from '../sources/spec.ts';
import type { TabEvents } from '../tabs/events.ts';
import { type Download, newDownload } from './download.ts';

interface DownloadOptions {
  settings: Settings;
  profile: string;
  source: BrowserSource;
  /** The events of the agent's tab that holds a frame. Undefined for a frame in any other tab. */
  eventsOfFrame(frameId: string): TabEvents | undefined;
}

const FAILURES_KEPT = 20;

function folderOf(settings: Settings, profile: string, ...parts: string[]): string {
  // A long name in another script can exceed the length of a file name.
  const own = Buffer.byteLength(profile) > 200 ? hash('sha1', profile) : profile;
  return homeFolder(settings, 'downloads', ...(profile === DEFAULT_PROFILE ? [] : ['profiles', own]), ...parts);
}

/** A profile's downloads, newest first: the unfinished and failed ones of `running`, and the finished files. */
export async function listDownloads(settings: Settings, profile: string, running?: Downloads): Promise<Download[]> {
  await running?.stored;
  const folder = folderOf(settings, profile);
  const files = await Promise.all(
    (await readdir(folder)).map(async (name): Promise<Download[]> => {
      const path = join(folder, name);
      const found = await stat(path).catch(() => undefined);
      if (!found?.isFile()) return [];
      return [{ name, path, size: found.size, modified: found.mtime.toISOString(), state: 'completed' }];
    }),
  );
  const all = [...(running?.unfinished ?? []), ...files.flat()];
  return all.sort((a, b) => b.modified.localeCompare(a.modified));
}

/** Moves what the agent's tabs download into the profile's folder. No file there is partial or overwritten. */
export class Downloads {
  readonly #browser: BrowserHandle;
  readonly #options: DownloadOptions;
  readonly #active = new Map<string, { download: Download; events: TabEvents | undefined; reported?: boolean }>();
  readonly #failed: Download[] = [];
  readonly #incomingFolder = () => this.#folder('.incoming');
  #stored: Promise<unknown> = Promise.resolve();

  constructor(browser: BrowserHandle, options: DownloadOptions) {
    this.#browser = browser;
    this.#options = options;
  }

  /** Settles once every finished download is in the profile's folder. */
  get stored(): Promise<unknown> {
    return this.#stored;
  }

  get unfinished(): Download[] {
    return [...this.#active.values().map(({ download }) => download), ...this.#failed];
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

  /** Removes the partial files of downloads that were under way when the browser ended. */
  async discard(): Promise<void> {
    await this.stored;
    const partial = [...this.#active.keys()].map((guid) => join(this.#incomingFolder(), `${guid}.crdownload`));
    await Promise.all(partial.map((path) => rm(path, { force: true })));
  }

  #folder(...parts: string[]): string {
    return folderOf(this.#options.settings, this.#options.profile, ...parts);
  }

  #begin({ guid, frameId, suggestedFilename }: Protocol.Browser.DownloadWillBeginEvent): void {
    const events = this.#options.eventsOfFrame(frameId);
    if (!events && !this.#options.source.capabilities.ownsProcess) return;
    const download = newDownload(suggestedFilename);
    this.#active.set(guid, { download, events });
    events?.emit('download', download);
  }

  #progress({ guid, state, receivedBytes, filePath }: Protocol.Browser.DownloadProgressEvent): void {
    const { download, events } = this.#active.get(guid) ?? {};
    if (!download) return;
    download.size = receivedBytes;
    if (state === 'inProgress') return;
    this.#active.delete(guid);
    const place = async (path: string) => {
      if (state === 'canceled') throw new Error('it was cut short or cancelled');
      const finished = { guid, filePath, incomingFolder: this.#incomingFolder };
      return this.#options.source.files.fetchDownload(this.#browser, finished, path);
    };
    this.#stored = this.#stored.then(() => this.#store(download, events, place));
  }

  async #store(
    download: Download,
    events: TabEvents | undefined,
    place: (path: string) => Promise<void>,
  ): Promise<void> {
    let path: string | undefined;
    try {
      path = await reserve(this.#folder(), download.name);
      await place(path);
      await chmod(path, 0o600);
      const { size } = await stat(path);
      Object.assign(download, { name: parse(path).base, path, size, state: 'completed' });
      this.#browser.notices.add(`Downloaded ${quote(path)} (${size} bytes).`);
    } catch (error) {
      if (path) await rm(path, { force: true }).catch(() => {});
      download.state = 'failed';
      if (this.#failed.push(download) > FAILURES_KEPT) this.#failed.shift();
      this.#browser.notices.add(`The download of ${quote(download.name)} failed: ${messageOf(error)}.`);
    }
    events?.emit('download', download);
  }
}

/** Makes an empty file under the first free name: `report.pdf`, `report (1).pdf`. */
async function reserve(folder: string, wanted: string): Promise<string> {
  const extension = /(\.tar)?\.[^.]{1,16}$/.exec(wanted)?.[0] ?? '';
  const stem = [...wanted.slice(0, wanted.length - extension.length)];
  while (Buffer.byteLength(stem.join('')) > 180) stem.pop();
  for (let copy = 0; ; copy++) {
    const path = join(folder, `${stem.join('')}${copy > 0 ? ` (${copy})` : ''}${extension}`);
    try {
      await (await open(path, 'wx', 0o600)).close();
      return path;
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
  }
}
