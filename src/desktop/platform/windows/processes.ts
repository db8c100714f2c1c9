import { win32 } from 'node:path';
import { kernel32, textFrom, user32 } from './api.ts';

const PROCESS_QUERY_LIMITED_INFORMATION = 0x1000;
const FILETIME_UNITS_PER_MS = 10_000;
const TH32CS_SNAPPROCESS = 2;
export const GA_ROOTOWNER = 3;
const PROCESSENTRY32W = { size: 568, th32ProcessID: 8, th32ParentProcessID: 32 };

export function threadAndProcessOf(hwnd: number): { processId: number; threadId: number } {
  const processId: [number] = [0];
  const threadId = user32.GetWindowThreadProcessId(hwnd, processId);
  return { processId: threadId ? processId[0] : 0, threadId };
}

export function processName(processId: number): string {
  const path = withProcess(processId, (process) =>
    textFrom((buffer, capacity) => {
      const length: [number] = [capacity];
      return kernel32.QueryFullProcessImageNameW(process, 0, buffer, length) ? length[0] : 0;
    }),
  );
  return win32.basename(path ?? '');
}

/** The processes that started this one, and the terminals that show them. */
export function ancestorsOf(processId: number): number[] {
  const parents = parentsOfAll();
  const ancestors: number[] = [];
  for (let child = processId; ; ) {
    const parent = parents.get(child);
    // The id of a parent that has exited stays on record, and a later process may have been given that id.
    if (!parent || ancestors.includes(parent) || !startedBefore(parent, child)) break;
    // Explorer starts nearly every program, but the taskbar, the desktop and the folders are not the client.
    if (processName(parent).toLowerCase() === 'explorer.exe') break;
    ancestors.push(parent);
    child = parent;
  }
  return [...new Set([...ancestors, ...ancestors.flatMap(terminalOf)])];
}

/** Windows Terminal takes over the consoles of programs that it did not start, and so need not be an ancestor. */
function terminalOf(processId: number): number[] {
  if (!kernel32.AttachConsole(processId)) return [];
  const window = kernel32.GetConsoleWindow();
  kernel32.FreeConsole();
  const terminal = window && threadAndProcessOf(user32.GetAncestor(window, GA_ROOTOWNER)).processId;
  return terminal ? [terminal] : [];
}

export function parentsOfAll(): Map<number, number> {
  const parents = new Map<number, number>();
  const snapshot = kernel32.CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
  const entry = Buffer.alloc(PROCESSENTRY32W.size);
  entry.writeUInt32LE(entry.length);
  for (let more = kernel32.Process32FirstW(snapshot, entry); more; more = kernel32.Process32NextW(snapshot, entry)) {
    parents.set(
      entry.readUInt32LE(PROCESSENTRY32W.th32ProcessID),
      entry.readUInt32LE(PROCESSENTRY32W.th32ParentProcessID),
    );
  }
  kernel32.CloseHandle(snapshot);
  return parents;
}

function startedBefore(first: number, second: number): boolean {
  const [one, other] = [first, second].map((processId) =>
    withProcess(processId, (process) => {
      const [created, unused] = [new BigUint64Array(1), new BigUint64Array(1)];
      return kernel32.GetProcessTimes(process, created, unused, unused, unused) ? created[0] : undefined;
    }),
  );
  return one !== undefined && other !== undefined && one <= other;
}

/** The processor time that it has used, in the kernel and outside; 0 if it cannot be read. */
export function cpuTimeMs(processId: number): number {
  const [unused, kernel, user] = [new BigUint64Array(1), new BigUint64Array(1), new BigUint64Array(1)];
  withProcess(processId, (process) => kernel32.GetProcessTimes(process, unused, unused, kernel, user));
  return Number((kernel[0] ?? 0n) + (user[0] ?? 0n)) / FILETIME_UNITS_PER_MS;
}

function withProcess<T>(processId: number, use: (process: number) => T): T | undefined {
  const process = kernel32.OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, processId);
  if (!process) return undefined;
  try {
    return use(process);
  } finally {
    kernel32.CloseHandle(process);
  }
}
