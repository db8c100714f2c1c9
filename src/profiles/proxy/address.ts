import { isIPv6 } from 'node:net';
import { DeskhandError } from '../../core/error.ts';

export interface ProxyAddress {
  protocol: 'http' | 'https' | 'socks5';
  /** An IPv6 address is in brackets, as in a URL. */
  host: string;
  port: number;
  username?: string;
  password?: string;
}

/** Names are always resolved at the proxy, so `socks5` and `socks5h` are the same here. */
const PROTOCOLS = new Map<string, ProxyAddress['protocol']>([
  ['http', 'http'],
  ['https', 'https'],
  ['socks', 'socks5'],
  ['socks5', 'socks5'],
  ['socks5h', 'socks5'],
]);
const DEFAULT_PORTS = { http: 80, https: 443, socks5: 1080 };
const MAX_LENGTH = 2048;
/** RFC 1929 stores the lengths of the user name and the password in one byte each. */
const MAX_SOCKS_BYTES = 255;

const HOST = String.raw`(?<host>\[[\da-fA-F:.]+\]|[\p{L}\p{N}_.-]+)`;
const PORT = String.raw`(?<port>\d{1,5})`;
const LOGIN = '(?<username>[^:]*)(?::(?<password>.*))?';
const form = (source: string) => new RegExp(`^${source}$`, 'u');
const HOST_ONLY_FORM = form(`${HOST}(?::${PORT})?/?`);
const URL_FORM = form(`${LOGIN}@${HOST}(?::${PORT})?/?`);
const COLON_FORM = form(`${HOST}:${PORT}:${LOGIN}`);
/** The commonest first. */
const FORMS = [
  HOST_ONLY_FORM,
  URL_FORM,
  COLON_FORM,
  form(`${HOST}:${PORT}@${LOGIN}`),
  form(`${LOGIN}:${HOST}:${PORT}`),
];

/**
 * Parses a proxy URL, or a form such as `host:port:user:password`. Errors never quote the text: it holds a password.
 */
export function parseProxy(given: string): ProxyAddress {
  if (given.length > MAX_LENGTH) throw malformed(`it is longer than ${MAX_LENGTH} characters`);
  const text = given.trim().replace(/^(["'])(.*)\1$/, '$2');
  const [, scheme, rest = ''] = /^(?:([a-z][a-z\d]*):\/\/)?(.*)$/is.exec(text) ?? [];
  const protocol = PROTOCOLS.get(scheme?.toLowerCase() ?? 'http');
  if (!protocol) throw malformed('its scheme is not http, https or socks5');

  const { parts, pattern } = bestMatch(rest, scheme !== undefined);
  const host = URL.parse(`http://${parts.host}`)?.hostname;
  const port = Number(parts.port ?? DEFAULT_PORTS[protocol]);
  if (!host) throw malformed('its host is not valid');
  if (port < 1 || port > 65_535) throw malformed('its port is not between 1 and 65535');
  if (!parts.username && !parts.password) return { protocol, host, port };
  const [username = '', password = ''] = [parts.username, parts.password].map((part = '') =>
    pattern === URL_FORM ? unescaped(part) : part,
  );
  if (protocol === 'socks5' && [username, password].some((part) => Buffer.byteLength(part) > MAX_SOCKS_BYTES)) {
    throw malformed(`SOCKS5 takes a user name and a password of at most ${MAX_SOCKS_BYTES} bytes`);
  }
  return { protocol, host, port, username, password };
}

/** Removing a proxy takes an explicit word, because clients send "" for an option that they leave unset. */
export function meansNoProxy(given: string): boolean {
  return /^\s*(none|direct|off)\s*$/i.test(given);
}

/** The proxy without its credentials: what is shown, and what Chrome is told. */
export function proxyOrigin({ protocol, host, port }: ProxyAddress): string {
  return `${protocol}://${host}:${port}`;
}

/** Removes the brackets of an IPv6 address, as `net.connect` requires. */
export function unbracketed(host: string): string {
  return host.replace(/^\[(.*)\]$/, '$1');
}

/**
 * A password may hold `:` and `@`, so several forms can match. Picks the one whose host part looks most like a host.
 */
function bestMatch(text: string, portIsOptional: boolean) {
  const matches = FORMS.flatMap((pattern) => {
    const parts = pattern.exec(text)?.groups;
    return parts && (parts.port || portIsOptional) ? [{ parts, pattern, score: likelihood(parts) }] : [];
  });
  const [best, next] = matches.sort((a, b) => b.score - a.score);
  if (!best) throw malformed('it does not give a host and a port');
  // A wrong guess would send the password to a stranger.
  if (best.pattern === URL_FORM && next?.pattern === COLON_FORM && next.score === best.score) {
    throw malformed('either end could be the host; write a colon in the password of a URL as %3A');
  }
  return best;
}

function likelihood({ host = '', port }: Record<string, string | undefined>): number {
  const looksLikeHost = host.includes('.') || host === 'localhost' || isIPv6(unbracketed(host));
  return Number(looksLikeHost) * 2 + Number(port !== undefined);
}

/** Decodes percent escapes. Text with an invalid one is taken literally. */
function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function malformed(reason: string): DeskhandError {
  const remedy = 'Write it as scheme://user:password@host:port or host:port:user:password.';
  return new DeskhandError('bad_argument', `The proxy cannot be read: ${reason}.`, remedy);
}
