import type { Settings } from '../../core/settings/settings.ts';
import { hostMatches } from '../../policy/hosts.ts';
import { type ProxyAddress, proxyOrigin, unbracketed } from './address.ts';
import { Relay } from './relay.ts';

/** The Chrome flags for a profile's proxy, and the relay if there is one. The caller must dispose of the relay. */
export interface Route {
  flags: string[];
  relay?: Relay;
}

/**
 * Chrome connects to the proxy directly, unless a relay is needed: to send the proxy's credentials, to accept an HTTPS
 * proxy under `--trust-certificate`, or to apply `--only-host` and `--block-host`.
 */
export async function openRoute(proxy: ProxyAddress | null, settings: Settings): Promise<Route> {
  if (!proxy) return { flags: [] };
  const { trustCertificate, onlyHost, blockHost } = settings;
  const skipsCertificateCheck = proxy.protocol === 'https' && hostMatches(proxy.host, trustCertificate);
  const filtersHosts = onlyHost.length + blockHost.length > 0;
  const relay =
    proxy.username !== undefined || skipsCertificateCheck || filtersHosts ? new Relay(proxy, settings) : undefined;
  const firstHop = (await relay?.listen()) ?? proxy;
  const flags = [
    `--proxy-server=${proxyOrigin(firstHop)}`,
    // Chrome would otherwise go straight to loopback and link-local addresses.
    '--proxy-bypass-list=<-loopback>',
    // Prefetching and WebRTC would resolve names locally, bypassing the proxy.
    `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${unbracketed(firstHop.host)}`,
    '--webrtc-ip-handling-policy=disable_non_proxied_udp',
    '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
    '--disable-quic',
    // An extension's proxy setting would win over the one given here.
    '--disable-extensions',
  ];
  return { flags, relay };
}
