// What the tab tools do. They load this file on first use.
import type { App } from '../app/app.ts';
import type { Call } from '../core/call.ts';
import { runStep } from './actions/index.ts';
import { Browsers } from './browsers.ts';
import type { Download } from './network/download.ts';
import { listDownloads } from './network/downloads.ts';
import { assertNothingLost, assertSaved } from './prompts/unsaved-work.ts';
import { adoptWebTab, type Where } from './tabs/choose.ts';
import { entryOf, findTab, listTabs, switchTab, type TabEntry, waitForEarlierCalls } from './tabs/list.ts';

type TabChoice = Where & { index?: number };
type Closing = Where & { discard?: boolean };

interface NewTabOptions {
  profile?: string;
  url?: string;
  activate?: boolean;
  snapshot?: boolean;
}

export class TabCommands {
  readonly #app: App;
  readonly #browsers: Browsers;

  constructor(app: App) {
    this.#app = app;
    this.#browsers = app.use(Browsers);
  }

  /** The profile and URL of the tab that a call names. Starts nothing. */
  async describe(choice: TabChoice): Promise<{ profile: string; url: string | undefined }> {
    const profile = this.#browsers.profileOf(choice);
    const browser = this.#browsers.running(profile);
    const { index, target_id } = choice;
    const tab = target_id === undefined && index !== undefined ? browser?.tabs[index] : this.#browsers.peek(choice);
    return { profile, url: browser && tab && (await entryOf(browser, tab))?.url };
  }

  open({ profile, url, activate, snapshot }: NewTabOptions, call: Call): Promise<string> {
    return this.#browsers.withTab({ profile, newTab: { url } }, call, async (tab, inner) => {
      if (activate) await tab.bringToFront();
      const opened = `Opened and selected the tab with target_id ${tab.id}.`;
      if (url === undefined) return opened;
      const page = await runStep(tab, { op: 'navigate', url }, inner, { snapshot }).catch((error: unknown) => {
        inner.notices.push(opened);
        throw error;
      });
      return `${opened}\n${page.text}`;
    });
  }

  list(where: Where, call: Call): Promise<TabEntry[]> {
    return this.#browsers.withBrowser(where, call, listTabs);
  }

  select(choice: TabChoice & { activate?: boolean }, call: Call): Promise<TabEntry | undefined> {
    return this.#browsers.withBrowser(choice, call, (browser) =>
      switchTab(browser, findTab(browser, choice), choice.activate),
    );
  }

  closeTab(where: Closing, call: Call): Promise<string> {
    return this.#browsers.withBrowser(where, call, async (browser) => {
      const tab = findTab(browser, where);
      await waitForEarlierCalls([tab], call);
      if (!where.discard) {
        // One of the person's own tabs answers only once it is adopted. The browser's own pages cannot be.
        if (!tab.ready) await adoptWebTab(browser, tab).catch(() => {});
        await assertSaved(tab, call);
      }
      await call.deadline.race(tab.close());
      return `Closed the tab.${tab === browser.selected ? ' No tab is selected now.' : ''}`;
    });
  }

  closeBrowser(where: Closing, call: Call): Promise<string> {
    return this.#browsers.inTurn(where, call, async (profile) => {
      const browser = this.#browsers.running(profile);
      await waitForEarlierCalls(browser?.tabs ?? [], call);
      if (browser && !where.discard) await assertNothingLost(browser, call);
      if (!(await this.#browsers.stop(profile))) return 'No browser is running.';
      if (browser?.capabilities.shared) return 'Let go of the attached browser; it and its tabs stay open.';
      return browser?.otherClients
        ? 'Closed your tabs. The browser stays open for other clients.'
        : 'Closed the browser.';
    });
  }

  downloads(where: Where, call: Call): Promise<Download[]> {
    return this.#browsers.inTurn(where, call, (profile) =>
      listDownloads(this.#app.settings, profile, this.#browsers.running(profile)?.downloads),
    );
  }
}
