import { linkSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { basename, join } from 'node:path';
import { codeOf, DeskhandError } from '../../../core/error.ts';
import { homeFolder } from '../../../core/settings/home.ts';
import type { Settings } from '../../../core/settings/settings.ts';

interface Holder {
  pid: number;
  /** When the lock was taken, as an ISO date. */
  since: string;
  /** The process's start time, where the system gives it. It tells the holder from a later process with the same pid. */
  birth?: string;
}

/** Another process, or this one, holds the profile's lock. */
export class ProfileLocked extends DeskhandError {
  readonly pid: number;

  constructor({ pid, since }: Holder) {
    const cause = `The profile is in use by another Deskhand, process ${pid}, since ${since}.`;
    super('in_use', cause, 'Stop it there first.');
    this.pid = pid;
  }
}

/** The keys of the profiles that a running process has locked. */
export function lockedProfiles(settings: Settings): Set<string> {
  const folder = homeFolder(settings, 'locks');
  const held = readdirSync(folder).filter((name) => name.endsWith('.lock') && holderOf(join(folder, name)));
  return new Set(held.map((name) => basename(name, '.lock')));
}

/** Locks a profile for this process, replacing the lock of a process that has died. `key` must be a valid file name. */
export function lockProfile(settings: Settings, key: string): Disposable {
  const path = join(homeFolder(settings, 'locks'), `${key}.lock`);
  const draft = `${path}.${process.pid}`;
  const own: Holder = { pid: process.pid, since: new Date().toISOString(), birth: startTimeOf(process.pid) };
  writeFileSync(draft, JSON.stringify(own), { mode: 0o600 });
  try {
    while (!tryLink(draft, path)) {
      const holder = holderOf(path);
      if (holder) throw new ProfileLocked(holder);
      removeStale(path);
    }
  } finally {
    rmSync(draft, { force: true });
  }
  return {
    [Symbol.dispose]() {
      const holder = readHolder(path);
      if (holder?.pid === own.pid && holder.since === own.since) rmSync(path, { force: true });
    },
  };
}

function holderOf(path: string): Holder | undefined {
  const holder = readHolder(path);
  return holder && isAlive(holder) ? holder : undefined;
}

/** Making a hard link is atomic, and fails if the name exists. */
function tryLink(from: string, to: string): boolean {
  try {
    linkSync(from, to);
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
}

/** Two servers can find a lock stale at once; the slower must not remove the new lock of the faster. */
function removeStale(path: string): void {
  const moved = `${path}.stale.${process.pid}`;
  try {
    renameSync(path, moved);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return;
    throw error;
  }
  if (holderOf(moved)) tryLink(moved, path);
  rmSync(moved, { force: true });
}

function readHolder(path: string): Holder | undefined {
  try {
    const holder = JSON.parse(readFileSync(path, 'utf8')) as Holder;
    return Number.isInteger(holder.pid) && holder.pid > 0 ? holder : undefined;
  } catch {
    return undefined;
  }
}

function isAlive({ pid, since, birth }: Holder): boolean {
  if (birth !== undefined) return startTimeOf(pid) === birth;
  const bootedAt = Date.now() - uptime() * 1000;
  return Date.parse(since) > bootedAt - 60_000 && isRunning(pid);
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

function startTimeOf(pid: number): string | undefined {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
      .replace(/^.*\) /s, '')
      .split(' ');
    return fields[0] === 'Z' ? undefined : fields[19];
  } catch {
    return undefined;
  }
}
