import type { Protocol } from 'devtools-protocol';
import type { Browser } from '../browser/browser.ts';
import type { Session } from '../browser/cdp/session.ts';
import { DeskhandError } from '../call/error.ts';

export interface Resource {
  type: 'text/html' | 'text/javascript';
  body: string;
}

/** Answers the browser's requests for `pattern` from here, so that a page can be made with no server and no network. */
export async function standIn(
  { session }: Browser,
  pattern: string,
  resourceAt: (url: URL) => Resource,
): Promise<Disposable> {
  const stop = answerRequests(session, resourceAt);
  await session.send('Fetch.enable', { patterns: [{ urlPattern: pattern }] });
  return {
    [Symbol.dispose]() {
      stop();
      session.post('Fetch.disable');
    },
  };
}

/** Answers every request that the session pauses, until the function that it returns is called. */
export function answerRequests(session: Session, resourceAt: (url: URL) => Resource): () => void {
  return session.on('Fetch.requestPaused', ({ requestId, request }) => {
    const { type, body } = resourceAt(new URL(request.url));
    const responseHeaders = [{ name: 'content-type', value: `${type}; charset=utf-8` }];
    const encoded = Buffer.from(body).toString('base64');
    session.post('Fetch.fulfillRequest', { requestId, responseCode: 200, responseHeaders, body: encoded });
  });
}

/** Runs a bundled script, then the function `entry` that it puts on the global object. */
export async function callScript(
  session: Session,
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
