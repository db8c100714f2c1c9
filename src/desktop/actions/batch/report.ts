// The controls that a batch changed, as the difference between each window before its first input and now.
import { DeskhandError, messageOf } from '../../../core/error.ts';
import type { Change } from '../../../steps/result.ts';
import type { DesktopContext } from '../../context.ts';
import type { DesktopWindow } from '../../platform/platform.ts';
import { changesBetween, readView, type WindowView } from '../../reading/view.ts';
import { isSameWindow, ownersOf } from '../family.ts';
import { windowKey } from '../places.ts';
import { LastViews } from './last-views.ts';

/** A window that takes longer to read has its changes left out, and the step goes on. */
const READ_MS = 10_000;

export class Report {
  readonly #desktop: DesktopContext;
  readonly #lastViews: LastViews;
  /** The keys of the windows that got input, in order. */
  readonly #inputTo = new Set<string>();
  readonly #late: Change[] = [];
  #failure: string | undefined;

  constructor(desktop: DesktopContext) {
    this.#desktop = desktop;
    this.#lastViews = desktop.app.use(LastViews);
  }

  /** Call it before input goes to a window that was open when the batch began. */
  async takeBaseline(window: DesktopWindow): Promise<void> {
    if (this.#inputTo.has(windowKey(window)) || !window.visible) return;
    const last = this.#lastViews.get(window);
    // Earlier steps may have changed this window from another, and that belongs among the changes.
    const isKept = this.#inputTo.size > 0 && last;
    this.#inputTo.add(windowKey(window));
    const view = !isKept && (await this.#read(window));
    const late = last && view && changesBetween(last, view);
    if (late) this.#late.push({ kind: 'desktop', note: 'late', lines: late.lines });
    if (view) this.#lastViews.set(window, view);
    // What a dialog does shows in its owner.
    const [owner] = ownersOf(window, await this.#desktop.windows());
    const ofOwner = owner?.visible && !this.#lastViews.get(owner) && (await this.#read(owner));
    if (owner && ofOwner) this.#lastViews.set(owner, ofOwner);
  }

  /** The changes in the working window, and in the others that got input and are not waiting for it as their dialog. */
  async changes(working: DesktopWindow | undefined, isNew: (window: DesktopWindow) => boolean): Promise<Change[]> {
    const windows = await this.#desktop.windows();
    const waiting = working ? [working, ...ownersOf(working, windows)] : [];
    const others = windows.filter(
      (window) => this.#inputTo.has(windowKey(window)) && !waiting.some((each) => isSameWindow(each, window)),
    );
    const changes: Change[] = [];
    for (const window of [...others, ...(working ? [working] : [])].filter(({ visible }) => visible)) {
      const before = this.#lastViews.get(window);
      if (!before && !isNew(window)) continue;
      const after = await this.#read(window);
      const difference = after && changesBetween(before, after);
      if (after) this.#lastViews.set(window, after);
      const isPlain = others.length === 0 && [...this.#inputTo][0] === windowKey(window);
      if (difference && !isPlain) changes.push({ kind: 'desktop', note: 'heading', window });
      if (difference) changes.push(difference);
    }
    if (this.#failure) changes.push({ kind: 'desktop', note: 'unread', reason: this.#failure });
    this.#failure = undefined;
    return changes;
  }

  takeLate(): Change[] {
    return this.#late.splice(0);
  }

  async #read(window: DesktopWindow): Promise<WindowView | undefined> {
    const { call } = this.#desktop;
    using deadline = call.deadline.within(READ_MS, () => new DeskhandError('timeout', 'The window is slow to read.'));
    try {
      return await deadline.race(readView(this.#desktop.withDeadline(deadline), window));
    } catch (error) {
      call.deadline.check();
      if (!(error instanceof DeskhandError)) throw error;
      const isOpen = (await this.#desktop.windows()).some((each) => isSameWindow(each, window) && each.visible);
      if (isOpen) this.#failure = messageOf(error);
      this.#lastViews.forget(window);
      return undefined;
    }
  }
}
