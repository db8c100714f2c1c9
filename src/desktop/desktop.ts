import type { App } from '../app/app.ts';
import type { Call } from '../core/call.ts';
import { Queue } from '../core/queue.ts';
import { WindowChanges } from './changes.ts';
import { DesktopContext, type Memory } from './context.ts';
import { Coordinates } from './coordinates.ts';
import { connectPlatform } from './platform/connect.ts';
import type { Platform } from './platform/platform.ts';

/** The one desktop: its back end, its queue, and what the agent has been told about it. */
export class Desktop {
  readonly coordinates = new Coordinates();
  readonly #app: App;
  readonly #queue = new Queue();
  readonly #changes = new WindowChanges();
  #platform: Platform | undefined;
  #memory: Memory | undefined;

  constructor(app: App) {
    this.#app = app;
  }

  /** Runs `work` when its turn comes, and then adds to the call's notices what has happened to the windows. */
  run<T>(call: Call, work: (desktop: DesktopContext) => Promise<T>): Promise<T> {
    return this.look(call, async (desktop) => {
      const { platform } = desktop;
      if (platform.caveat) call.notices.push(platform.caveat);
      await call.deadline.race(this.#changes.begin(platform));
      try {
        return await work(desktop);
      } finally {
        // The work's own outcome is the answer, even if the display went away just after it.
        call.notices.push(...(await call.deadline.race(this.#changes.since(platform)).catch(() => [])));
      }
    });
  }

  /** As `run`, for work that makes no answer, such as describing a write to the person. */
  look<T>(call: Call, work: (desktop: DesktopContext) => Promise<T>): Promise<T> {
    return this.#queue.run(call.deadline, async () => {
      const platform = await this.#connected();
      call.deadline.check();
      this.#memory ??= {
        ownProcesses: new Set(this.#app.settings.allowOwnWindows ? [] : await platform.ancestorProcesses()),
      };
      return work(new DesktopContext(this.#app, call, platform, this.#memory));
    });
  }

  async close(): Promise<void> {
    await this.#platform?.close();
  }

  async #connected(): Promise<Platform> {
    if (this.#platform?.alive) return this.#platform;
    const lost = this.#platform;
    this.#platform = undefined;
    await lost?.close();
    // Not raced against the deadline: a connection that came late would be left open.
    this.#platform = await connectPlatform();
    return this.#platform;
  }
}
