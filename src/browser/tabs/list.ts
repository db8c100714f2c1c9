import type { Call } from '../../core/call.ts';
import { DeskhandError } from '../../core/error.ts';
import { clip, withoutCredentials } from '../../core/text.ts';
import type { Browser } from '../browser.ts';
import { adoptWebTab, noSuchTab } from './choose.ts';
import type { Tab } from './tab.ts';

export interface TabEntry {
  index: number;
  url: string;
  title: string;
  target_id: string;
  selected: boolean;
  dialog?: string;
  crashed?: boolean;
}

/** How long a tab's earlier calls may hold up its closing. A page in an endless loop never lets them finish. */
const EARLIER_CALLS_MS = 1_500;

/** Sends no command to any page, so a page that hangs is listed too. */
export async function listTabs(browser: Browser): Promise<TabEntry[]> {
  const { targetInfos } = await browser.session.send('Target.getTargets');
  const infos = new Map(targetInfos.map((info) => [info.targetId, info]));
  const shown = (text: string, max: number) => clip(browser.app.secrets.redact(text), max);
  return browser.tabs.map((tab, index) => ({
    index,
    url: shown(withoutCredentials(infos.get(tab.id)?.url || tab.url), 2000),
    title: shown(infos.get(tab.id)?.title ?? '', 300),
    target_id: tab.id,
    selected: tab === browser.selected,
    dialog: tab.dialogs.next?.type,
    crashed: tab.loadState.crashed || undefined,
  }));
}

export function findTab(browser: Browser, { index, target_id }: { index?: number; target_id?: string }): Tab {
  if (target_id !== undefined) {
    const tab = browser.tabs.find(({ id }) => id === target_id.trim().toUpperCase());
    if (!tab) throw noSuchTab(target_id);
    return tab;
  }
  if (index === undefined)
    throw new DeskhandError('bad_argument', 'Give index or target_id.', 'See browser_list_tabs.');
  const tab = browser.tabs[index];
  if (tab) return tab;
  const cause = `There is no tab with the index ${index}: ${browser.tabs.length} are open, counted from 0.`;
  throw new DeskhandError('not_found', cause, 'See browser_list_tabs.');
}

export async function entryOf(browser: Browser, { id }: Tab): Promise<TabEntry | undefined> {
  return (await listTabs(browser)).find(({ target_id }) => target_id === id);
}

export async function switchTab(browser: Browser, tab: Tab, activate = false): Promise<TabEntry | undefined> {
  browser.select(await adoptWebTab(browser, tab));
  if (activate) await tab.bringToFront();
  return entryOf(browser, tab);
}

/** Lets the calls that came earlier for these tabs finish, if they can. */
export async function waitForEarlierCalls(tabs: readonly Tab[], { deadline }: Call): Promise<void> {
  await deadline.atMost(EARLIER_CALLS_MS, Promise.all(tabs.map((tab) => tab.drained(deadline))));
}
