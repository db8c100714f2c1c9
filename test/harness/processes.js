import { readdirSync, readFileSync } from 'node:fs';

function read(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

/** The state letter and the parent, which follow the parenthesised name in /proc/PID/stat. */
function statusOf(pid) {
  const [state, parent] = read(pid, 'stat')
    .replace(/^.*\) /s, '')
    .split(' ');
  return { state, parent: Number(parent) };
}

export function isRunning(pid) {
  return !['', 'Z'].includes(statusOf(pid).state);
}

/** The living processes that `root` started, directly or not, parents first. */
export function descendantsOf(root) {
  const all = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((name) => ({ pid: Number(name), ...statusOf(name) }));
  const found = [root];
  for (const pid of found) found.push(...all.filter((each) => each.parent === pid).map((each) => each.pid));
  return found
    .slice(1)
    .filter(isRunning)
    .map((pid) => ({ pid, command: read(pid, 'cmdline').replaceAll('\0', ' ') }));
}

export function residentMegabytes(pid) {
  return Number(/VmRSS:\s+(\d+)/.exec(read(pid, 'status'))[1]) / 1024;
}

export function openHandles(pid) {
  return readdirSync(`/proc/${pid}/fd`).length;
}
