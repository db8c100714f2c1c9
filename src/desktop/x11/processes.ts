import { readFileSync } from 'node:fs';
import { basename } from 'node:path';

const LONGEST_COMM = 15;

/** Empty for a process that has ended or runs on another machine. */
function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

function field(status: string, name: string): string {
  return new RegExp(`^${name}:\\s*(\\S+)`, 'm').exec(status)?.[1] ?? '';
}

export function processName(pid: number): string {
  const name = read(pid, 'comm').trimEnd();
  if (name.length < LONGEST_COMM) return name;
  const words = read(pid, 'cmdline').split(/[\0 ]/);
  return words.map((word) => basename(word)).find((word) => word.startsWith(name)) ?? name;
}

export function ancestorProcesses(): number[] {
  const ancestors: number[] = [];
  for (let pid = process.ppid; pid > 0; pid = Number(field(read(pid, 'status'), 'PPid'))) ancestors.push(pid);
  return ancestors;
}

/** What a process's main thread is doing. `naps` grows each time that it goes to sleep. */
export function activityOf(pid: number): { state: 'asleep' | 'stopped' | 'busy'; naps: string } | undefined {
  const status = read(pid, 'status');
  if (!status) return undefined;
  const letter = field(status, 'State');
  const state = /[SZ]/.test(letter) ? 'asleep' : /t/i.test(letter) ? 'stopped' : 'busy';
  return { state, naps: field(status, 'voluntary_ctxt_switches') };
}
