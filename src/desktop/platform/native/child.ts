import type { ChildProcess } from 'node:child_process';
import { Deadline } from '../../../core/deadline.ts';
import { DeskhandError } from '../../../core/error.ts';
import { LIMITS } from '../../../core/limits.ts';
import { Queue } from '../../../core/queue.ts';
import { forkWorker } from '../../../core/shipped/runtime.ts';
import { HeldInput } from './held-input.ts';
import type { Reply } from './serve.ts';
import type { Request, Service } from './system.ts';

/** Longer than any wait that the child makes on purpose. */
const STUCK_MS = 20_000;
const CLOSE_MS = 1_000;

/**
 * The process that makes the system calls. A call that hangs cannot be interrupted, and one that crashes ends its
 * process, so the server must not make them itself.
 */
export class SystemChild {
  readonly worker: string;
  readonly #process: ChildProcess;
  readonly #queue = new Queue();
  readonly #input = new HeldInput();
  readonly #ended: Promise<void>;
  #waiting: PromiseWithResolvers<Reply> | undefined;
  #loss: DeskhandError | undefined;

  constructor(worker: string) {
    this.worker = worker;
    this.#process = forkWorker(worker, {
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
      // If the server is killed, the child must live long enough to release the mouse buttons.
      detached: true,
    });
    this.#process.on('message', (reply: Reply) => this.#waiting?.resolve(reply));
    this.#ended = new Promise((resolve) => {
      const lose = (why: string, exitedCleanly = false) => {
        this.#lose(`The process that drives the desktop ended (${why}).`);
        resolve(this.#cancelHeldInput(exitedCleanly));
      };
      this.#process.on('error', (error) => lose(error.message));
      this.#process.on('exit', (code, signal) => lose(signal ?? `exit code ${code}`, code === 0));
    });
  }

  get alive(): boolean {
    return !this.#loss;
  }

  /** A request whose deadline passes in the queue is never sent. One that was sent is always awaited. */
  async call<M extends keyof Service>(
    method: M,
    args: Parameters<Service[M]>,
    deadline?: Deadline,
  ): Promise<ReturnType<Service[M]>> {
    using waiting = new Deadline(LIMITS.callMs, deadline?.signal);
    const reply = await this.#queue.run(waiting, () => this.#exchange({ method, args }));
    if ('result' in reply) return reply.result as ReturnType<Service[M]>;
    const { code, message, remedy, sent } = reply.error;
    throw new DeskhandError(code, message, remedy, { sent });
  }

  async close(): Promise<void> {
    if (this.#process.connected) this.#process.disconnect();
    const timer = setTimeout(() => this.#process.kill('SIGKILL'), CLOSE_MS);
    await this.#ended;
    clearTimeout(timer);
  }

  async #exchange(request: Request): Promise<Reply> {
    if (this.#loss) throw this.#loss;
    this.#waiting = Promise.withResolvers();
    const timer = setTimeout(() => {
      this.#lose(`The system did not answer within ${STUCK_MS / 1000} s; a program may be hung.`);
      this.#process.kill('SIGKILL');
    }, STUCK_MS);
    try {
      this.#input.note(request, 'asked');
      this.#process.send(request);
      const reply = await this.#waiting.promise;
      this.#input.note(request, 'done');
      return reply;
    } finally {
      clearTimeout(timer);
    }
  }

  /** A child that exits cleanly has done this itself. If a new one fails too, nothing more can be done. */
  async #cancelHeldInput(exitedCleanly: boolean): Promise<void> {
    const { held } = this.#input;
    if (held && !exitedCleanly) await callInNewChild(this.worker, 'cancelInput', [held]).catch(() => {});
  }

  #lose(cause: string): void {
    this.#loss ??= new DeskhandError('unavailable', cause, 'The next call starts afresh.');
    this.#waiting?.reject(this.#loss);
  }
}

/** Makes one call in a process that ends afterwards. */
export function callInNewChild<M extends keyof Service>(
  worker: string,
  method: M,
  args: Parameters<Service[M]>,
  deadline?: Deadline,
): Promise<ReturnType<Service[M]>> {
  const child = new SystemChild(worker);
  return child.call(method, args, deadline).finally(() => child.close());
}
