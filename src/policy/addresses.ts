import { BlockList, isIP } from 'node:net';
import { DeskhandError } from '../core/error.ts';
import type { Settings } from '../core/settings/settings.ts';
import { clip, quote } from '../core/text.ts';
import { hostMatches } from './hosts.ts';

export type AddressRules = Pick<Settings, 'allowPrivateNav' | 'privateHost' | 'onlyHost' | 'blockHost'>;
export type Range = 'link-local' | 'private' | 'loopback' | 'public';

/** Strictest first. The cloud metadata services that lie outside the link-local ranges count with them. */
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
      // A list matches the IPv4-mapped form by itself, but not the form that a NAT64 gateway translates.
      list.addSubnet(network, Number(bits));
      list.addSubnet(`64:ff9b::${network}`, 96 + Number(bits), 'ipv6');
    }
  }
  return { range, list };
});

/** The strictest range that any of these IP addresses lies in. */
export function rangeOf(addresses: string[]): Range {
  const holds = (list: BlockList) => addresses.some((each) => list.check(each, isIP(each) === 6 ? 'ipv6' : 'ipv4'));
  return RANGES.find(({ list }) => holds(list))?.range ?? 'public';
}

/** The range of a parsed URL's host, where that is plain without resolving a name. */
export function rangeWithoutDns(hostname: string): Range | undefined {
  const host = hostname.replace(/^\[|\]$|\.$/g, '');
  if (isIP(host)) return rangeOf([host]);
  if (host === 'metadata.google.internal') return 'link-local';
  return /(^|\.)localhost$/.test(host) ? 'loopback' : undefined;
}

/** The URL that a person means by `text`: `example.com` is HTTPS; a local name, an IP address or a port means HTTP. */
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
    const came = quote(clip(given, 200));
    throw new DeskhandError('bad_argument', `url: expected an address such as https://example.com, got ${came}.`);
  }
  const local = rangeWithoutDns(url.hostname) !== undefined || !url.hostname.includes('.');
  const secure = url.port === '443' || (!local && !hasPort && url.port === '');
  return !hasScheme && secure ? new URL(`https://${given}`) : url;
}

/** Why an address may not load whatever its host resolves to, if that is so. */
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

/** Why a host in `range` may not load, if that is so. `invited`: the agent opened it, or a loopback page asks. */
export function refusalByRange(url: URL, range: Range, invited: boolean, rules: AddressRules) {
  const host = quote(url.hostname);
  if (range === 'link-local') {
    return new DeskhandError('refused', `The host ${host} is refused: it is a link-local or metadata address.`);
  }
  if (range === 'private' && !rules.allowPrivateNav && !hostMatches(url.hostname, rules.privateHost)) {
    const remedy = 'The person can allow it with --private-host HOST, or all such hosts with --allow-private-nav.';
    return new DeskhandError('refused', `The host ${host} is refused: it is a private address.`, remedy);
  }
  if (range === 'loopback' && !invited) {
    const cause = `${quote(url.origin)} is refused: a public page may not send the browser to a loopback address.`;
    return new DeskhandError('refused', cause, 'If you mean to go there, open it with browser_navigate.');
  }
  return undefined;
}
