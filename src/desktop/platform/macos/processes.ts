import { posix } from 'node:path';
import { libSystem } from './api.ts';

/** Unlike the long form, this can be read for another user's process, such as a terminal's `login`. */
const PROC_PIDT_SHORTBSDINFO = 13;
const proc_bsdshortinfo = { size: 64, pbsi_ppid: 4 };
const PROC_PIDTASKINFO = 4;
const proc_taskinfo = { size: 96, pti_numrunning: 88 };
const MAX_CHILDREN = 256;
const PROC_PIDPATHINFO_MAXSIZE = 4096;
const LAUNCHD = 1;

export function ancestorsOf(processId: number): number[] {
  const info = Buffer.alloc(proc_bsdshortinfo.size);
  if (libSystem.proc_pidinfo(processId, PROC_PIDT_SHORTBSDINFO, 0, info, info.length) !== info.length) return [];
  const parent = info.readUInt32LE(proc_bsdshortinfo.pbsi_ppid);
  return parent > LAUNCHD ? [parent, ...ancestorsOf(parent)] : [];
}

/** Whether a thread of the process, or of one of its children, is running at this moment. */
export function isBusy(processId: number): boolean {
  const children = new Int32Array(MAX_CHILDREN);
  libSystem.proc_listchildpids(processId, children, children.byteLength);
  const info = Buffer.alloc(proc_taskinfo.size);
  return [processId, ...children.filter(Boolean)].some(
    (each) =>
      libSystem.proc_pidinfo(each, PROC_PIDTASKINFO, 0, info, info.length) === info.length &&
      info.readInt32LE(proc_taskinfo.pti_numrunning) > 0,
  );
}

export function processName(processId: number): string {
  return posix.basename(executableOf(processId));
}

/** The outermost `.app` folder that holds the process's executable, or else the executable itself. */
export function programPathOf(processId: number): string {
  return executableOf(processId).replace(/\.app\/.*/s, '.app');
}

/**
 * The program that macOS asks the permissions of. Usually that is the app that started us, such as a terminal, but
 * Claude Desktop disclaims its MCP servers, and then it is our own executable.
 */
export function responsibleProgram(): string {
  return programPathOf(libSystem.responsibility_get_pid_responsible_for_pid(process.pid)) || process.execPath;
}

function executableOf(processId: number): string {
  const path = Buffer.alloc(PROC_PIDPATHINFO_MAXSIZE);
  return path.toString('utf8', 0, libSystem.proc_pidpath(processId, path, path.length));
}
