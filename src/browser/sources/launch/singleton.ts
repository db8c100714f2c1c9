// Chrome's own lock on a user-data folder, on Linux and macOS: a link whose target is HOST-PID, and a link to a socket.
// Chrome never clears the lock of another host name, which every new container has. On Windows the system frees the lock.
import { once } from 'node:events';
import { existsSync, lstatSync, readFileSync, readlinkSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DeskhandError } from '../../../core/error.ts';
import { isRunning } from '../../../core/lock.ts';

const LINKS = ['SingletonLock', 'SingletonSocket', 'SingletonCookie'];
/** A browser that has just made the lock shows no other sign of life yet. */
const STARTING_MS = 2_000;
/** The browser of a server that was killed is still saving its state. */
const CLOSING_MS = 5_000;
const RETRY_MS = 50;
const SQLITE_BUSY = 5;

/** Waits a little for a browser that is closing, and then removes the lock if no browser holds it. Throws if one does. */
export async function takeOverFolder(userDataDir: string): Promise<void> {
  const end = performance.now() + CLOSING_MS;
  while (await isOpenInBrowser(userDataDir)) {
    if (performance.now() > end)
      throw new DeskhandError('in_use', 'The profile is open in another browser.', 'Close that browser first.');
    await sleep(RETRY_MS);
  }
  for (const name of LINKS) rmSync(join(userDataDir, name), { force: true });
}

export async function isOpenInBrowser(userDataDir: string): Promise<boolean> {
  const lock = readLock(userDataDir);
  if (!lock) return false;
  if (!lock.isLocal && Math.abs(Date.now() - lock.madeAt) < STARTING_MS) return true;
  if (lock.isLocal && commandLineOf(lock.pid).includes(`--user-data-dir=${userDataDir}`)) return true;
  return (await socketAnswers(userDataDir)) || historyIsLocked(userDataDir);
}

/** The process of the browser that has the folder open, if the lock shows it for certain. */
export function browserPidOf(userDataDir: string): number | undefined {
  const lock = readLock(userDataDir);
  // In a Flatpak the pid is the sandbox's own, and means another process here.
  const isBrowser = (pid: number) => process.platform !== 'linux' || /chrom|edge|brave/i.test(commandLineOf(pid));
  return lock?.isLocal && isRunning(lock.pid) && isBrowser(lock.pid) ? lock.pid : undefined;
}

function readLock(userDataDir: string): { isLocal: boolean; pid: number; madeAt: number } | undefined {
  const path = join(userDataDir, 'SingletonLock');
  try {
    const [, host, pid] = /^(.*)-(\d+)$/.exec(readlinkSync(path)) ?? [];
    return { isLocal: host === hostname(), pid: Number(pid), madeAt: lstatSync(path).mtimeMs };
  } catch {
    return undefined;
  }
}

function commandLineOf(pid: number): string {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
  } catch {
    return '';
  }
}

async function socketAnswers(userDataDir: string): Promise<boolean> {
  let socket: ReturnType<typeof connect> | undefined;
  try {
    socket = connect(readlinkSync(join(userDataDir, 'SingletonSocket')));
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket?.destroy();
  }
}

/** A running browser keeps this database locked, which shows even from another container. Node 22.12 cannot look. */
function historyIsLocked(userDataDir: string): boolean {
  const path = join(userDataDir, 'Default', 'History');
  const sqlite = existsSync(path) ? process.getBuiltinModule('node:sqlite') : undefined;
  if (!sqlite) return false;
  let database: InstanceType<typeof sqlite.DatabaseSync> | undefined;
  try {
    database = new sqlite.DatabaseSync(path, { readOnly: true });
    database.exec('PRAGMA schema_version');
    return false;
  } catch (error) {
    return (error as { errcode?: number }).errcode === SQLITE_BUSY;
  } finally {
    database?.close();
  }
}
