import { DeskhandError } from '../../../core/error.ts';
import { contains, type Point } from '../../../core/geometry.ts';
import { assertApproved } from '../../../policy/approval.ts';
import type { Change } from '../../../steps/result.ts';
import { type DesktopContext, nameOf } from '../../context.ts';
import type { Control } from '../../platform/accessibility.ts';
import type { DesktopWindow } from '../../platform/platform.ts';
import { isSameWindow, ownersOf } from '../family.ts';
import { refuseOwn } from '../guards.ts';
import { dragKey, programKey, windowKey } from '../places.ts';
import { LastViews } from './last-views.ts';
import { Report } from './report.ts';
import { type Expectation, type Settled, Settler } from './settler.ts';
import { WorkingWindow } from './working-window.ts';

const MAX_READS = 3;

export interface BatchOptions {
  /** The window to begin in. */
  hwnd?: number;
  /** Act through accessibility, and leave the pointer and the focus alone. */
  background?: boolean;
  /** False leaves the changed controls out of the answer. */
  snapshot?: boolean;
  /** With no `hwnd`, text is sought on the whole screen, and not in the window with the focus. */
  wholeScreen?: boolean;
}

/** What the steps of one call share: their window, the wait for what they start, and the changes to report. */
export class Batch implements Disposable {
  readonly desktop: DesktopContext;
  readonly options: BatchOptions;
  readonly working: WorkingWindow;
  readonly #report: Report | undefined;
  #settler: Settler | undefined;
  #expected: Expectation = {};
  /** These got input, and the agent has not been told what that changed. */
  #unreported: DesktopWindow[] = [];
  #settled: Settled = { painted: false, busy: false };
  #focusBefore: number | undefined;
  #hasActed = false;
  #isFirstInput = false;
  #dragKeys: string[] = [];

  private constructor(desktop: DesktopContext, options: BatchOptions, windows: DesktopWindow[]) {
    this.desktop = desktop;
    this.options = options;
    this.working = new WorkingWindow(desktop, windows);
    this.#report = options.snapshot === false ? undefined : new Report(desktop);
  }

  static async start(desktop: DesktopContext, options: BatchOptions): Promise<Batch> {
    const batch = new Batch(desktop, options, await desktop.windows());
    if (options.hwnd !== undefined) batch.working.choose(await desktop.window(options.hwnd));
    return batch;
  }

  /** Whether an earlier step may have started something that is still to show. */
  get hasActed(): boolean {
    return this.#hasActed;
  }

  /** The working window. If none was named, that with the focus, provided that the agent knows of it. */
  async window(): Promise<DesktopWindow | undefined> {
    const named = await this.working.resolve();
    if (named) return named;
    if (this.options.background) {
      const remedy = 'Pass hwnd, or begin with a window step.';
      throw new DeskhandError('bad_argument', 'In the background, steps need their window named.', remedy);
    }
    const focused = await this.desktop.expectedFocus();
    if (focused) this.working.choose(focused);
    return focused;
  }

  /** Throws for a step that needs the pointer or the keyboard. */
  refuseInBackground(what: string): void {
    if (!this.options.background) return;
    throw new DeskhandError('refused', `${what} cannot be done in the background.`, 'Run it without background.');
  }

  /** Does what takes time before a step's target is resolved, so that the input follows that closely. */
  async prepare(): Promise<void> {
    this.#dragKeys = [];
    await this.#takeBaseline(this.working.current);
    if (!this.options.background) await this.desktop.person.waitUntilIdle(this.desktop.call.deadline);
  }

  /** Call it just before input. The window becomes the working one; undefined is the bare desktop. */
  async beforeInput(window: DesktopWindow | undefined): Promise<void> {
    const { desktop } = this;
    if (window) refuseOwn(desktop, window);
    if (window) this.working.choose(window);
    this.assertApproved(window);
    this.#isFirstInput = !this.#hasActed;
    this.#hasActed = true;
    this.#expected.isMet = undefined;
    if (!window) return;
    this.#unreported.push(window, ...ownersOf(window, await desktop.windows()));
    await this.#takeBaseline(window);
    if (this.options.background) this.#focusBefore = await desktop.platform.windows.focused();
    await this.watch(window);
  }

