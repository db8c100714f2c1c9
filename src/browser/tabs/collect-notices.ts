import { clip, quote, quoteUrl } from '../../core/text.ts';
import type { Browser } from '../browser.ts';
import { type Dialog, dialogError } from '../prompts/dialogs.ts';
import type { Tab } from './tab.ts';

/** What has happened in a browser since the last answer. A tab that is busy with another call keeps its notices. */
export function collectNotices(browser: Browser, own?: Tab): string[] {
  const popups = browser.takeUnreportedPopups();
  const lines = popups.map((tab) => `A new tab opened: ${quoteUrl(tab.pendingUrl ?? tab.url)}, target_id ${tab.id}.`);
  for (const tab of new Set([...(own ? [own] : []), ...browser.tabs])) {
    if (tab !== own && tab.busy) continue;
    const dialogs = tab.dialogs.takeUnreported().map(dialogLine);
    // An idle tab's errors wait for a call on that tab. A new pop-up's errors are a result of this call.
    const notices = tab === own || popups.includes(tab) ? tab.notices.take() : [];
    lines.push(...[...notices, ...dialogs].map((line) => (tab === own ? line : `In tab ${tab.id}: ${line}`)));
  }
  for (const name of browser.downloads.takeUnreported()) {
    lines.push(`Downloading ${quote(clip(name, 200))}; browser_list_downloads shows when it is whole.`);
  }
  return [...lines, ...browser.notices.take()];
}

function dialogLine(dialog: Dialog): string {
  const { message, remedy } = dialogError(dialog);
  return `${message} ${remedy}`;
}
