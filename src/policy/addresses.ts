import { BlockList, isIP } from 'node:net';
import { DeskhandError } from '../core/error.ts';
import type { Settings } from '../core/settings/settings.ts';
import { clip, quote } from '../core/text.ts';
import { hostMatches } from './hosts.ts';

export type AddressRules = Pick<Settings, 'allowPrivateNav' | 'privateHost' | 'onlyHost' | 'blockHost'>;
export type Range = 'link-local' | 'private' | 'loopback' | 'public';

/** Most restricted first. Cloud metadata addresses outside the link-local ranges are treated as link-local. */
const SUBNETS: [Range, string[]][] = [
  ['link-local', ['169.254.0.0/16', 'fe80::/10', '100.100.100.200/32', 'fd00:ec2::254/128']],
  ['private', ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10', 'fc00::/7', 'fec0::/10']],
  ['loopback', ['127.0.0.0/8', '0.0.0.0/8', '::/127']],
];

const RANGES = SUBNETS.map(([range, subnets]) => {
  const list = new BlockList();
  for (const [network = '', bits] of subnets.map((subnet) => subnet.split('/'))) {
    if (isIP(network) === 6) list.addSubnet(network, Number(bits), 'ipv6');
    else {
      // BlockList matches IPv4-mapped IPv6 addresses itself, but the NAT64 form has to be added.
      list.addSubnet(network, Number(bits));
      list.addSubnet(`64:ff9b::${network}`, 96 + Number(bits), 'ipv6');
    }
  }
  return { range, list };
});

/** The most restricted range that any of these IP addresses is in. */
export function rangeOf(addresses: string[]): Range {
  const matches = (list: BlockList) => addresses.some((each) => list.check(each, isIP(each) === 6 ? 'ipv6' : 'ipv4'));
  return RANGES.find(({ list }) => matches(list))?.range ?? 'public';
}

/** The range of an IP address or a well-known name. Undefined if the name would have to be resolved. */
export function rangeWithoutDns(hostname: string): Range | undefined {
  const host = hostname.replace(/^\[|\]$|\.$/g, '');
  if (isIP(host)) return rangeOf([host]);
  if (host === 'metadata.google.internal') return 'link-local';
  return /(^|\.)localhost$/.test(host) ? 'loopback' : undefined;
}

/**
 * Parses an address as typed. Without a scheme, `example.com` is HTTPS; a local name, an IP address or a port means
 * HTTP.
 */
export function parseAddress(text: string): URL {
  const given = text
    .replace(/[\t\r\n]/g, '')
    .trim()
    .replace(/^<(.*)>$|^"(.*)"$/s, '$1$2');
  if (/^(\/(?!\/)|[a-z]:[\\/]|[.~]+[\\/])/i.test(given)) {
    const remedy = 'Give a whole address, such as https://example.com/page. Local files cannot be opened.';
    throw new DeskhandError('bad_argument', `url: ${quote(clip(given, 200))} is a path, not an address.`, remedy);
  }
  const hasPort = /^(?!(?:javascript|data|tel|sms):)[^/?#:]+:\d+(?:[/?#]|$)/i.test(given);
  const hasScheme = /^[a-z][a-z\d+.-]*:/i.test(given) && !hasPort;
  const url = URL.parse(hasScheme ? given : `http://${given}`);
  if (!url) {
    const received = quote(clip(given, 200));
    throw new DeskhandError('bad_argument', `url: expected an address such as https://example.com, got ${received}.`);
  }
  const local = rangeWithoutDns(url.hostname) !== undefined || !url.hostname.includes('.');
  const secure = url.port === '443' || (!local && !hasPort && url.port === '');
  return !hasScheme && secure ? new URL(`https://${given}`) : url;
}

/** Checks the scheme, `--block-host` and `--only-host`. Returns the error if the URL is refused. */
export function refusalByName(url: URL, rules: AddressRules): DeskhandError | undefined {
  if (url.protocol === 'data:' || (url.protocol === 'about:' && url.pathname === 'blank')) return undefined;
  if (!/^https?:$/.test(url.protocol)) {
    const remedy = url.protocol === 'file:' ? 'Serve the folder on localhost and open that.' : 'Use http or https.';
    return new DeskhandError('refused', `${clip(url.protocol, 40)} addresses are refused.`, remedy);
  }
  const host = quote(url.hostname);
  if (hostMatches(url.hostname, rules.blockHost)) {
    return new DeskhandError('refused', `The host ${host} is refused: it is blocked by --block-host.`);
  }
  if (rules.onlyHost.length > 0 && !hostMatches(url.hostname, rules.onlyHost)) {
    const allowed = rules.onlyHost.join(', ');
    return new DeskhandError('refused', `The host ${host} is refused: --only-host allows only ${allowed}.`);
  }
  return undefined;
}

/**
 * Returns the error if a host in `range` is refused. `loopbackAllowed` is true when the agent opened the address
 * itself, or the request comes from a loopback page.
 */
export function refusalByRange(url: URL, range: Range, loopbackAllowed: boolean, rules: AddressRules) {
  const host = quote(url.hostname);
  if (range === 'link-local') {
    return new DeskhandError('refused', `The host ${host} is refused: it is a link-local or metadata address.`);
  }
  if (range === 'private' && !rules.allowPrivateNav && !hostMatches(url.hostname, rules.privateHost)) {
    const remedy = 'The person can allow it with --private-host HOST, or all such hosts with --allow-private-nav.';
    return new DeskhandError('refused', `The host ${host} is refused: it is a private address.`, remedy);
  }
  if (range === 'loopback' && !loopbackAllowed) {
    const cause = `${quote(url.origin)} is refused: a public page may not send the browser to a loopback address.`;
    return new DeskhandError('refused', cause, 'If you mean to go there, open it with browser_navigate.');
  }
  return undefined;
}
