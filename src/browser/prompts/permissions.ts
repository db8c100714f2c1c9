import type { Permission } from '../../injected/signal-names.ts';
import type { Tab } from '../tabs/tab.ts';
import type { Reply } from './dialogs.ts';

/** Turns a request for a permission into a dialog. Frames ask in the name of the tab's site, as they do in Chrome. */
export function askPermission(tab: Tab, name: Permission): void {
  const { session, contextId: browserContextId } = tab.browser;
  const origin = URL.parse(tab.url)?.origin ?? '';
  const message = `${origin} asks for ${name}`;
  const answer = ({ accept }: Reply) =>
    session.send('Browser.setPermission', {
      permission: { name },
      setting: accept ? 'granted' : 'denied',
      origin,
      browserContextId,
    });
  if (!tab.dialogs.has(message)) tab.dialogs.open({ type: 'permission', message, url: origin, answer });
}
