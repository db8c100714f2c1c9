// While it reports a page's requests, the browser keeps a record of each, until the page is left or the reports stop.
import type { CdpSession } from '../cdp/session.ts';
import { Emulation } from '../devtools/emulation.ts';
import { BROWSER_LIMITS } from '../limits.ts';
import type { Tab } from '../tabs/tab.ts';

/** Has a target report its requests, and drop its records of them from time to time. */
export function reportRequests(tab: Tab, session: CdpSession): Promise<unknown> {
  // Bodies are kept only for browser_network.
  const keeps = tab.app.settings.tools.has('devtools');
  const buffers = {
    maxTotalBufferSize: keeps ? BROWSER_LIMITS.responseBufferBytes : 0,
    maxResourceBufferSize: keeps ? BROWSER_LIMITS.responseBodyBytes : 0,
    maxPostDataSize: keeps ? 65_536 : 1,
  };
  let records = 0;
  session.on('Page.frameNavigated', ({ frame }) => {
    if (frame.id === tab.id) records = 0;
  });
  session.on('Network.requestWillBeSent', () => {
    // A call could miss a request in the moment without reports, and a tab that is to be offline would be online in it.
    if (++records <= BROWSER_LIMITS.recordedRequests || tab.calls > 0 || tab.loading || tab.use(Emulation).offline)
      return;
    records = 0;
    session.post('Network.disable');
    session.post('Network.enable', buffers);
  });
  return session.send('Network.enable', buffers);
}
