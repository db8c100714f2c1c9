import { lookup } from 'node:dns/promises';
import { type AddressRules, rangeOf, rangeWithoutDns, refusalByRange } from '../policy/addresses.ts';
import { isRemote } from './engines.ts';
import { meansNoProxy, parseProxy } from './proxy/address.ts';

/** Holds a proxy or a grid that the agent names to the ranges that it may open in a browser. A person's own are not held. */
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
    // A name that does not resolve is left to the connection, whose error says more.
    const resolved = () => lookup(url.hostname, { all: true }).catch(() => []);
    const range = rangeWithoutDns(url.hostname) ?? rangeOf((await resolved()).map(({ address }) => address));
    const refusal = refusalByRange(url, range, true, rules);
    if (refusal) throw refusal;
  }
}
