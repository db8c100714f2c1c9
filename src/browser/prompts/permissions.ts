import type { Permission } from '../../injected/signal-names.ts';
import type { CdpSession } from '../cdp/session.ts';
import type { Dialogs, Reply } from './dialogs.ts';

/** Where a permission is granted. */
export interface PermissionScope {
  browserSession: CdpSession;
  contextId: string | undefined;
}

/** Turns a permission request into a dialog. As in Chrome, a frame asks in the name of the top-level page. */
export function askPermission(dialogs: Dialogs, pageUrl: string, name: Permission, scope: PermissionScope): void {
  const origin = URL.parse(pageUrl)?.origin ?? '';
  const message = `${origin} asks for ${name}`;
  const answer = ({ accept }: Reply) =>
    scope.browserSession.send('Browser.setPermission', {
      permission: { name },
      setting: accept ? 'granted' : 'denied',
      origin,
      browserContextId: scope.contextId,
    });
  if (!dialogs.has(message)) dialogs.open({ type: 'permission', message, url: origin, answer });
}
