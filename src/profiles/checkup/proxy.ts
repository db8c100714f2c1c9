import type { Call } from '../../core/call.ts';
import type { Settings } from '../../core/settings/settings.ts';
import { checkEndpoints } from '../endpoints.ts';
import { parseProxy, proxyOrigin } from '../proxy/address.ts';
import { lookUpExit } from '../proxy/exit.ts';

/** Sends one request through a proxy, and reports its exit address, country and latency. */
export async function checkProxy(url: string, settings: Settings, call: Call) {
  // Otherwise the log would take its target from `url`, where a password can pass for a host.
  call.recordTarget('a proxy');
  const proxy = parseProxy(url);
  call.recordTarget(proxyOrigin(proxy));
  await checkEndpoints({ proxy: url }, settings);
  const lookup = await lookUpExit(proxy, settings, call.deadline);
  if (!lookup.ok) return lookup;
  const { ip, country = null, timezone } = lookup.exit;
  return { ok: true, exit_ip: ip, country, timezone, latency_ms: lookup.latencyMs };
}
