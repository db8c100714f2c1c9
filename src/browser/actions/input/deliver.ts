import { DeskhandError } from '../../../core/error.ts';
import type { PageAction } from '../page-action.ts';

/** A page that has not acknowledged its input by then is stuck in a script. */
const ACKNOWLEDGE_MS = 15_000;

/**
 * Sends the events of one gesture together, so that nothing can come between a press and its release. Resolves once
 * the page has handled them: to true, or to false if they opened a dialog or closed the tab.
 */
export async function deliver(action: PageAction, send: () => Promise<unknown>[]): Promise<boolean> {
  const { call } = action;
  call.deadline.check();
  call.recordInput('unknown');
  try {
    const handled = await call.deadline.atMost(ACKNOWLEDGE_MS, Promise.all(send()));
    if (!handled)
      throw new DeskhandError('timeout', 'The page does not respond to the input.', 'browser_close ends a stuck tab.');
    call.recordInput('yes');
    return true;
  } catch (error) {
    action.rethrowUnlessInterrupted(error);
    call.recordInput('yes');
    return false;
  }
}
