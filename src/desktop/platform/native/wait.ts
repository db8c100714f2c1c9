const NEVER_SET = new Int32Array(new SharedArrayBuffer(4));

/** Blocks this process, which has nothing else to do meanwhile. */
export function pause(ms: number): void {
  Atomics.wait(NEVER_SET, 0, 0, ms);
}

/** Polls for at most `ms`. Both systems announce changes only to a process that runs their own event loop. */
export function waitUntil(done: () => boolean, ms: number): boolean {
  const end = performance.now() + ms;
  while (!done()) {
    if (performance.now() >= end) return false;
    pause(2);
  }
  return true;
}
