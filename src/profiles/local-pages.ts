import type { Protocol } from 'devtools-protocol';
import type { Browser } from '../browser/browser.ts';
import type { CdpSession } from '../browser/cdp/session.ts';
import { DeskhandError } from '../core/error.ts';

export interface Resource {
  type: 'text/html' | 'text/javascript';
  body: string;
}

/** Fulfils the browser's requests to hosts that end in `hostSuffix`, so that a page loads with no server or network. */
export function serveLocally(
  { session, interception }: Browser,
  hostSuffix: string,
  resourceAt: (url: URL) => Resource,
): Promise<Disposable> {
  return interception.add({
    pattern: { urlPattern: `http://*${hostSuffix}/*` },
    take({ requestId, request }) {
      const url = URL.parse(request.url);
      if (!url?.host.endsWith(hostSuffix)) return false;
      fulfil(session, requestId, resourceAt(url));
      return true;
    },
  });
}

export function fulfil(session: CdpSession, requestId: string, { type, body }: Resource): void {
  const responseHeaders = [{ name: 'content-type', value: `${type}; charset=utf-8` }];
  const encoded = Buffer.from(body).toString('base64');
  session.post('Fetch.fulfillRequest', { requestId, responseCode: 200, responseHeaders, body: encoded });
}

/** Runs a bundled script, then the function `entry` that it puts on the global object. */
export async function callScript(
  session: CdpSession,
  script: string,
  call: { entry: string; args?: unknown[]; contextId?: number; byValue?: boolean },
): Promise<Protocol.Runtime.RemoteObject> {
  const { entry, args = [], contextId, byValue = true } = call;
  const { result, exceptionDetails } = await session.send('Runtime.evaluate', {
    expression: `${script};${entry}(...${JSON.stringify(args)})`,
    contextId,
    awaitPromise: true,
    returnByValue: byValue,
  });
  if (exceptionDetails)
    throw new DeskhandError('failed', exceptionDetails.exception?.description?.split('\n')[0] ?? exceptionDetails.text);
  return result;
}
