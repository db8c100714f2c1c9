import type { Session } from '../cdp/session.ts';
import type { Tab } from '../tab.ts';
import type { Dialog, Reply } from './dialogs.ts';
import { PERMISSION_SIGNAL, PERMISSIONS } from './permission-names.ts';
import source from './permissions.page.ts?script';

/** Turns a page's request for a permission into a dialog. Frames ask in the name of the tab's site, as in Chrome. */
export function followPermissions(tab: Tab, session: Session): Promise<unknown> {
  session.on('Runtime.consoleAPICalled', ({ args: [signal, asked] }) => {
    const name = signal?.value === PERMISSION_SIGNAL ? PERMISSIONS.find((each) => each === asked?.value) : undefined;
    const origin = name && URL.parse(tab.url)?.origin;
    if (!name || !origin) return;
    const answer = ({ accept }: Reply) =>
      tab.browser.session.send('Browser.setPermission', {
        permission: { name },
        setting: accept ? 'granted' : 'denied',
        origin,
        browserContextId: tab.browser.contextId,
      });
    const dialog: Dialog = { type: 'permission', message: `${origin} asks for ${name}`, url: origin, answer };
    if (!tab.dialogs.has(dialog.message)) tab.dialogs.open(dialog);
  });
  session.on('Page.frameNavigated', ({ frame }) => {
    if (frame.id === tab.id) tab.dialogs.forget(({ type }) => type === 'permission');
  });
  return session.send('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true });
}
