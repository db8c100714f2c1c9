// Stops a form from being sent once one of its fields has lost the value that it was given.
import { DeskhandError } from '../../../core/error.ts';
import type { PageDocument } from '../../documents/document.ts';
import type { ElementHandle } from '../../documents/documents.ts';
import { tryInDocument } from '../../documents/frames.ts';
import type { Tab } from '../../tabs/tab.ts';
import type { PageAction } from '../page-action.ts';

/** The documents with fields that were filled and have not been sent. They last from one call to the next. */
const filled = new WeakSet<PageDocument>();

const filledIn = (tab: Tab) => tab.documents.opened().filter((document) => filled.has(document));

export function watchValuesIn(document: PageDocument): void {
  filled.add(document);
}

export function hasKeptValues(tab: Tab): boolean {
  return filledIn(tab).length > 0;
}

/** Call this after input that may rightly change or send the fields. */
export function forgetValues(tab: Tab): void {
  for (const document of filledIn(tab)) {
    filled.delete(document);
    document.post('forgetValues');
  }
}

/** Throws if a field no longer holds its value. `outcome` says what was left undone, and `target` is being clicked. */
export async function requireKeptValues({ tab, call, settler }: PageAction, outcome: string, target?: ElementHandle) {
  const asking = filledIn(tab).map(async (document) => {
    const id = target?.document === document ? target.id : undefined;
    const lines = await tryInDocument(document, call, () => document.call('takeLostFields', id));
    return (lines ?? []).map((line) => ({ ...line, document }));
  });
  const lost = asking.length > 0 ? (await settler.unlessNavigating(Promise.all(asking)))?.flat() : undefined;
  if (!lost?.length) return;
  const cause = `A field no longer holds what it was given${outcome}:\n${tab.documents.render(lost)}`;
  throw new DeskhandError('not_actionable', cause, 'Fill it again; in a field with suggestions, choose one.');
}
