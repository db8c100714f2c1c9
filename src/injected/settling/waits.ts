import { mutations } from './mutations.ts';

/** A background tab gets no animation frames, so the wait for one times out. */
const FRAME_TIMEOUT_MS = 100;

/** Lets the tasks that the page has queued so far run. */
export function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(0);
  }).finally(() => port1.close());
}

/** Resolves when `listen` calls back or after `ms`, and then aborts the signal that it was given. */
export function waitAtMost(ms: number, listen: (done: () => void, signal: AbortSignal) => void): Promise<void> {
  const controller = new AbortController();
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      controller.abort();
      resolve();
    };
    const timer = setTimeout(done, ms);
    listen(done, controller.signal);
  });
}

export async function nextFrame(): Promise<void> {
  await waitAtMost(FRAME_TIMEOUT_MS, (done) => requestAnimationFrame(done));
  await nextTask();
}

/** Waits for a mutation, but only briefly: styles, layout and shadow roots can change without one. */
export async function nextChange(ms: number): Promise<void> {
  await waitAtMost(Math.min(ms, FRAME_TIMEOUT_MS), (done, signal) =>
    mutations.events.addEventListener('change', done, { signal }),
  );
  await nextFrame();
}
