import { mutations } from './mutations.ts';

/** A tab that is not being drawn gets no frames. */
const FRAME_MS = 100;

/** Lets the tasks that the page has queued so far run. */
export function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(0);
  }).finally(() => port1.close());
}

/** Resolves when `listen` calls back or after `ms`, and then aborts the signal that it was given. */
export function atMost(ms: number, listen: (done: () => void, signal: AbortSignal) => void): Promise<void> {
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
  await atMost(FRAME_MS, (done) => requestAnimationFrame(done));
  await nextTask();
}

/** Styles, layout and new shadow roots change with no event to wait on, so this also ends after a short while. */
export async function nextChange(ms: number): Promise<void> {
  await atMost(Math.min(ms, FRAME_MS), (done, signal) => mutations.events.addEventListener('change', done, { signal }));
  await nextFrame();
}
