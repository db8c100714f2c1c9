import type { Call } from '../../core/call.ts';
import { Deadline } from '../../core/deadline.ts';
import { codeOf, DeskhandError } from '../../core/error.ts';
import { dialogError } from '../prompts/dialogs.ts';
import { awaitCrashNews, type Where } from './choose.ts';
import { takeNews } from './collect-notices.ts';
import { revive } from './navigation.ts';
import { quoteUrl } from './notices.ts';
import { Painting } from './painting.ts';
import { Aftermath } from './pending-popups.ts';
import type { Tab } from './tab.ts';

const STUCK_MS = 15_000;
const AWAITED_MS = 5_000;

export type TabWork<T> = (tab: Tab, call: Call) => Promise<T>;

/** Runs one call's work on a tab, in its turn. However the page behaves, the call ends and the next one can run. */
export async function visit<T>(tab: Tab, call: Call, where: Where, work: TabWork<T>): Promise<T> {
  tab.calls++;
  try {
    return await tab.queue.run(call.deadline, async () => {
      await awaitCrashNews(where, call, () => tab.ping());
      if (tab.crashed) await revive(tab, call);
      return attend(tab, call, where, work);
    });
  } finally {
    tab.calls--;
  }
}

async function attend<T>(tab: Tab, call: Call, { duringDialog, opensTab, waits }: Where, work: TabWork<T>): Promise<T> {
  const interruption = new AbortController();
  const interrupt = (error: unknown) => interruption.abort(error);
  const expire = () => interrupt(call.deadline.signal.reason);
  // The call's own deadline ends this one, with its reason.
  using deadline = new Deadline(call.deadline.remaining + 1, interruption.signal);
  const inner = call.withDeadline(deadline);
  call.deadline.signal.addEventListener('abort', expire);
  tab.events.on('interrupted', interrupt);
  using _watch = tab.whenStuck(STUCK_MS, () => interrupt(stuck(tab)));
  // A page answers nothing while the next one is awaited.
  const awaited = opensTab || duringDialog || waits ? undefined : tab.destination;
  using _awaiting = awaited
    ? setTimeout(() => tab.destination === awaited && interrupt(late(awaited)), AWAITED_MS)
    : null;
  try {
    if (tab.session.ended) throw tab.session.ended;
    if (tab.dialog && !duringDialog) throw dialogError(tab.dialog);
    if (!tab.dialog) await deadline.race(ready(tab));
    using _painting = tab.use(Painting).keep();
    const aftermath = tab.use(Aftermath);
    aftermath.reset();
    const working = work(tab, inner);
    // Work that is interrupted has one turn of the event loop to give its own account.
    const result = await deadline.race(working).catch((error) => Promise.race([working, failSoon(error)]));
    await aftermath.settled(deadline);
    return result;
  } catch (error) {
    if (codeOf(error) === 'dialog_open') tab.dialogs.takeUntold();
    throw error;
  } finally {
    tab.events.off('interrupted', interrupt);
    call.deadline.signal.removeEventListener('abort', expire);
    call.recordTarget(call.target ?? URL.parse(tab.url)?.host);
    call.notices.push(...takeNews(tab.browser, tab));
  }
}

function stuck({ id }: Tab): DeskhandError {
  const cause = 'The page does not answer: its script is busy, or it shows a dialog that only the person can see.';
  return new DeskhandError(
    'timeout',
    cause,
    `Try again, navigate elsewhere, or use browser_close with target_id ${id}.`,
  );
}

function late(url: string): DeskhandError {
  const cause = `The tab is still waiting for an answer from ${quoteUrl(url)}.`;
  return new DeskhandError('timeout', cause, 'Use browser_wait_for, or navigate elsewhere.');
}

function failSoon(error: unknown): Promise<never> {
  return new Promise((_, reject) => setImmediate(reject, error));
}

/** A dialog that a new tab opens at once interrupts the replies to its set-up, which has been done all the same. */
async function ready(tab: Tab): Promise<void> {
  await tab.ready?.catch((error: unknown) => {
    if (!(error instanceof DeskhandError) || error.code === 'failed') throw error;
  });
}
