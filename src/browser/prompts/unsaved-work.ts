// Closing a tab or a browser runs no `beforeunload` dialog, so the pages are asked first whether they would show one.
import type { Call } from '../../core/call.ts';
import { DeskhandError } from '../../core/error.ts';
import { clip, quote, quoteUrl } from '../../core/text.ts';
import type { Browser } from '../browser.ts';
import type { PageDocument } from '../documents/document.ts';
import { allDocuments } from '../documents/frames.ts';
import type { Tab } from '../tabs/tab.ts';
import { unsavedWorkError } from './dialogs.ts';

/** A page that does not answer in this time is hung, and closing it is the way out. */
const ANSWER_MS = 3000;

/**
 * Chrome lets a page warn only once it has had a user gesture. Call this after changing a field by script, which is
 * none: a select's option, a date, a file input's files.
 */
export function markAsUsed(tab: Tab, { session, frame }: PageDocument): void {
  const uniqueContextId = tab.documents.mainWorldOf(frame.id);
  session.post('Runtime.evaluate', { expression: '0', uniqueContextId, userGesture: true });
}

export async function assertSaved(tab: Tab, call: Call): Promise<void> {
  if (await warns(tab, call)) throw unsavedWorkError(`The page ${quoteUrl(tab.url)} in the tab ${tab.id}`);
}

/** Throws if stopping the browser would cut a download short, or close a page that warns of unsaved work. */
export async function assertNothingLost(browser: Browser, call: Call): Promise<void> {
  if (browser.session.ended) return;
  const names = browser.downloads.active.map(({ name }) => quote(clip(name, 200))).join(', ');
  if (names) {
    const remedy = 'Wait until browser_list_downloads shows it completed, or pass discard:true to cut it short.';
    throw new DeskhandError('refused', `Nothing was closed: ${names} is still downloading.`, remedy);
  }
  // An attached browser keeps its tabs.
  if (!browser.capabilities.shared) await Promise.all(browser.tabs.map((tab) => assertSaved(tab, call)));
}

async function warns(tab: Tab, { deadline }: Call): Promise<boolean> {
  // A page answers nothing while it shows a dialog, and one that is being left has had its say.
  if (tab.dialog) return tab.dialog.type === 'beforeunload';
  if (!tab.ready || tab.loadState.crashed || tab.pendingUrl) return false;
  const answers = allDocuments(tab.documents).map((document) =>
    deadline.atMost(
      ANSWER_MS,
      document.call('warnsBeforeUnload').catch(() => false),
    ),
  );
  return (await Promise.all(answers)).includes(true);
}
