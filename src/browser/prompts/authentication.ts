import type { CdpSession } from '../cdp/session.ts';
import type { Dialogs, Reply } from './dialogs.ts';

/**
 * Turns an HTTP authentication challenge into a dialog. Chrome reports one only for a request that we pause, and
 * `fetch` and XHR are not paused: Chrome would send us the whole body of each upload.
 */
export function followAuthentication(dialogs: Dialogs, session: CdpSession): void {
  session.on('Fetch.authRequired', ({ requestId, authChallenge: { origin, realm } }) => {
    const answer = async ({ accept, username = '', password = '' }: Reply) => {
      const authChallengeResponse = accept
        ? { response: 'ProvideCredentials' as const, username, password }
        : { response: 'CancelAuth' as const };
      session.post('Fetch.continueWithAuth', { requestId, authChallengeResponse });
    };
    const message = `${origin} asks for a user name and password${realm ? ` (${realm})` : ''}`;
    dialogs.open({ type: 'authentication', message, url: origin, answer });
  });
}
