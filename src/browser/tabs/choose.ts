import type { Call } from '../../core/call.ts';
import { DeskhandError } from '../../core/error.ts';
import { clip, quote, quoteUrl } from '../../core/text.ts';
import { parseAddress } from '../../policy/addresses.ts';
import type { Browser } from '../browser.ts';
import type { Tab } from './tab.ts';

/** Which tab a call is for, and what it needs of that tab. */
export interface Where {
  profile?: string;
  target_id?: string;
  refs?: number[];
  /** With no tab to use, one is opened and selected. */
  opensTab?: boolean;
  /** A new tab is opened and selected in any case, unless the address that it is for would be refused. */
  newTab?: { url?: string };
  /** The call may run while a dialog is open. With `and after`, one that opens does not end it: a step may answer that. */
  duringDialog?: boolean | 'and after';
  /** The call has a time limit of its own, for which it may wait for the tab's next page. */
  waits?: boolean;
}

const CRASH_EVENT_MS = 1_000;
const NEW_TAB_PAGE = /^(chrome|edge|brave):\/\/(newtab|new-tab-page)\/?$/;
const WEB_PAGE = /^(https?:|data:|blob:|about:blank|chrome-error:)/;

/** Whether a call can do without the present page, as a navigation can, and so can succeed after a crash. */
export function survivesCrash(where: Where): boolean {
  return where.opensTab === true && !where.refs?.length;
}

/** Lets the event of a crash that has just happened arrive first, so that such a call recovers instead of failing. */
export async function waitForCrashEvent(
  where: Where,
  call: Call,
  ping: () => Promise<unknown> | undefined,
): Promise<void> {
  if (survivesCrash(where)) await call.deadline.atMost(CRASH_EVENT_MS, Promise.allSettled([ping()]));
}

export function noSuchTab(id: string): DeskhandError {
  const cause = `There is no tab with the target_id ${quote(clip(id, 80))}; it may have closed.`;
  return new DeskhandError('not_found', cause, 'See browser_list_tabs.');
}

/** The tab for a call: the one that it names, or the selected one. It never falls back on another. */
export async function chooseTab(browser: Browser, where: Where, named: Tab | undefined): Promise<Tab> {
  if (where.target_id !== undefined && named?.id !== where.target_id.trim().toUpperCase())
    throw noSuchTab(where.target_id);
  const tab = where.newTab ? undefined : (named ?? browser.selected);
  if (tab && !tab.session.ended) return adoptWebTab(browser, tab);
  if (where.newTab?.url !== undefined) await browser.guard.admit(parseAddress(where.newTab.url));
  if (where.opensTab || where.newTab) return browser.select(await browser.openTab());
  const remedy = 'Open one with browser_navigate, or choose one with browser_list_tabs and browser_switch_tab.';
  throw new DeskhandError('not_found', tab ? 'The selected tab has closed.' : 'No tab is selected.', remedy);
}

/** Makes a tab the agent's, unless it shows a local file or one of the browser's own pages. */
export async function adoptWebTab(browser: Browser, tab: Tab): Promise<Tab> {
  const url = tab.ready
    ? tab.url
    : (await browser.session.send('Target.getTargetInfo', { targetId: tab.id })).targetInfo.url;
  if (url !== '' && !WEB_PAGE.test(url) && !NEW_TAB_PAGE.test(url)) {
    const cause = `That tab shows ${quoteUrl(url)}, and such addresses are refused.`;
    throw new DeskhandError('refused', cause, 'Open another with browser_new_tab.');
  }
  return browser.adopt(tab);
}
