import { existsSync, readdirSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { lockProfile } from '../browser/sources/launch/lock.ts';
import { DEFAULT_PROFILE } from '../browser/sources/spec.ts';
import type { Deadline } from '../core/deadline.ts';
import { codeOf, DeskhandError, messageOf } from '../core/error.ts';
import { homeFolder } from '../core/settings/home.ts';
import type { Settings } from '../core/settings/settings.ts';
import { quote } from '../core/text.ts';
import { move } from './atomic-write.ts';
import { keyOf, readName } from './names.ts';
import { type ProfileRecord, readRecord, writeRecord } from './record.ts';

/** No name starts with a dot, so this is no profile's folder. */
const DRAFTS = '.drafts';
const RETRY_MS = 10;

export type Listed = { key: string; profile: ProfileRecord } | { key: string; fault: DeskhandError };

/** The profiles on disk, which several processes may share. Every change ends in one rename, so a kill loses nothing. */
export class Store {
  readonly settings: Settings;

  constructor(settings: Settings) {
    this.settings = settings;
  }

  folderOf(name: string): string {
    return join(homeFolder(this.settings, 'profiles'), keyOf(name));
  }

  /** The folder of a profile that exists, whatever state it is in. */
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

  list(): Listed[] {
    const root = homeFolder(this.settings, 'profiles');
    const entries = readdirSync(root, { withFileTypes: true }).filter((each) => !each.isFile() && each.name[0] !== '.');
    return entries.flatMap<Listed>(({ name: key }) => {
      try {
        return { key, profile: readRecord(join(root, key)) };
      } catch (fault) {
        // Another process may have deleted it since the folder was read.
        return existsSync(join(root, key)) ? { key, fault: fault as DeskhandError } : [];
      }
    });
  }

  refuseIfTaken(name: string): void {
    if (keyOf(name) !== DEFAULT_PROFILE && !existsSync(this.folderOf(name))) return;
    const cause = `A profile named ${quote(readName(name))} already exists; names are compared without regard to case.`;
    throw new DeskhandError('refused', cause, 'Choose another name, or delete that profile first.');
  }

  /** Builds the profile's folder aside, with whatever `furnish` puts in it, and then moves it in whole. */
  async add(profile: ProfileRecord, deadline: Deadline, furnish?: (draft: string) => Promise<void>): Promise<void> {
    await this.editing(profile.name, deadline, async () => {
      this.refuseIfTaken(profile.name);
      // What a kill left here under this name goes too.
      const drafts = homeFolder(this.settings, 'profiles', DRAFTS, keyOf(profile.name));
      try {
        const draft = await mkdtemp(join(drafts, 'd'));
        await furnish?.(draft);
        await writeRecord(draft, profile);
        await move(draft, this.folderOf(profile.name));
      } finally {
        await rm(drafts, { recursive: true, force: true, maxRetries: 3 });
      }
    });
  }

  update(name: string, deadline: Deadline, change: (profile: ProfileRecord) => void): Promise<ProfileRecord> {
    return this.editing(name, deadline, async () => {
      const profile = this.read(name);
      change(profile);
      await writeRecord(this.folderOf(name), profile);
      return profile;
    });
  }

  /** Runs `work` while no other call, here or in another process, changes what is stored under that name. */
  async editing<T>(name: string, deadline: Deadline, work: () => Promise<T>): Promise<T> {
    for (;;) {
      using lock = this.#tryLock(`${keyOf(name)}#edit`);
      if (lock) return await work();
      // Nothing tells when another process lets go of a lock, or dies with it.
      await deadline.sleep(RETRY_MS);
    }
  }

  /** Keeps a profile from being started anywhere, for something that cannot be done while it runs. */
  lockWhileStopped(name: string, toBe: string): Disposable {
    try {
      return lockProfile(this.settings, keyOf(name));
    } catch (error) {
      if (codeOf(error) !== 'in_use') throw error;
      const holder = /process (\d+)/.exec(messageOf(error))?.[1];
      const remedy =
        holder === String(process.pid) ? 'Call profile_stop first.' : `Stop it in process ${holder} first.`;
      throw new DeskhandError('in_use', `The profile ${quote(name)} is running, so it cannot be ${toBe}.`, remedy);
    }
  }

  #tryLock(key: string): Disposable | undefined {
    try {
      return lockProfile(this.settings, key);
    } catch (error) {
      if (codeOf(error) === 'in_use') return undefined;
      throw error;
    }
  }
}
