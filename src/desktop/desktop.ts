import type { App } from '../app/app.ts';
import type { Call } from '../core/call.ts';
import { Queue } from '../core/queue.ts';
import { WindowChanges } from './changes.ts';
import { type DesktopConnection, DesktopContext } from './context.ts';
import { Coordinates } from './coordinates.ts';
import { Pacing } from './pacing.ts';
import { Person } from './person.ts';
import { connectPlatform } from './platform/connect.ts';
import type { Platform } from './platform/platform.ts';

type Connected = Pick<DesktopConnection, 'platform' | 'pacing' | 'person'>;

/** The desktop service. It owns the platform connection, and runs calls one at a time. */
export class Desktop {
  readonly coordinates = new Coordinates();
  readonly #app: App;
  readonly #queue = new Queue();
  readonly #changes = new WindowChanges();
  #connected: Connected | undefined;
  #own: { callerPid: number; processes: ReadonlySet<number> } | undefined;

  constructor(app: App) {
    this.#app = app;
  }

  /** Queues `work`, and afterwards adds to the call's notices what has happened to the windows. */
  run<T>(call: Call, work: (desktop: DesktopContext) => Promise<T>): Promise<T> {
    return this.inspect(call, async (desktop) => {
      const { windows } = desktop.platform;
      const { listAll } = windows.capabilities;
      if (!listAll.supported) call.notices.push(listAll.reason);
      await call.deadline.race(this.#changes.begin(windows));
      try {
        return await work(desktop);
      } finally {
        // If the display goes away just after the work, the work's own outcome is still the answer.
        call.notices.push(...(await call.deadline.race(this.#changes.since(windows)).catch(() => [])));
      }
    });
  }

  /** Like `run`, but reports no changes. For work that gives no answer, such as describing a write to the person. */
  inspect<T>(call: Call, work: (desktop: DesktopContext) => Promise<T>): Promise<T> {
    return this.#queue.run(call.deadline, async () => {
      const connected = await this.#connect();
      call.deadline.check();
      const ownProcesses = await this.#ownProcessesOn(connected.platform);
      const { toldFocus } = this.#changes;
      return work(new DesktopContext(this.#app, call, { ...connected, ownProcesses, toldFocus }));
    });
  }

  async close(): Promise<void> {
    await this.#connected?.platform.close();
  }

  async #connect(): Promise<Connected> {
    if (this.#connected?.platform.alive) return this.#connected;
    const lost = this.#connected;
    this.#connected = undefined;
    await lost?.platform.close();
    // Not raced against the deadline: a connection that came late would be left open.
    const platform = await connectPlatform(this.#app.settings);
    this.#connected = { platform, pacing: new Pacing(platform.input), person: new Person(platform.input) };
    return this.#connected;
  }

  async #ownProcessesOn({ windows }: Platform): Promise<ReadonlySet<number>> {
    const { callerPid, settings } = this.#app;
    if (this.#own?.callerPid !== callerPid)
      this.#own = {
        callerPid,
        processes: new Set(settings.allowOwnWindows ? [] : await windows.ancestorProcesses(callerPid)),
      };
    return this.#own.processes;
  }
}
