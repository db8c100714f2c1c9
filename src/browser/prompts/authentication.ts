import type { CdpSession } from '../cdp/session.ts';
import type { Tab } from '../tabs/tab.ts';
import type { Reply } from './dialogs.ts';

/**
 * Turns a server's demand for a name and password into a dialog. Only a paused request reports one, and scripts'
 * requests are not paused: the browser would send us the whole body of each upload.
 */
export function followAuthentication(tab: Tab, session: CdpSession): void {
  session.on('Fetch.authRequired', ({ requestId, authChallenge: { origin, realm } }) => {
    const answer = async ({ accept, username = '', password = '' }: Reply) => {
      const authChallengeResponse = accept
        ? { response: 'ProvideCredentials' as const, username, password }
        : { response: 'CancelAuth' as const };
      session.post('Fetch.continueWithAuth', { requestId, authChallengeResponse });
    };
    const message = `${origin} asks for a user name and password${realm ? ` (${realm})` : ''}`;
    tab.dialogs.open({ type: 'authentication', message, url: origin, answer });
  });
}
