// A profile's downloads on disk: the finished files, and a record of each download that has not finished.
import { hash } from 'node:crypto';
import { existsSync, lstatSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { chmod, readdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { moveToNew } from '../../core/atomic-write.ts';
import { codeOf } from '../../core/error.ts';
import { isRunning } from '../../core/lock.ts';
import { homeFolder } from '../../core/settings/home.ts';
import type { Settings } from '../../core/settings/settings.ts';
import { DEFAULT_PROFILE } from '../sources/spec.ts';
import type { Download } from './download.ts';

/** The folder, among the default profile's downloads, that holds those of the named profiles. */
const PROFILES = 'profiles';
const RECORD = '.json';
const FAILURES_KEPT = 20;
const MAX_STEM_BYTES = 180;

/** A download that is under way in the server `pid`, or has failed. It outlasts the browser and the server. */
interface UnfinishedDownload extends Download {
  pid: number;
}

export class DownloadFolder {
  readonly #settings: Settings;
  readonly #parts: string[];

  constructor(settings: Settings, profile: string) {
    this.#settings = settings;
    // A long name in another script can exceed the length of a file name.
    const own = Buffer.byteLength(profile) > 200 ? hash('sha1', profile) : profile;
    this.#parts = profile === DEFAULT_PROFILE ? [] : [PROFILES, own];
  }

  /** Where partial files are, out of the listing and of tools' reach. */
  get incoming(): string {
    return this.#make('.incoming');
  }

  async finished(): Promise<Download[]> {
    const folder = this.#make();
    const files = (await readdir(folder)).map(async (name): Promise<Download[]> => {
      const path = join(folder, name);
      const found = await stat(path).catch(() => undefined);
      if (!found?.isFile()) return [];
      return [{ name, path, size: found.size, modified: found.mtime.toISOString(), state: 'completed' }];
    });
    return (await Promise.all(files)).flat();
  }

  /** The downloads that failed or were cut short, newest first. Those in `active` are still this server's. */
  failed(active: ReadonlyMap<string, unknown> = new Map()): Download[] {
    const { incoming } = this;
    const failed = readdirSync(incoming)
      .flatMap((file) => (file.endsWith(RECORD) ? basename(file, RECORD) : []))
      .flatMap((guid) => {
        const record = active.has(guid) ? undefined : readRecord(join(incoming, guid + RECORD));
        const underWay = record?.state === 'in_progress' && record.pid !== process.pid && isRunning(record.pid);
        return record && !underWay ? { guid, record } : [];
      })
      .sort((a, b) => b.record.modified.localeCompare(a.record.modified));
    for (const { guid, record } of failed) if (!isRunning(record.pid)) this.#removePartial(guid);
    for (const { guid } of failed.splice(FAILURES_KEPT)) this.forget(guid);
    return failed.map(({ record: { name, size, modified } }) => ({
      name,
      path: null,
      size,
      modified,
      state: 'failed',
    }));
  }

  /** Notes a download that has not finished. Without the note it could only go unlisted, so no error is thrown. */
  record(guid: string, download: Download): void {
    const record: UnfinishedDownload = { ...download, pid: process.pid };
    try {
      writeFileSync(join(this.incoming, guid + RECORD), JSON.stringify(record), { mode: 0o600 });
    } catch {}
  }

  forget(guid: string): void {
    rmSync(join(this.incoming, guid + RECORD), { force: true });
  }

  /** Where a finished download is put before it gets its name. */
  draftOf(guid: string): string {
    return join(this.incoming, `${guid}.whole`);
  }

  /** Removes what a download has left, and keeps its record. */
  fail(guid: string, download: Download): void {
    this.#removePartial(guid);
    this.record(guid, { ...download, state: 'failed' });
  }

  #removePartial(guid: string): void {
    try {
      for (const end of ['', '.crdownload', '.whole']) rmSync(join(this.incoming, guid + end), { force: true });
    } catch {
      // A listing tries again once this server has ended.
    }
  }

  /** Gives a download the first free name: `report.pdf`, `report (1).pdf`. */
  async keep(guid: string, wanted: string): Promise<string> {
    const [folder, draft] = [this.#make(), this.draftOf(guid)];
    await chmod(draft, 0o600);
    for (let copy = wanted.toLowerCase() === PROFILES ? 1 : 0; ; copy++) {
      const path = join(folder, numbered(wanted, copy));
      try {
        await moveToNew(draft, path);
        return path;
      } catch (error) {
        if (codeOf(error) !== 'EEXIST') throw error;
      }
    }
  }

  /** Makes the folder. A file that has the name of a folder on the way, whoever saved it, is given another name. */
  #make(...more: string[]): string {
    let path = join(this.#settings.home, 'downloads');
    for (const part of this.#parts) {
      path = join(path, part);
      if (existsSync(path) && lstatSync(path).isFile()) renameSync(path, freeName(path));
    }
    return homeFolder(this.#settings, 'downloads', ...this.#parts, ...more);
  }
}

function numbered(name: string, copy: number): string {
  const extension = /(\.tar)?\.[^.]{1,16}$/.exec(name)?.[0] ?? '';
  const stem = [...name.slice(0, name.length - extension.length)];
  while (Buffer.byteLength(stem.join('')) > MAX_STEM_BYTES) stem.pop();
  return `${stem.join('')}${copy > 0 ? ` (${copy})` : ''}${extension}`;
}

function freeName(path: string, copy = 1): string {
  const other = join(dirname(path), numbered(basename(path), copy));
  return existsSync(other) ? freeName(path, copy + 1) : other;
}

/** Undefined for a record that a crash cut short, or that another server has just removed. */
function readRecord(path: string): UnfinishedDownload | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch {
    return undefined;
  }
}
