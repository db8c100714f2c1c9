import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** The ports from which one process and its children are connected to `port` on 127.0.0.1. */
type Survey = (port: number, pid: number) => Promise<Set<number>>;

const run = async (program: string, ...args: string[]) =>
  (await promisify(execFile)(program, args, { windowsHide: true, maxBuffer: 64 * 1024 * 1024 })).stdout;

/** Tells one browser's connections from those of every other program on the machine. */
export class PeerCheck {
  readonly #pid: number;
  readonly #survey: Survey;
  #running: Promise<unknown> = Promise.resolve();
  #next: Promise<Set<number>> | undefined;

  constructor(pid: number) {
    this.#pid = pid;
    this.#survey = process.platform === 'linux' ? onLinux() : process.platform === 'win32' ? onWindows() : onMac;
  }

  /** Connections that arrive together share one survey, which always starts after they were made. */
  async admits({ localPort = 0, remoteAddress, remotePort = 0 }: Socket): Promise<boolean> {
    this.#next ??= this.#running.then(() => {
      this.#next = undefined;
      const survey = this.#survey(localPort, this.#pid);
      this.#running = survey.catch(() => {});
      return survey;
    });
    return (await this.#next).has(remotePort) && remoteAddress === '127.0.0.1';
  }
}

function onLinux(): Survey {
  // One process of the browser makes all its connections, so the search for it is seldom repeated.
  let networkPid: number | undefined;
  return async (port, pid) => {
    const rows = (await readFile('/proc/net/tcp', 'latin1')).matchAll(
      /: 0100007F:(\w{4}) 0100007F:(\w{4})(?: +\S+){6} +([1-9]\d*)/g,
    );
    const clients = [...rows].filter(([, , to = '']) => Number.parseInt(to, 16) === port);
    const portsOf = (holder: number) => {
      const held = openFiles(holder);
      return clients.flatMap(([, from = '', , inode]) =>
        held.has(`socket:[${inode}]`) ? [Number.parseInt(from, 16)] : [],
      );
    };
    const known = networkPid !== undefined && descends(networkPid, pid) ? portsOf(networkPid) : [];
    if (known.length === clients.length) return new Set(known);
    const family = readdirSync('/proc')
      .map(Number)
      .filter((each) => descends(each, pid));
    const found = family.map((each) => ({ each, ports: portsOf(each) })).filter(({ ports }) => ports.length > 0);
    networkPid = found[0]?.each;
    return new Set(found.flatMap(({ ports }) => ports));
  };
}

function descends(pid: number, ancestor: number): boolean {
  if (pid === ancestor) return true;
  const stat = pid > 1 ? unlessGone(() => readFileSync(`/proc/${pid}/stat`, 'latin1')) : undefined;
  return stat !== undefined && descends(Number(stat.slice(stat.lastIndexOf(')')).split(' ')[2]), ancestor);
}

function openFiles(pid: number): Set<string | undefined> {
  const folder = `/proc/${pid}/fd`;
  return new Set(unlessGone(() => readdirSync(folder))?.map((fd) => unlessGone(() => readlinkSync(join(folder, fd)))));
}

/** Processes and their files come and go while they are being listed. */
function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const onMac: Survey = async (port, pid) =>
  portsInLsof(await run('/usr/sbin/lsof', '-nPw', `-iTCP@127.0.0.1:${port}`, '-FpRn'), port, pid);

/** `lsof -F` gives each process as `pPID`, `RPARENT`, and `nFROM->TO` for each connection. */
export function portsInLsof(output: string, port: number, pid: number): Set<number> {
  const ours = output.split(/^(?=p)/m).filter((block) => new RegExp(`^[pR]${pid}$`, 'm').test(block));
  const connection = new RegExp(String.raw`^n127\.0\.0\.1:(\d+)->127\.0\.0\.1:${port}$`, 'gm');
  return new Set([...ours.join('').matchAll(connection)].map(([, from]) => Number(from)));
}

function onWindows(): Survey {
  const system = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32');
  const parents = new Map<number, number>();
  return async (port, pid) => {
    const clients = clientsInNetstat(await run(join(system, 'netstat.exe'), '-ano', '-p', 'TCP'), port);
    for (const { owner } of clients) {
      if (parents.has(owner)) continue;
      const query = `(Get-CimInstance Win32_Process -Filter 'ProcessId=${owner}').ParentProcessId`;
      const powershell = join(system, 'WindowsPowerShell', 'v1.0', 'powershell.exe');
      parents.set(owner, Number(await run(powershell, '-NoProfile', '-NonInteractive', '-Command', query)));
    }
    return new Set(clients.filter(({ owner }) => owner === pid || parents.get(owner) === pid).map(({ from }) => from));
  };
}

/** The state column is in the system's language, so only the addresses and the last column are read. */
export function clientsInNetstat(output: string, port: number): { from: number; owner: number }[] {
  const row = new RegExp(String.raw`^\s*TCP +127\.0\.0\.1:(\d+) +127\.0\.0\.1:${port} .* ([1-9]\d*)\s*$`, 'gm');
  return [...output.matchAll(row)].map(([, from, owner]) => ({ from: Number(from), owner: Number(owner) }));
}
