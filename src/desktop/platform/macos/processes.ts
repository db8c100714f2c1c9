import { posix } from 'node:path';
import { libSystem } from './api.ts';

/** Unlike the long form, this can be read for another user's process, such as a terminal's `login`. */
const PROC_PIDT_SHORTBSDINFO = 13;
const proc_bsdshortinfo = { size: 64, pbsi_ppid: 4 };
const PROC_PIDPATHINFO_MAXSIZE = 4096;
const LAUNCHD = 1;

export function ancestorsOf(processId: number): number[] {
  const info = Buffer.alloc(proc_bsdshortinfo.size);
  if (libSystem.proc_pidinfo(processId, PROC_PIDT_SHORTBSDINFO, 0, info, info.length) !== info.length) return [];
  const parent = info.readUInt32LE(proc_bsdshortinfo.pbsi_ppid);
  return parent > LAUNCHD ? [parent, ...ancestorsOf(parent)] : [];
}

export function processName(processId: number): string {
  const path = Buffer.alloc(PROC_PIDPATHINFO_MAXSIZE);
  return posix.basename(path.toString('utf8', 0, libSystem.proc_pidpath(processId, path, path.length)));
}
