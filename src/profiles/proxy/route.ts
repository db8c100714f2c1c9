import type { Settings } from '../../core/settings/settings.ts';
import { hostMatches } from '../../policy/hosts.ts';
import { type ProxyAddress, proxyOrigin, unbracketed } from './address.ts';
import { Relay } from './relay.ts';

/** How one browser reaches the network. Whoever opens a route disposes of its relay. */
export interface Route {
  flags: string[];
  relay?: Relay;
}

/** Chrome talks to a proxy itself, unless there is a password to give, a certificate to overlook or a host to refuse. */
export async function openRoute(proxy: ProxyAddress | null, settings: Settings): Promise<Route> {
  if (!proxy) return { flags: [] };
  const { trustCertificate, onlyHost, blockHost } = settings;
  const overlooked = proxy.protocol === 'https' && hostMatches(proxy.host, trustCertificate);
  const limited = onlyHost.length + blockHost.length > 0;
  const relay = proxy.username !== undefined || overlooked || limited ? new Relay(proxy, settings) : undefined;
  const firstHop = (await relay?.listen()) ?? proxy;
  const flags = [
    `--proxy-server=${proxyOrigin(firstHop)}`,
    // Chrome would otherwise go straight to loopback and link-local addresses.
    '--proxy-bypass-list=<-loopback>',
    // Prefetching and WebRTC look names up by themselves, proxy or not.
    `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${unbracketed(firstHop.host)}`,
    '--webrtc-ip-handling-policy=disable_non_proxied_udp',
    '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
    '--disable-quic',
    // An extension's proxy setting would win over the one given here.
    '--disable-extensions',
  ];
  return { flags, relay };
}
