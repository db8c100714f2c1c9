import type { App } from '../app/app.ts';
import type { Call } from '../core/call.ts';
import { Queue } from '../core/queue.ts';
import { WindowChanges } from './changes.ts';
import { Coordinates } from './coordinates.ts';
import { connectBackend } from './platform/connect.ts';
import type { DesktopBackend } from './platform/platform.ts';
import { type Memory, Turn } from './turn.ts';

/** The one desktop: its back end, its queue, and what the agent has been told about it. */
export class Desktop {
  readonly coordinates = new Coordinates();
  readonly #app: App;
  readonly #queue = new Queue();
  readonly #changes = new WindowChanges();
  #backend: DesktopBackend | undefined;
  #memory: Memory | undefined;

  constructor(app: App) {
    this.#app = app;
  }

  /** Runs `work` when its turn comes, and then adds to the call's notices what has happened to the windows. */
  run<T>(call: Call, work: (turn: Turn) => Promise<T>): Promise<T> {
    return this.look(call, async (turn) => {
      const { backend } = turn;
      if (backend.caveat) call.notices.push(backend.caveat);
      await call.deadline.race(this.#changes.begin(backend));
      try {
        return await work(turn);
      } finally {
        // The work's own outcome is the answer, even if the display went away just after it.
        call.notices.push(...(await call.deadline.race(this.#changes.since(backend)).catch(() => [])));
      }
    });
  }

  /** As `run`, for work that makes no answer, such as describing a write to the person. */
  look<T>(call: Call, work: (turn: Turn) => Promise<T>): Promise<T> {
    return this.#queue.run(call.deadline, async () => {
      const backend = await this.#connected();
      call.deadline.check();
      this.#memory ??= {
        ownProcesses: new Set(this.#app.settings.allowOwnWindows ? [] : await backend.ancestorProcesses()),
      };
      return work(new Turn(this.#app, call, backend, this.#memory));
    });
  }

  async close(): Promise<void> {
    await this.#backend?.close();
  }

  async #connected(): Promise<DesktopBackend> {
    if (this.#backend?.alive) return this.#backend;
    const lost = this.#backend;
    this.#backend = undefined;
    await lost?.close();
    // Not raced against the deadline: a connection that came late would be left open.
    this.#backend = await connectBackend();
    return this.#backend;
  }
}
