import { hostMatches } from '../../policy/hosts.ts';
import type { CdpSession } from '../cdp/session.ts';
import { loadFailure } from '../network/load-errors.ts';
import type { Tab } from '../tabs/tab.ts';

/**
 * Accepts the bad certificates of the hosts named by --trust-certificate, and refuses the rest outright: Chrome's own
 * warning page has a link to go on, which the agent could click.
 */
export function handleCertificateErrors(tab: Tab, session: CdpSession): void {
  session.on('Security.certificateError', ({ eventId, errorType, requestURL }) => {
    const url = new URL(requestURL);
    const trusted = hostMatches(url.hostname, tab.app.settings.trustCertificate);
    const frameId = tab.requests.values().find((each) => each.type === 'Document' && each.url === requestURL)?.frameId;
    if (!trusted) tab.reportFailure(loadFailure(frameId ? url : new URL(url.origin), errorType), frameId);
    session.post('Security.handleCertificateError', { eventId, action: trusted ? 'continue' : 'cancel' });
  });
  session.post('Security.enable');
  session.post('Security.setOverrideCertificateErrors', { override: true });
}
