import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { Deadline } from '../../core/deadline.ts';
import { DeskhandError, type ErrorCode, messageOf } from '../../core/error.ts';
import { runtimePath } from '../../core/shipped/runtime.ts';
import { returnFreedMemory } from './allocator.ts';
import type { Jobs } from './jobs.ts';

export interface Request {
  job: keyof Jobs;
  args: unknown[];
}

export type Reply = { result: unknown } | { error: { code: ErrorCode; message: string; remedy: string | undefined } };

interface Task extends PromiseWithResolvers<unknown> {
  request: Request;
  deadline: Deadline;
}

/** Each worker holds its own copy of the models, so more would cost memory for little gain. */
const MAX_WORKERS = 4;
const CLOSE_TIMEOUT_MS = 1200;
/** Freed memory goes back to the system after this long without a job. */
const IDLE_MS = 300;

/** The threads on which models run and pixels are searched, so that the server goes on answering meanwhile. */
export class Workers {
  readonly size = Math.min(availableParallelism(), MAX_WORKERS);
  readonly #idle: Worker[] = [];
  readonly #busy = new Map<Worker, Task>();
  readonly #waiting: Task[] = [];
  readonly #idleTimer = setTimeout(returnFreedMemory, IDLE_MS).unref();
  #closed = false;

  /** Runs one of `JOBS`. A job is dropped if its call ends while it is queued. */
  run<Name extends keyof Jobs>(deadline: Deadline, job: Name, ...args: Parameters<Jobs[Name]>) {
    const task = { request: { job, args }, deadline, ...Promise.withResolvers<unknown>() };
    this.#waiting.push(task);
    this.#dispatch();
    return deadline.race(task.promise) as Promise<Awaited<ReturnType<Jobs[Name]>>>;
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#dispatch();
    // Ending a thread in the middle of a native call can take the process down with it.
    using deadline = new Deadline(2 * CLOSE_TIMEOUT_MS);
    await deadline.atMost(CLOSE_TIMEOUT_MS, Promise.allSettled([...this.#busy.values()].map((task) => task.promise)));
    await Promise.all(this.#idle.splice(0).map((worker) => worker.terminate()));
  }

  #dispatch(): void {
    while (this.#closed || this.#busy.size < this.size) {
      const task = this.#waiting.shift();
      if (!task) return;
      if (this.#closed || task.deadline.signal.aborted) {
        task.reject(new DeskhandError('cancelled', 'The call was cancelled.'));
        continue;
      }
      // Prefer the oldest worker, where the JIT has already compiled the layout code.
      const worker = this.#idle.sort((a, b) => b.threadId - a.threadId).pop() ?? this.#start();
      this.#busy.set(worker, task);
      worker.ref();
      worker.postMessage(task.request);
    }
  }

  #start(): Worker {
    // Turn off ONNX Runtime's telemetry here: a worker's process.env is a copy that native code does not see.
    process.env.ORT_DISABLE_TELEMETRY = '1';
    returnFreedMemory();
    const worker = new Worker(runtimePath('perception.worker.cjs'), {
      resourceLimits: { maxYoungGenerationSizeMb: 12 },
    });
    const settle = (reply: Reply) => {
      const task = this.#busy.get(worker);
      this.#busy.delete(worker);
      if ('result' in reply) task?.resolve(reply.result);
      else task?.reject(new DeskhandError(reply.error.code, reply.error.message, reply.error.remedy));
      this.#dispatch();
    };
    worker.on('message', (reply: Reply) => {
      worker.unref();
      this.#idle.push(worker);
      this.#idleTimer.refresh();
      settle(reply);
    });
    worker.on('error', (error) => {
      settle({ error: { code: 'failed', message: `Recognition stopped: ${messageOf(error)}.`, remedy: 'Try again.' } });
    });
    return worker;
  }
}
