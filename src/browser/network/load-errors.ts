import { DeskhandError } from '../../core/error.ts';
import { quoteUrl } from '../../core/text.ts';

/** Chrome's network errors, in words, with the way to go on. */
const EXPLANATIONS: [RegExp, string, string][] = [
  [
    /ERR_CERT_/,
    'its certificate does not verify',
    'If the host is known, the person can start Deskhand with --trust-certificate HOST.',
  ],
  [/ERR_(PROXY|SOCKS|TUNNEL)_/, 'the proxy failed', 'Check the proxy.'],
  [/ERR_NAME_/, 'the host name was not found', 'Check its spelling.'],
  [/ERR_CONNECTION_REFUSED/, 'the connection was refused', 'Check that the server is running on that port.'],
  [/ERR_SSL_PROTOCOL/, 'the server does not speak HTTPS', 'Try http://.'],
  [/ERR_INTERNET_DISCONNECTED/, 'the browser is offline', 'Check the network.'],
  [/ERR_UNSAFE_PORT/, 'the browser keeps that port for another protocol', 'Serve it on another port.'],
  [/ERR_TOO_MANY_REDIRECTS/, 'it redirects without end', 'Its cookies may be the cause.'],
  [/TIMED_OUT|ERR_EMPTY_RESPONSE|ERR_CONNECTION_/, 'the server did not answer', 'Try again.'],
  [/ERR_ABORTED/, 'the navigation was stopped or replaced by another', 'Take a snapshot to see where the tab is.'],
];

export function loadFailure(url: URL, errorText: string, detail?: string): DeskhandError {
  const [, cause = 'the request failed', remedy] = EXPLANATIONS.find(([pattern]) => pattern.test(errorText)) ?? [];
  const message = `Could not load ${quoteUrl(url.href)}: ${cause} (${errorText}).${detail ? ` ${detail}` : ''}`;
  return new DeskhandError('failed', message, remedy?.replace('HOST', url.hostname));
}
