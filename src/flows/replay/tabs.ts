// The tabs of a run: the selected one, and those that its steps open.
import type { App } from '../../app/app.ts';
import { screenshot, snapshot, withRunner } from '../../browser/actions/index.ts';
import { Browsers } from '../../browser/browsers.ts';
import type { Where } from '../../browser/tabs/choose.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import type { Call } from '../../core/call.ts';
import { DeskhandError } from '../../core/error.ts';
import type { FlowStep } from '../format.ts';
import { EVIDENCE_CHARS, type Evidence, type StepOptions, type StepWork, type Surface } from './surface.ts';

export class Tabs implements Surface {
  readonly #browsers: Browsers;
  readonly #profile: string;
  /** By the flow's own numbers. */
  readonly #tabs = new Map<number, Tab>();
  /** The tabs that were open before the row began. */
  #earlier: Set<Tab> | undefined;
  #last: Tab | undefined;

  constructor(app: App, profile: string) {
    this.#browsers = app.use(Browsers);
    this.#profile = profile;
  }

  get url(): string | undefined {
    return this.#last?.url;
  }

  async run(step: FlowStep, call: Call, { lines, abandonedUrl }: StepOptions, work: StepWork): Promise<void> {
    const { op, tab: number = 1 } = step;
    const where = {
      ...this.#where(step),
      opensTab: op === 'navigate',
      waits: op === 'wait',
      duringDialog: 'and after' as const,
    };
    await this.#browsers.withTab(where, call, async (tab, inner) => {
      this.#last = tab;
      this.#tabs.set(number, tab);
      this.#earlier ??= new Set(this.#openTabs());
      const abandons = op === 'navigate' && tab.url === abandonedUrl;
      await withRunner(tab, inner, { snapshot: lines }, async ({ driver }) => {
        if (abandons && tab.dialog) await driver.perform({ op: 'dialog', action: 'dismiss' }, false);
        await work(driver, abandons);
      });
    });
  }

  /** Closes the tabs that the row has opened. */
  async endRow(): Promise<void> {
    const opened = [...this.#tabs].filter(([number]) => number > 1);
    for (const [number] of opened) this.#tabs.delete(number);
    this.#earlier = undefined;
    await Promise.all(opened.map(([, tab]) => tab.close()));
  }

  async evidence(call: Call): Promise<Evidence> {
    if (!this.#last) return {};
    return this.#browsers.withTab({ target_id: this.#last.id }, call, async (tab, inner) => {
      const { text } = await snapshot(tab, { chars: EVIDENCE_CHARS, brief: true }, inner);
      const shot = await screenshot(tab, {}, inner);
      return { snapshot: text, picture: 'picture' in shot ? shot.picture : undefined };
    });
  }

  #openTabs(): readonly Tab[] {
    return this.#browsers.running(this.#profile)?.tabs ?? [];
  }

  #where({ op, url, tab: number = 1 }: FlowStep): Where {
    const profile = this.#profile;
    const known = this.#tabs.get(number);
    // After a crash, a navigation starts the browser again.
    if (known && !(known.session.ended && op === 'navigate')) return { profile, target_id: known.id };
    if (number === 1) return { profile };
    const used = new Set(this.#tabs.values());
    const [popup, other] = this.#openTabs().filter((tab) => tab.ready && !this.#earlier?.has(tab) && !used.has(tab));
    if (popup && !other) return { profile, target_id: popup.id };
    if (op === 'navigate') return { profile, newTab: { url } };
    throw new DeskhandError(
      'not_found',
      `The step is for a tab that an earlier one opens, and ${other ? 'several' : 'none'} opened.`,
    );
  }
}
