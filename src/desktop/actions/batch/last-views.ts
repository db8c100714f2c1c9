import { LRUCache } from 'lru-cache';
import type { DesktopWindow } from '../../platform/platform.ts';
import type { WindowView } from '../../reading/view.ts';
import { windowKey } from '../places.ts';

const MAX_WINDOWS = 20;

/** Each window as the agent was last told of it, so that what comes late can lead the next answer. */
export class LastViews {
  readonly #views = new LRUCache<string, WindowView>({ max: MAX_WINDOWS });

  get(window: DesktopWindow): WindowView | undefined {
    return this.#views.get(windowKey(window));
  }

  set(window: DesktopWindow, view: WindowView): void {
    this.#views.set(windowKey(window), view);
  }

  forget(window: DesktopWindow): void {
    this.#views.delete(windowKey(window));
  }
}
