import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { powershell, system32 } from '../../core/system-programs.ts';

/** The ports from which one process and its children are connected to `port` on 127.0.0.1. */
type PortLookup = (port: number, pid: number) => Promise<Set<number>>;

const run = async (program: string, ...args: string[]) =>
  (await promisify(execFile)(program, args, { windowsHide: true, maxBuffer: 64 * 1024 * 1024 })).stdout;

/** Checks that a loopback connection was made by one browser's processes, and not by another program. */
export class PeerCheck {
  readonly #pid: number;
  readonly #lookup: PortLookup;
  #running: Promise<unknown> = Promise.resolve();
  #next: Promise<Set<number>> | undefined;

  constructor(pid: number) {
    this.#pid = pid;
    this.#lookup = process.platform === 'linux' ? onLinux() : process.platform === 'win32' ? onWindows() : onMac;
  }

  /** Connections that arrive together share one lookup, which always starts after they were made. */
  async isFromBrowser({ localPort = 0, remoteAddress, remotePort = 0 }: Socket): Promise<boolean> {
    this.#next ??= this.#running.then(() => {
      this.#next = undefined;
      const lookup = this.#lookup(localPort, this.#pid);
      this.#running = lookup.catch(() => {});
      return lookup;
    });
    return (await this.#next).has(remotePort) && remoteAddress === '127.0.0.1';
  }
}

function onLinux(): PortLookup {
  // Chrome's network service makes all its connections, so remember that process instead of scanning /proc each time.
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
    const known = networkPid !== undefined && isInProcessTree(networkPid, pid) ? portsOf(networkPid) : [];
    if (known.length === clients.length) return new Set(known);
    const processTree = readdirSync('/proc')
      .map(Number)
      .filter((each) => isInProcessTree(each, pid));
    const found = processTree.map((each) => ({ each, ports: portsOf(each) })).filter(({ ports }) => ports.length > 0);
    networkPid = found[0]?.each;
    return new Set(found.flatMap(({ ports }) => ports));
  };
}

function isInProcessTree(pid: number, ancestor: number): boolean {
  if (pid === ancestor) return true;
  const stat = pid > 1 ? ignoreErrors(() => readFileSync(`/proc/${pid}/stat`, 'latin1')) : undefined;
  return stat !== undefined && isInProcessTree(Number(stat.slice(stat.lastIndexOf(')')).split(' ')[2]), ancestor);
}

function openFiles(pid: number): Set<string | undefined> {
  const folder = `/proc/${pid}/fd`;
  return new Set(
    ignoreErrors(() => readdirSync(folder))?.map((fd) => ignoreErrors(() => readlinkSync(join(folder, fd)))),
  );
}

/** A process can exit, or close a file, while /proc is being read. */
function ignoreErrors<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const onMac: PortLookup = async (port, pid) =>
  portsInLsof(await run('/usr/sbin/lsof', '-nPw', `-iTCP@127.0.0.1:${port}`, '-FpRn'), port, pid);

/** `lsof -F` gives each process as `pPID`, `RPARENT`, and `nFROM->TO` for each connection. */
export function portsInLsof(output: string, port: number, pid: number): Set<number> {
  const ours = output.split(/^(?=p)/m).filter((block) => new RegExp(`^[pR]${pid}$`, 'm').test(block));
  const connection = new RegExp(String.raw`^n127\.0\.0\.1:(\d+)->127\.0\.0\.1:${port}$`, 'gm');
  return new Set([...ours.join('').matchAll(connection)].map(([, from]) => Number(from)));
}

function onWindows(): PortLookup {
  const parents = new Map<number, number>();
  return async (port, pid) => {
    const clients = clientsInNetstat(await run(system32('netstat.exe'), '-ano', '-p', 'TCP'), port);
    for (const { owner } of clients) {
      if (parents.has(owner)) continue;
      const query = `(Get-CimInstance Win32_Process -Filter 'ProcessId=${owner}').ParentProcessId`;
      parents.set(owner, Number(await run(powershell(), '-NoProfile', '-NonInteractive', '-Command', query)));
    }
    return new Set(clients.filter(({ owner }) => owner === pid || parents.get(owner) === pid).map(({ from }) => from));
  };
}

/** The state column is in the system's language, so only the addresses and the last column are read. */
export function clientsInNetstat(output: string, port: number): { from: number; owner: number }[] {
  const row = new RegExp(String.raw`^\s*TCP +127\.0\.0\.1:(\d+) +127\.0\.0\.1:${port} .* ([1-9]\d*)\s*$`, 'gm');
  return [...output.matchAll(row)].map(([, from, owner]) => ({ from: Number(from), owner: Number(owner) }));
}
