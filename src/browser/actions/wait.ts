import type { Call } from '../../core/call.ts';
import { DeskhandError } from '../../core/error.ts';
import { allDocuments, tryInDocument } from '../documents/frames.ts';
import type { Tab } from '../tabs/tab.ts';
import { readTarget, type Target, wordsFor } from '../targets.ts';

export type WaitState = 'attached' | 'visible' | 'hidden';

/** However short the wait, the page gets this long to be looked at once. */
const FIRST_LOOK_MS = 3000;

export async function waitFor(tab: Tab, target: Target, state: WaitState, ms: number, call: Call): Promise<string> {
  const documents = tab.documents;
  const read = readTarget(target);
  const element = typeof read === 'number' ? documents.element(read) : undefined;
  const query = typeof read === 'number' ? { id: element?.id ?? 0, holding: target.text } : read;
  const what = typeof read === 'number' ? `@${read}` : wordsFor(read);
  const sought = () => (element ? [element.document] : allDocuments(documents));

  /** The line of what was found, or an empty text where there is none to show. */
  async function look(): Promise<string | undefined> {
    const all = sought();
    const found = await Promise.all(
      all.map((document) => tryInDocument(document, call, () => document.call('presence', query))),
    );
    // Between two documents, the absence of a thing shows nothing.
    if (state === 'hidden')
      return (element || (found[0] && !tab.loading)) && !found.some((each) => each?.visible) ? '' : undefined;
    const at = found.findIndex((each) => each?.[state]);
    const lines = found[at]?.lines.map((line) => ({ ...line, document: all[at] }));
    return lines && documents.render(lines);
  }

  const start = performance.now();
  const left = () => start + ms - performance.now();
  for (let patience = Math.max(ms, FIRST_LOOK_MS); patience > 0; patience = left()) {
    const found = await call.deadline.atMost(patience, look());
    if (found !== undefined) return [`Now ${state}: ${what}`, found].filter(Boolean).join('\n');
    if (element?.document.gone) documents.element(read as number);
    const changes = sought().map((document) =>
      tryInDocument(document, call, () => document.call('nextChange', left())),
    );
    await call.deadline.atMost(Math.max(0, left()), Promise.race(changes));
  }
  throw new DeskhandError(
    'timeout',
    `Timed out after ${ms} ms waiting for ${what} to be ${state}.`,
    'browser_snapshot shows what is there.',
  );
}
