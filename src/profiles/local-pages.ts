import type { Protocol } from 'devtools-protocol';
import type { Browser } from '../browser/browser.ts';
import type { CdpSession } from '../browser/cdp/session.ts';
import { DeskhandError } from '../core/error.ts';

export interface Resource {
  type: 'text/html' | 'text/javascript';
  body: string;
}

/** Answers the browser's requests to hosts that end so from here, so that a page needs no server and no network. */
export function standIn(
  { session, interception }: Browser,
  hostEnding: string,
  resourceAt: (url: URL) => Resource,
): Promise<Disposable> {
  return interception.add({
    pattern: { urlPattern: `http://*${hostEnding}/*` },
    take({ requestId, request }) {
      const url = URL.parse(request.url);
      if (!url?.host.endsWith(hostEnding)) return false;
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
