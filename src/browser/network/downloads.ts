import { hash } from 'node:crypto';
import { constants } from 'node:fs';
import { chmod, copyFile, open, readdir, rename, rm, stat } from 'node:fs/promises';
import { join, parse } from 'node:path';
import type { Protocol } from 'devtools-protocol';
import { codeOf, messageOf } from '../../core/error.ts';
import { homeFolder } from '../../core/settings/home.ts';
import type { Settings } from '../../core/settings/settings.ts';
import { quote } from '../../core/text.ts';
import type { Browser } from '../browser.ts';
import { DEFAULT_PROFILE } from '../sources/spec.ts';
import type { Tab } from '../tabs/tab.ts';

export interface Download {
  name: string;
  state: 'in_progress' | 'completed' | 'failed';
  /** The bytes received so far. */
  size: number;
  path: string | null;
  modified: string;
}

const FAILURES_KEPT = 20;

function folderOf(settings: Settings, profile: string, ...parts: string[]): string {
  // A long name in another script can outgrow a file name.
  const own = Buffer.byteLength(profile) > 200 ? hash('sha1', profile) : profile;
  return homeFolder(settings, 'downloads', ...(profile === DEFAULT_PROFILE ? [] : ['profiles', own]), ...parts);
}

/** A profile's downloads, newest first: those under way or failed in `browser`, and the files that are whole. */
export async function listDownloads(settings: Settings, profile: string, browser?: Browser): Promise<Download[]> {
  await browser?.downloads.stored;
  const folder = folderOf(settings, profile);
  const files = await Promise.all(
    (await readdir(folder)).map(async (name): Promise<Download[]> => {
      const path = join(folder, name);
      const found = await stat(path).catch(() => undefined);
      if (!found?.isFile()) return [];
      return [{ name, path, size: found.size, modified: found.mtime.toISOString(), state: 'completed' }];
    }),
  );
  const all = [...(browser?.downloads.unfinished ?? []), ...files.flat()];
  return all.sort((a, b) => b.modified.localeCompare(a.modified));
}

/** Brings what the agent's tabs download into the profile's folder, each file whole and under a name of its own. */
export class Downloads {
  /** Settles once every download that has ended is in its place. */
  stored: Promise<unknown> = Promise.resolve();
  readonly #browser: Browser;
  readonly #active = new Map<string, { download: Download; tab: Tab | undefined; told?: boolean }>();
  readonly #failed: Download[] = [];

  constructor(browser: Browser) {
    this.#browser = browser;
  }

  get unfinished(): Download[] {
    return [...this.#active.values().map(({ download }) => download), ...this.#failed];
  }

  /** The names of the downloads under way that no answer has named yet. */
  takeUntold(): string[] {
    const untold = [...this.#active.values()].filter(({ told }) => !told);
    for (const each of untold) each.told = true;
    return untold.map(({ download }) => download.name);
  }

  start(): Promise<unknown> {
    const { session, contextId: browserContextId, spec } = this.#browser;
    session.on('Browser.downloadWillBegin', (event) => this.#begin(event));
    session.on('Browser.downloadProgress', (event) => this.#progress(event));
    const downloadPath = spec.source.kind === 'launch' ? this.#folder('.incoming') : this.#browser.files?.remoteFolder;
    // The person's own downloads must go on as before, so an attached browser's files are copied afterwards.
    const where = { behavior: downloadPath ? ('allowAndName' as const) : ('default' as const), downloadPath };
    return session.send('Browser.setDownloadBehavior', { ...where, browserContextId, eventsEnabled: true });
  }

  /** Removes what is left of the downloads that the browser's end cut short. */
  async discard(): Promise<void> {
    await this.stored;
    const partial = [...this.#active.keys()].map((guid) => join(this.#folder('.incoming'), `${guid}.crdownload`));
    await Promise.all(partial.map((path) => rm(path, { force: true })));
  }

  #folder(...parts: string[]): string {
    return folderOf(this.#browser.app.settings, this.#browser.name, ...parts);
  }

  #begin({ guid, frameId, suggestedFilename }: Protocol.Browser.DownloadWillBeginEvent): void {
    const tab = this.#browser.tabs.find((each) => each.ready && each.frames.get(frameId));
    if (!tab && this.#browser.spec.source.kind !== 'launch') return;
    const download = begun(suggestedFilename);
    this.#active.set(guid, { download, tab });
    tab?.events.emit('download', download);
  }

  #progress({ guid, state, receivedBytes, filePath }: Protocol.Browser.DownloadProgressEvent): void {
    const { download, tab } = this.#active.get(guid) ?? {};
    if (!download) return;
    download.size = receivedBytes;
    if (state === 'inProgress') return;
    this.#active.delete(guid);
    const place = async (path: string) => {
      if (state === 'canceled') throw new Error('it was cut short or cancelled');
      if (this.#browser.spec.source.kind === 'launch') return rename(join(this.#folder('.incoming'), guid), path);
      if (this.#browser.files) return this.#browser.files.fetch(this.#browser, guid, path);
      if (!filePath || this.#browser.remote) throw new Error('the browser kept the file in its own downloads folder');
      return copyFile(filePath, path, constants.COPYFILE_FICLONE);
    };
    this.stored = this.stored.then(() => this.#store(download, tab, place));
  }

  async #store(download: Download, tab: Tab | undefined, place: (path: string) => Promise<void>): Promise<void> {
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
    tab?.events.emit('download', download);
  }
}

function begun(suggested: string): Download {
  const name = suggested.replace(/[\p{Cc}/\\:*?"<>|]/gu, '_').replace(/^[. ]+|[. ]+$/g, '') || 'download';
  return { name, path: null, size: 0, modified: new Date().toISOString(), state: 'in_progress' };
}

/** Makes an empty file under the first free name: `report.pdf`, `report (1).pdf`. */
async function reserve(folder: string, wanted: string): Promise<string> {
  const ending = /(\.tar)?\.[^.]{1,16}$/.exec(wanted)?.[0] ?? '';
  const stem = [...wanted.slice(0, wanted.length - ending.length)];
  while (Buffer.byteLength(stem.join('')) > 180) stem.pop();
  for (let copy = 0; ; copy++) {
    const path = join(folder, `${stem.join('')}${copy > 0 ? ` (${copy})` : ''}${ending}`);
    try {
      await (await open(path, 'wx', 0o600)).close();
      return path;
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
  }
}
