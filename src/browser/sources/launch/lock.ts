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
  /** Where the system tells it, the process's start time, which tells it from a later one with the same id. */
  birth?: string;
}

/** The keys of the profiles that a living process holds. */
export function lockedProfiles(settings: Settings): Set<string> {
  const folder = homeFolder(settings, 'locks');
  const held = readdirSync(folder).filter((name) => name.endsWith('.lock') && holderOf(join(folder, name)));
  return new Set(held.map((name) => basename(name, '.lock')));
}

/** Takes a profile for this process, also from a holder that has died. `key` must be fit for a file name. */
export function lockProfile(settings: Settings, key: string): Disposable {
  const path = join(homeFolder(settings, 'locks'), `${key}.lock`);
  const draft = `${path}.${process.pid}`;
  const own: Holder = { pid: process.pid, since: new Date().toISOString(), birth: birthOf(process.pid) };
  writeFileSync(draft, JSON.stringify(own), { mode: 0o600 });
  try {
    while (!tryLink(draft, path)) {
      const holder = holderOf(path);
      if (holder) {
        const cause = `The profile is in use by another Deskhand, process ${holder.pid}, since ${holder.since}.`;
        throw new DeskhandError('in_use', cause, 'Stop it there first.');
      }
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

/** A link appears whole or not at all, and only if the name is free. */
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
  const aside = `${path}.stale.${process.pid}`;
  try {
    renameSync(path, aside);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return;
    throw error;
  }
  if (holderOf(aside)) tryLink(aside, path);
  rmSync(aside, { force: true });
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
  if (birth !== undefined) return birthOf(pid) === birth;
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

function birthOf(pid: number): string | undefined {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
      .replace(/^.*\) /s, '')
      .split(' ');
    return fields[0] === 'Z' ? undefined : fields[19];
  } catch {
    return undefined;
  }
}
