// A lock between processes, as a file. Release 0.1.0 reads and writes the same files, and knows `pid`, `since` and `birth`.
import { linkSync, readFileSync, readlinkSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { codeOf, DeskhandError } from './error.ts';
import { powershell } from './system-programs.ts';

/** What the holder tells those who find the lock taken. */
export interface LockNote {
  /** It lets others join it, or soon will. */
  shares?: boolean;
  /** Why it does not, as a sentence. */
  reason?: string;
}

export interface LockHolder extends LockNote {
  pid: number;
  /** When the lock was taken, as an ISO date. */
  since: string;
  /** The process's start time, where the system gives it. It tells the holder from a later process with the same pid. */
  birth?: string;
  /** Where `pid` has its meaning: one boot of one machine, and one container. Empty where the system does not say. */
  namespace?: string;
}

export interface Lock extends Disposable {
  /** Makes a child process the holder, with no gap. The child then calls `inheritLock`. */
  passTo(pid: number): void;
  setNote(note: LockNote): void;
}

/** A holder touches its file this often, for those who cannot look its process up. */
const HEARTBEAT_MS = 2_000;
const SILENT_MS = 10_000;
const CLOCK_SLACK_MS = 2_000;

/** Another process, or this one, holds the lock. */
export class Locked extends DeskhandError {
  readonly holder: LockHolder;

  constructor(holder: LockHolder, what = 'It') {
    const cause = `${what} is in use by another Deskhand, process ${holder.pid}, since ${holder.since}.`;
    super('in_use', [cause, holder.reason].filter(Boolean).join(' '), 'Stop it there first.');
    this.holder = holder;
  }
}

/** Takes the lock, in place of a holder that has died. Throws `Locked`, which calls what is locked `what`. */
export function takeLock(path: string, note: LockNote = {}, what?: string): Lock {
  const draft = writeDraft(path, process.pid, note);
  try {
    while (!tryLink(draft, path)) {
      const holder = lockHolder(path);
      if (holder) throw new Locked(holder, what);
      // Several processes can find it stale at once, and a slow one must not remove the new lock of a fast one.
      using _removing = takeLock(`${path}.stale`, note, what);
      const found = read(path);
      if (found && !isAlive(found)) rmSync(path, { force: true });
    }
  } finally {
    rmSync(draft, { force: true });
  }
  return hold(path, note);
}

/** Holds a lock that was passed to this process, or takes back one that it passed to a child that then failed. */
export function inheritLock(path: string, note: LockNote): Lock {
  renameSync(writeDraft(path, process.pid, note), path);
  return hold(path, note);
}

/** The living process that holds the lock. */
export function lockHolder(path: string): LockHolder | undefined {
  const found = read(path);
  return found && isAlive(found) ? found.holder : undefined;
}

/** A process that has exited and waits for its parent to collect it does not count. */
export function isRunning(pid: number): boolean {
  if (process.platform === 'linux') return startTimeOf(pid) !== undefined;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

function hold(path: string, note: LockNote): Lock {
  let since = read(path)?.holder?.since;
  const isOwn = () => {
    const holder = read(path)?.holder;
    return holder?.pid === process.pid && holder.since === since;
  };
  const heartbeat = setInterval(() => attempt(() => utimesSync(path, new Date(), new Date())), HEARTBEAT_MS).unref();
  return {
    passTo(pid) {
      renameSync(writeDraft(path, pid, note), path);
      clearInterval(heartbeat);
    },
    setNote(next) {
      renameSync(writeDraft(path, process.pid, next), path);
      since = read(path)?.holder?.since;
    },
    [Symbol.dispose]() {
      clearInterval(heartbeat);
      if (isOwn()) rmSync(path, { force: true });
    },
  };
}

function writeDraft(path: string, pid: number, note: LockNote): string {
  const draft = `${path}.${process.pid}`;
  const holder: LockHolder = { ...note, pid, since: new Date().toISOString(), birth: startTimeOf(pid) };
  // A draft that a killed process left may be a second name of its lock.
  rmSync(draft, { force: true });
  writeFileSync(draft, JSON.stringify({ ...holder, namespace: ownNamespace() }), { mode: 0o600 });
  return draft;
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

/** A power cut can leave the file empty, and so with no holder. */
function read(path: string): { holder: LockHolder | undefined; touched: number } | undefined {
  try {
    const text = readFileSync(path, 'utf8');
    const holder = attempt(() => JSON.parse(text) as LockHolder);
    const isValid = holder && Number.isInteger(holder.pid) && holder.pid > 0;
    return { holder: isValid ? holder : undefined, touched: statSync(path).mtimeMs };
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

function isAlive({ holder, touched }: { holder: LockHolder | undefined; touched: number }): boolean {
  if (!holder) return false;
  const { pid, since, birth, namespace } = holder;
  const beats = Math.abs(Date.now() - touched) < SILENT_MS;
  if (namespace !== undefined && namespace !== ownNamespace()) return beats;
  if (birth !== undefined) return startTimeOf(pid) === birth;
  // A holder that is silent may be suspended, or be release 0.1.0. Or its pid is now a later process's.
  return isRunning(pid) && (beats || !startedAfter(pid, Date.parse(since)));
}

/** For a system without /proc. It runs a program, so it is the last resort. False if that gives no answer. */
function startedAfter(pid: number, time: number): boolean {
  const { execFileSync } = process.getBuiltinModule('node:child_process');
  const query = `(Get-CimInstance Win32_Process -Filter 'ProcessId=${pid}').CreationDate.ToString('o')`;
  const options = { encoding: 'utf8', stdio: 'pipe', windowsHide: true } as const;
  const started = attempt(() =>
    process.platform === 'win32'
      ? execFileSync(powershell(), ['-NoProfile', '-NonInteractive', '-Command', query], options)
      : `${execFileSync('/bin/ps', ['-o', 'lstart=', '-p', String(pid)], { ...options, env: { TZ: 'UTC' } }).trim()} UTC`,
  );
  return Date.parse(started?.trim() ?? '') > time + CLOCK_SLACK_MS;
}

function ownNamespace(): string {
  const boot = () => readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
  return attempt(() => `${boot()} ${readlinkSync('/proc/self/ns/pid')}`) ?? '';
}

function startTimeOf(pid: number): string | undefined {
  const fields = attempt(() => readFileSync(`/proc/${pid}/stat`, 'utf8'))
    ?.replace(/^.*\) /s, '')
    .split(' ');
  return fields?.[0] === 'Z' ? undefined : fields?.[19];
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
