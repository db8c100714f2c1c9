import type { Deadline } from '../../../core/deadline.ts';
import type { ChangeWatcher } from '../accessibility.ts';
import { AtSpi } from '../atspi/accessibility.ts';
import type { DesktopWindow } from '../platform.ts';

/**
 * Wayland reports no painting, so every step watches its program's events. A GTK 3 program that is watched reports each
 * key on the bus, and takes five times as long over it, so the watching can be paused.
 */
export class WaylandAccessibility extends AtSpi {
  readonly #pauses = new Set<() => void>();

  override async watch(window: DesktopWindow, deadline: Deadline): Promise<ChangeWatcher | undefined> {
    const open = (within: Deadline) => super.watch(window, within);
    let watcher = await open(deadline);
    if (!watcher) return undefined;
    const pause = () => {
      watcher?.[Symbol.dispose]();
      watcher = undefined;
    };
    this.#pauses.add(pause);
    return {
      async changed(ms, within) {
        watcher ??= await open(within);
        return watcher?.changed(ms, within) ?? false;
      },
      [Symbol.dispose]: () => {
        this.#pauses.delete(pause);
        pause();
      },
    };
  }

  /** Each watcher goes on when it is next asked, and knows nothing of the time between. */
  pauseWatching(): void {
    for (const pause of this.#pauses) pause();
  }
}
