import { clip, quote } from '../../core/text.ts';
import type { Browser } from '../browser.ts';
import { type Dialog, dialogError } from '../prompts/dialogs.ts';
import { quoteUrl } from './notices.ts';
import type { Tab } from './tab.ts';

/** What has happened in a browser since the last answer. A tab that is busy with another call keeps its own news. */
export function takeNews(browser: Browser, own?: Tab): string[] {
  const lines: string[] = [];
  for (const tab of browser.popups)
    lines.push(`A new tab opened: ${quoteUrl(tab.destination ?? tab.url)}, target_id ${tab.id}.`);
  for (const tab of new Set([...(own ? [own] : []), ...browser.tabs])) {
    if (tab !== own && tab.calls > 0) continue;
    const dialogs = tab.dialogs.takeUntold().map(dialogLine);
    // An idle tab's errors wait for a call on that tab; a new pop-up's are the outcome of this one.
    const notices = tab === own || browser.popups.has(tab) ? tab.notices.take() : [];
    lines.push(...[...notices, ...dialogs].map((line) => (tab === own ? line : `In tab ${tab.id}: ${line}`)));
  }
  browser.popups.clear();
  for (const name of browser.downloads.takeUntold()) {
    lines.push(`Downloading ${quote(clip(name, 200))}; browser_list_downloads shows when it is whole.`);
  }
  return [...lines, ...browser.notices.take()];
}

function dialogLine(dialog: Dialog): string {
  const { message, remedy } = dialogError(dialog);
  return `${message} ${remedy}`;
}
