import type { Call } from '../../core/call.ts';
import { Deadline } from '../../core/deadline.ts';
import { codeOf, DeskhandError } from '../../core/error.ts';
import { quoteUrl } from '../../core/text.ts';
import type { Browser } from '../browser.ts';
import { dialogError } from '../prompts/dialogs.ts';
import { type Where, waitForCrashEvent } from './choose.ts';
import { collectNotices } from './collect-notices.ts';
import { reportLateResults } from './late-results.ts';
import { recoverFromCrash } from './navigation.ts';
import type { Tab } from './tab.ts';

const STUCK_MS = 15_000;
const PENDING_NAVIGATION_MS = 5_000;

export type TabWork<T> = (tab: Tab, call: Call) => Promise<T>;

interface TabCall {
  browser: Browser;
  tab: Tab;
  where: Where;
  /** A ping of the tab that is under way already. */
  ping?: Promise<void>;
}

/** Runs one call's work on a tab, after the earlier calls. Whatever the page does, the call ends and the next can run. */
export function runOnTab<T>(tabCall: TabCall, call: Call, work: TabWork<T>): Promise<T> {
  const { tab, where, ping } = tabCall;
  return tab.enqueue(call.deadline, async () => {
    await waitForCrashEvent(where, call, () => ping ?? tab.ping());
    if (tab.loadState.crashed) await recoverFromCrash(tab, call);
    return runInterruptibly(tabCall, call, work);
  });
}

async function runInterruptibly<T>({ browser, tab, where }: TabCall, call: Call, work: TabWork<T>): Promise<T> {
  const { duringDialog, opensTab, waits } = where;
  const interruption = new AbortController();
  const interrupt = (error: unknown) => {
    if (duringDialog !== 'and after' || codeOf(error) !== 'dialog_open') interruption.abort(error);
  };
  const expire = () => interrupt(call.deadline.signal.reason);
  // The call's own deadline ends this one, with its reason.
  using deadline = new Deadline(call.deadline.remaining + 1, interruption.signal);
  const inner = call.withDeadline(deadline);
  call.deadline.signal.addEventListener('abort', expire);
  tab.events.on('interrupted', interrupt);
  using _watch = tab.whenStuck(STUCK_MS, () => interrupt(stuckError(tab)));
  // A page answers no commands while a navigation is pending.
  const pendingUrl = opensTab || duringDialog || waits ? undefined : tab.pendingUrl;
  using _pendingTimer = pendingUrl
    ? setTimeout(() => tab.pendingUrl === pendingUrl && interrupt(noResponseError(pendingUrl)), PENDING_NAVIGATION_MS)
    : null;
  try {
    if (tab.session.ended) throw tab.session.ended;
    if (tab.dialog && !duringDialog) throw dialogError(tab.dialog);
    if (!tab.dialog) await deadline.race(waitUntilReady(tab));
    using _painting = tab.painting.keep();
    tab.pendingPopups.reset();
    await reportLateResults(tab, inner);
    const working = work(tab, inner);
    // Let interrupted work throw its own, more specific error first.
    const result = await deadline.race(working).catch((error) => Promise.race([working, failSoon(error)]));
    await tab.pendingPopups.settled(deadline);
    return result;
  } catch (error) {
    if (codeOf(error) === 'dialog_open') tab.dialogs.takeUnreported();
    throw error;
  } finally {
    tab.events.off('interrupted', interrupt);
    call.deadline.signal.removeEventListener('abort', expire);
    call.recordTarget(call.target ?? URL.parse(tab.url)?.host);
    call.notices.push(...collectNotices(browser, tab));
  }
}

function stuckError({ id }: Tab): DeskhandError {
  const cause = 'The page does not answer: its script is busy, or it shows a dialog that only the person can see.';
  return new DeskhandError(
    'timeout',
    cause,
    `Try again, navigate elsewhere, or use browser_close with target_id ${id}.`,
  );
}

function noResponseError(url: string): DeskhandError {
  const cause = `The tab is still waiting for an answer from ${quoteUrl(url)}.`;
  return new DeskhandError('timeout', cause, 'Use browser_wait_for, or navigate elsewhere.');
}

function failSoon(error: unknown): Promise<never> {
  return new Promise((_, reject) => setImmediate(reject, error));
}

/** If a new tab opens a dialog at once, the replies to its set-up commands are lost, but the commands have run. */
async function waitUntilReady(tab: Tab): Promise<void> {
  await tab.ready?.catch((error: unknown) => {
    if (!(error instanceof DeskhandError) || error.code === 'failed') throw error;
  });
}
