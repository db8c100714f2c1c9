import { DeskhandError } from '../../core/error.ts';
import type { Effect } from '../../steps/result.ts';
import { hasTarget, type Step } from '../../steps/step.ts';
import { allDocuments, tryInDocument } from '../documents/frames.ts';
import { describeSearch, readTarget } from '../targets.ts';
import type { PageAction } from './page-action.ts';

const DEFAULT_TIMEOUT_MS = 5000;
/** However short the wait, the page has this long to answer the first check. */
const FIRST_CHECK_MS = 3000;

export const timeOf = ({ ms, timeout_ms, amount }: Step) => ms ?? timeout_ms ?? amount;

export async function wait(action: PageAction, step: Step): Promise<Effect> {
  if (hasTarget(step)) return waitForState(action, step, timeOf(step) ?? DEFAULT_TIMEOUT_MS);
  const ms = timeOf(step) ?? 0;
  await action.call.deadline.sleep(ms);
  return { kind: 'paused', ms };
}

async function waitForState({ tab, call }: PageAction, target: Step, ms: number): Promise<Effect> {
  const { state = 'visible' } = target;
  const documents = tab.documents;
  const read = readTarget(target);
  const element = typeof read === 'number' ? documents.element(read) : undefined;
  const query = typeof read === 'number' ? { id: element?.id ?? 0, holding: target.text } : read;
  const what = typeof read === 'number' ? `@${read}` : describeSearch(read);
  const sought = () => (element ? [element.document] : allDocuments(documents));

  /** The line of what was found, or an empty text where there is none to show. */
  async function check(): Promise<string | undefined> {
    const all = sought();
    const found = await Promise.all(
      all.map((document) => tryInDocument(document, call, () => document.call('presence', query))),
    );
    // While the page is being replaced, everything is absent, which proves nothing.
    if (state === 'hidden')
      return (element || (found[0] && !tab.loading)) && !found.some((each) => each?.visible) ? '' : undefined;
    const at = found.findIndex((each) => each?.[state]);
    const lines = found[at]?.lines.map((line) => ({ ...line, document: all[at] }));
    return lines && documents.render(lines);
  }

  const start = performance.now();
  const left = () => start + ms - performance.now();
  for (let allowed = Math.max(ms, FIRST_CHECK_MS); allowed > 0; allowed = left()) {
    const found = await call.deadline.atMost(allowed, check());
    if (found !== undefined) return { kind: 'reached', state, sought: what, found };
    if (element?.document.gone) documents.element(read as number);
    const changes = sought().map((document) =>
      tryInDocument(document, call, () => document.call('nextChange', left())),
    );
    await call.deadline.atMost(Math.max(0, left()), Promise.race(changes));
  }
  throw new DeskhandError(
    'timeout',
    `Timed out after ${ms} ms waiting for ${what} to be ${state}.`,
    `${target.text ? 'Text counts only as whole words. ' : ''}browser_snapshot shows what is there.`,
  );
}
