import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Lock, type LockNote, lockHolder, takeLock } from '../../../core/lock.ts';
import { homeFolder } from '../../../core/settings/home.ts';
import type { Settings } from '../../../core/settings/settings.ts';

/** `key` must be a valid file name. */
export function lockPath(settings: Settings, key: string): string {
  return join(homeFolder(settings, 'locks'), `${key}.lock`);
}

/** The keys of the profiles that a running process has locked. */
export function lockedProfiles(settings: Settings): Set<string> {
  const folder = homeFolder(settings, 'locks');
  const held = readdirSync(folder).filter((name) => name.endsWith('.lock') && lockHolder(join(folder, name)));
  return new Set(held.map((name) => basename(name, '.lock')));
}

/** Throws `Locked` if a living process holds the profile, even this one. */
export function lockProfile(settings: Settings, key: string, note?: LockNote): Lock {
  return takeLock(lockPath(settings, key), note, 'The profile');
}
