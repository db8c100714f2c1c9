import { hostMatches } from '../../policy/hosts.ts';
import type { Session } from '../cdp/session.ts';
import { quoteUrl } from '../notices.ts';
import type { Tab } from '../tab.ts';
import type { Reply } from './dialogs.ts';

/** Turns a server's demand for a name and password into a dialog. */
export function followAuthentication(tab: Tab, session: Session): void {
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
  // Pausing every request to catch its challenge would slow all pages, and the browser remembers a sign-in.
  session.on('Network.responseReceivedExtraInfo', ({ requestId, statusCode, headers }) => {
    const request = tab.requests.get(requestId);
    if (statusCode !== 401 || !request || request.type === 'Document') return;
    const [, challenge = ''] = Object.entries(headers).find(([name]) => /^www-authenticate$/i.test(name)) ?? [];
    if (!/^(basic|digest|ntlm|negotiate)\b/i.test(challenge)) return;
    tab.notice(`${quoteUrl(request.url)} asks for HTTP authentication. Navigate to it to sign in, then come back.`);
  });
}

/** Accepts the certificates of the hosts named by --trust-certificate, and no others. */
export function trustCertificates(session: Session, hosts: string[]): Promise<unknown> | undefined {
  if (hosts.length === 0) return undefined;
  session.on('Security.certificateError', ({ eventId, requestURL }) => {
    const trusted = hostMatches(URL.parse(requestURL)?.hostname ?? '', hosts);
    session.post('Security.handleCertificateError', { eventId, action: trusted ? 'continue' : 'cancel' });
  });
  return Promise.all([
    session.send('Security.enable'),
    session.send('Security.setOverrideCertificateErrors', { override: true }),
  ]);
}
