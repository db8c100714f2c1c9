import { existsSync, readdirSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { lockProfile } from '../browser/sources/launch/lock.ts';
import { DEFAULT_PROFILE } from '../browser/sources/spec.ts';
import { move } from '../core/atomic-write.ts';
import type { Deadline } from '../core/deadline.ts';
import { DeskhandError } from '../core/error.ts';
import { Locked } from '../core/lock.ts';
import { homeFolder } from '../core/settings/home.ts';
import type { Settings } from '../core/settings/settings.ts';
import { quote } from '../core/text.ts';
import { keyOf, readName } from './names.ts';
import { type ProfileRecord, readRecord, writeRecord } from './record.ts';

/** Where new profiles are built. A profile's name cannot start with a dot, so it cannot collide with this. */
const DRAFTS = '.drafts';
const RETRY_MS = 10;

export type StoreEntry = { key: string; profile: ProfileRecord } | { key: string; error: DeskhandError };

/**
 * The profiles on disk, which several processes may share. Each change is one atomic rename, so a crash loses nothing.
 */
export class Store {
  readonly settings: Settings;

  constructor(settings: Settings) {
    this.settings = settings;
  }

  folderOf(name: string): string {
    return join(homeFolder(this.settings, 'profiles'), keyOf(name));
  }

  /** The folder of an existing profile, even a damaged one. Throws if there is none. */
  find(name: string): string {
    const folder = this.folderOf(name);
    if (existsSync(folder)) return folder;
    if (keyOf(name) === DEFAULT_PROFILE) {
      throw new DeskhandError('refused', 'The default profile has no identity or settings, and cannot be deleted.');
    }
    const cause = `There is no profile named ${quote(readName(name))}.`;
    throw new DeskhandError('not_found', cause, 'See profiles_list and trash_list, or make one with profile_create.');
  }

  read(name: string): ProfileRecord {
    return readRecord(this.find(name));
  }

  list(): StoreEntry[] {
    const root = homeFolder(this.settings, 'profiles');
    const entries = readdirSync(root, { withFileTypes: true }).filter((each) => !each.isFile() && each.name[0] !== '.');
    return entries.flatMap<StoreEntry>(({ name: key }) => {
      try {
        return { key, profile: readRecord(join(root, key)) };
      } catch (error) {
        // Another process may have deleted it since the folder was read.
        return existsSync(join(root, key)) ? { key, error: error as DeskhandError } : [];
      }
    });
  }

  refuseIfTaken(name: string): void {
    if (keyOf(name) !== DEFAULT_PROFILE && !existsSync(this.folderOf(name))) return;
    const cause = `A profile named ${quote(readName(name))} already exists; names are compared without regard to case.`;
    throw new DeskhandError('refused', cause, 'Choose another name, or delete that profile first.');
  }

  /** Builds the profile in a draft folder, which `populate` may add files to, and then renames it into place. */
  async add(profile: ProfileRecord, deadline: Deadline, populate?: (draft: string) => Promise<void>): Promise<void> {
    await this.withEditLock(profile.name, deadline, async () => {
      this.refuseIfTaken(profile.name);
      // Removing this folder afterwards also clears any draft that a crash left for this name.
      const drafts = homeFolder(this.settings, 'profiles', DRAFTS, keyOf(profile.name));
      try {
        const draft = await mkdtemp(join(drafts, 'd'));
        await populate?.(draft);
        await writeRecord(draft, profile);
        await move(draft, this.folderOf(profile.name));
      } finally {
        await rm(drafts, { recursive: true, force: true, maxRetries: 3 });
      }
    });
  }

  update(name: string, deadline: Deadline, change: (profile: ProfileRecord) => void): Promise<ProfileRecord> {
    return this.withEditLock(name, deadline, async () => {
      const profile = this.read(name);
      change(profile);
      await writeRecord(this.folderOf(name), profile);
      return profile;
    });
  }

  /** Runs `work` under the profile's edit lock, which also excludes other processes. */
  async withEditLock<T>(name: string, deadline: Deadline, work: () => Promise<T>): Promise<T> {
    for (;;) {
      using lock = this.#tryLock(`${keyOf(name)}#edit`);
      if (lock) return await work();
      // Poll: there is no event when another process releases a lock or dies.
      await deadline.sleep(RETRY_MS);
    }
  }

  /** Takes the profile's run lock, so that no process can start it. `action` completes the error "it cannot be …". */
  lockWhileStopped(name: string, action: string, reason?: string): Disposable {
    try {
      return lockProfile(this.settings, keyOf(name), { reason });
    } catch (error) {
      if (!(error instanceof Locked)) throw error;
      const { pid, shares } = error.holder;
      const elsewhere = shares
        ? `Stop it first in every client that uses it; process ${pid} holds it.`
        : `Stop it in process ${pid} first.`;
      const remedy = pid === process.pid ? 'Call profile_stop first.' : elsewhere;
      throw new DeskhandError('in_use', `The profile ${quote(name)} is running, so it cannot be ${action}.`, remedy);
    }
  }

  #tryLock(key: string): Disposable | undefined {
    try {
      return lockProfile(this.settings, key);
    } catch (error) {
      if (error instanceof Locked) return undefined;
      throw error;
    }
  }
}
