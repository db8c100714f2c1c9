import { randomBytes } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isOpenInBrowser } from '../browser/sources/launch/singleton.ts';
import { move } from '../core/atomic-write.ts';
import type { Deadline } from '../core/deadline.ts';
import { DeskhandError } from '../core/error.ts';
import { homeFolder } from '../core/settings/home.ts';
import { clip, quote } from '../core/text.ts';
import { keyOf } from './names.ts';
import { readRecord, userDataOf } from './record.ts';
import type { Store } from './store.ts';

export interface TrashEntry {
  name: string;
  id: string;
  deleted_at: string;
}

/** `TIME-RANDOM-KEY`. The folder name holds the deletion's time and id, so deleting a profile is a single rename. */
const FOLDER = /^(?<id>(?<time>\d{13})-[\da-f]{4})-(?<key>.+)$/s;
const PURGING = '.purging';

/** Keeps deleted profiles unchanged until the user purges them. */
export class Trash {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Newest first: all, or the copies of one name. */
  list(name?: string): TrashEntry[] {
    const wanted = name === undefined ? undefined : keyOf(name);
    return readdirSync(this.#path())
      .sort()
      .reverse()
      .flatMap((folder) => {
        const { id, time, key = '' } = FOLDER.exec(folder)?.groups ?? {};
        if (id === undefined || (wanted !== undefined && key !== wanted)) return [];
        return { name: nameIn(this.#path(folder)) ?? key, id, deleted_at: new Date(Number(time)).toISOString() };
      });
  }

  put(name: string, deadline: Deadline): Promise<TrashEntry> {
    return this.#store.withEditLock(name, deadline, async () => {
      const folder = this.#store.find(name);
      using _lock = this.#store.lockWhileStopped(name, 'deleted');
      await refuseIfOpen(folder, name);
      // Restoring picks the newest copy, so keep times increasing even if the clock was set back.
      const time = Math.max(Date.now(), Date.parse(this.list(name)[0]?.deleted_at ?? '1970') + 1);
      const id = `${time}-${randomBytes(2).toString('hex')}`;
      const entry = { name: nameIn(folder) ?? name, id, deleted_at: new Date(time).toISOString() };
      await move(folder, this.#path(`${id}-${keyOf(name)}`));
      return entry;
    });
  }

  restore(name: string, id: string | undefined, deadline: Deadline): Promise<TrashEntry> {
    return this.#store.withEditLock(name, deadline, async () => {
      const entry = this.find(name, id);
      this.#store.refuseIfTaken(name);
      await move(this.#path(`${entry.id}-${keyOf(name)}`), this.#store.folderOf(name));
      return entry;
    });
  }

  /** The copy with that id, or the newest. */
  find(name: string, id?: string): TrashEntry {
    const entry = this.list(name).find((each) => id === undefined || each.id === id.trim());
    if (entry) return entry;
    const which = id === undefined ? '' : ` with the id ${quote(clip(id, 40))}`;
    throw new DeskhandError('not_found', `The trash holds no profile ${quote(name)}${which}.`, 'See trash_list.');
  }

  /**
   * Deletes these copies for good. Each is moved out of the trash first, so that a half-deleted one cannot be restored.
   */
  async purge(entries: TrashEntry[]): Promise<void> {
    const ids = new Set(entries.map(({ id }) => id));
    const purging = homeFolder(this.#store.settings, 'trash', PURGING);
    for (const folder of readdirSync(this.#path())) {
      if (ids.has(FOLDER.exec(folder)?.groups?.id ?? '')) await move(this.#path(folder), join(purging, folder));
    }
    await rm(purging, { recursive: true, force: true, maxRetries: 3 });
  }

  #path(folder = ''): string {
    return join(homeFolder(this.#store.settings, 'trash'), folder);
  }
}

/** The name in a profile's record. Undefined if the record is damaged: callers then use the folder's name. */
function nameIn(folder: string): string | undefined {
  try {
    return readRecord(folder).name;
  } catch {
    return undefined;
  }
}

/** If `profile open` is killed, its browser keeps running without the lock. */
async function refuseIfOpen(folder: string, name: string): Promise<void> {
  if (await isOpenInBrowser(userDataOf(folder)))
    throw new DeskhandError('in_use', `The profile ${quote(name)} is open in a browser.`, 'Close that browser first.');
}
