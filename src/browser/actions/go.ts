import type { Call } from '../../core/call.ts';
import { quoteUrl } from '../../core/text.ts';
import { answerDialog } from '../prompts/answer.ts';
import type { Reply } from '../prompts/dialogs.ts';
import { navigate, traverse } from '../tabs/navigation.ts';
import type { Tab } from '../tabs/tab.ts';
import { act, type Reporting } from './page-action.ts';

/** Opens an address, or takes one step through the tab's history, and answers with the page. */
export function go(tab: Tab, to: string | -1 | 1, reporting: Reporting, call: Call): Promise<string> {
  return act(tab, call, reporting, async (action) => {
    action.settler.expectLoad();
    const { url, download, status } = await (typeof to === 'string'
      ? navigate(tab, to, call)
      : traverse(tab, to, call));
    if (download || status === 204)
      return `${download ? 'That is a file to download' : 'HTTP 204'}; the tab stays at ${quoteUrl(url)}`;
    action.arrive();
    return tab.dialog && `Page ${quoteUrl(url)}`;
  });
}

/** Answers the open dialog, and says what the page then did. */
export function resolveDialog(tab: Tab, reply: Reply, reporting: Reporting, call: Call): Promise<string> {
  return act(tab, call, reporting, async (action) => {
    action.resume();
    const { type } = await answerDialog(tab, reply, call);
    return `${reply.accept ? 'Accepted' : 'Dismissed'} the ${type} dialog.`;
  });
}
