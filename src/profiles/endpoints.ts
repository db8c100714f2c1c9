import { lookup } from 'node:dns/promises';
import { type AddressRules, rangeOf, rangeWithoutDns, refusalByRange } from '../policy/addresses.ts';
import { isRemote } from './engines.ts';
import { meansNoProxy, parseProxy } from './proxy/address.ts';

/** Applies the address-range rules to a proxy or grid that the agent names. `deskhand profile` does not check them. */
export async function checkEndpoints(
  { proxy, engine }: { proxy?: string; engine?: string },
  rules: AddressRules,
): Promise<void> {
  const urls = [
    proxy !== undefined && !meansNoProxy(proxy) && new URL(`http://${parseProxy(proxy).host}`),
    engine !== undefined && isRemote(engine.trim()) && URL.parse(engine),
  ];
  for (const url of urls) {
    if (!url) continue;
    // If the name does not resolve, let the connection fail later with a better error.
    const resolved = () => lookup(url.hostname, { all: true }).catch(() => []);
    const range = rangeWithoutDns(url.hostname) ?? rangeOf((await resolved()).map(({ address }) => address));
    const refusal = refusalByRange(url, range, true, rules);
    if (refusal) throw refusal;
  }
}