  /** Under `--confirm ask`, throws unless the person was shown this step in this window, or in one that opened it. */
  assertApproved(window: DesktopWindow | undefined): void {
    const { call } = this.desktop;
    const { current, approvalKeys } = this.working;
    const inherited = window && current && isSameWindow(window, current) ? approvalKeys : [];
    const others = [...inherited, programKey(window?.processName ?? ''), ...this.#dragKeys];
    const key = others.find((each) => call.granted?.has(each)) ?? windowKey(window);
    assertApproved(call, key, window ? `the window ${nameOf(window)}` : 'the desktop');
  }

  /** Until `prepare` is next called, an approval of a drag between these two windows holds for both. */
  allowDrag(from: DesktopWindow | undefined, to: DesktopWindow | undefined): void {
    this.#dragKeys = [dragKey(windowKey(from), windowKey(to))];
  }

  /** What a window does during a wait belongs among the changes. */
  async beforeWait(): Promise<void> {
    await this.#takeBaseline(this.working.current);
    this.#hasActed = true;
  }

  /** From now on, what this window's program does is waited for. */
  async watch(window: DesktopWindow): Promise<void> {
    this.#hasActed = true;
    this.#settler ??= await Settler.start(this.desktop, window, this.options.background ?? false);
  }

  /** The last input may have pressed a button that is drawn down for a while before it acts. */
  expectButton(): void {
    this.#expected.button = true;
  }

  /** If no step follows, the answer need not wait for more than this. A next step needs the window to stand still. */
  expectOnly(isMet: Expectation['isMet']): void {
    this.#expected.isMet = isMet;
  }

  /** After `beforeInput`: the control at that point, if the window has just been read for its changes. */
  controlAt(window: DesktopWindow, point: Point): Control | undefined {
    const view = this.#report && this.#isFirstInput ? this.desktop.app.use(LastViews).get(window) : undefined;
    return view?.controls.findLast(({ rect }) => contains(rect, point));
  }

  /** Drops the wait, for a program that is known not to respond or for input that starts nothing. */
  skipSettling(): void {
    this.#settler?.[Symbol.dispose]();
    this.#settler = undefined;
    this.#expected = {};
  }

  settle(): Promise<void> {
    return this.#settle({ button: this.#expected.button });
  }

  async observe(): Promise<Change[]> {
    await this.#settle(this.#expected);
    const changes: Change[] = [];
    let window = await this.working.follow();
    for (let reads = 0; this.#report && this.#hasActed && reads < MAX_READS; reads++) {
      changes.push(...(await this.#report.changes(window, (each) => this.working.isNew(each))));
      this.#unreported = [];
      const read = window;
      window = await this.working.follow();
      if (window?.hwnd === read?.hwnd) {
        if (changes.length === 0 && window?.visible && !this.working.hadEvents)
          changes.push({ kind: 'desktop', note: 'nothing', painted: this.#settled.painted });
        break;
      }
      // A dialog has opened or closed during the reading.
      if (window) await this.watch(window);
      await this.settle();
      window = this.working.current;
    }
    if (this.#settled.busy) changes.push({ kind: 'desktop', note: 'busy' });
    return [...(this.#report?.takeLate() ?? []), ...changes];
  }

  [Symbol.dispose](): void {
    this.skipSettling();
    // Those changes must not be taken for late ones in the next answer.
    for (const window of this.#unreported) this.desktop.app.use(LastViews).forget(window);
  }

  async #settle(expected: Expectation): Promise<void> {
    const settled = await this.#settler?.settle(() => this.working.follow(), expected);
    if (!settled) return;
    this.skipSettling();
    this.#settled = { painted: this.#settled.painted || settled.painted, busy: settled.busy };
    if (settled.early) return;
    this.desktop.pacing.expectPaint(undefined);
    await this.#giveFocusBack(await this.working.follow());
  }

  async #takeBaseline(window: DesktopWindow | undefined): Promise<void> {
    if (window && !this.desktop.isOwn(window) && !this.working.isNew(window)) await this.#report?.takeBaseline(window);
  }

  /** A dialog that a step in the background has opened may be given the focus by the system. */
  async #giveFocusBack(working: DesktopWindow | undefined): Promise<void> {
    const { platform, call } = this.desktop;
    const before = (await this.desktop.windows()).find(({ hwnd }) => hwnd === this.#focusBefore);
    if (!before || !working || before.processId === working.processId || !this.working.isNew(working)) return;
    if ((await platform.windows.focused()) === working.hwnd)
      await platform.windows.activate(before.hwnd, call.deadline);
  }
}
