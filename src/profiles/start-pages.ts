import type { Browser } from '../browser/browser.ts';
import { Browsers } from '../browser/browsers.ts';
import { navigate } from '../browser/tabs/navigation.ts';
import type { Call } from '../core/call.ts';
import { DeskhandError, messageOf } from '../core/error.ts';
import { quoteUrl } from '../core/text.ts';

const LOAD_MS = 20_000;

/** Opens each address in a tab, the first in the selected one. A page that fails gives a notice, and the profile stays started. */
export async function openStartPages(browser: Browser, urls: string[], call: Call): Promise<void> {
  const browsers = browser.app.use(Browsers);
  using deadline = call.deadline.within(LOAD_MS, () => new DeskhandError('timeout', 'It is still loading.'));
  const loads: Promise<unknown>[] = [];
  for (const [index, url] of urls.entries()) {
    const where = { profile: browser.name, target_id: index === 0 ? undefined : (await browser.openTab()).id };
    const load = browsers.withTab(where, call.withDeadline(deadline), (tab, inner) => navigate(tab, url, inner));
    loads.push(load.catch((error) => call.notices.push(`Start page ${quoteUrl(url)}: ${messageOf(error)}`)));
  }
  await Promise.all(loads);
}
