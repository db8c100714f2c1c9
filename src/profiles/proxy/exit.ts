import { isIP } from 'node:net';
import type { Deadline } from '../../core/deadline.ts';
import { DeskhandError, messageOf } from '../../core/error.ts';
import type { Settings } from '../../core/settings/settings.ts';
import type { ProxyAddress } from './address.ts';
import { Upstream } from './upstream.ts';

/** A proxy's public IP address and location, as reported by the echo service (ipinfo.io by default). */
export interface Exit {
  ip: string;
  country?: string;
  timezone?: string;
  location?: { latitude: number; longitude: number };
}

export type ExitLookup = { ok: true; exit: Exit; latencyMs: number } | { ok: false; error: string };

const LOOKUP_TIMEOUT_MS = 15_000;
const MAX_BODY_LENGTH = 100_000;

export function echoUrl({ proxyEchoUrl }: Settings): URL {
  const url = URL.parse(proxyEchoUrl);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new DeskhandError('bad_argument', 'DESKHAND_PROXY_ECHO_URL is not an http or https address.');
}

/** Requests the echo service through the proxy. A proxy failure is returned as `ok: false`, not thrown. */
export async function lookUpExit(proxy: ProxyAddress, settings: Settings, deadline: Deadline): Promise<ExitLookup> {
  const url = echoUrl(settings);
  using upstream = new Upstream(proxy, settings.trustCertificate);
  const started = performance.now();
  try {
    const body = await deadline.atMost(LOOKUP_TIMEOUT_MS, fetchText(upstream, url));
    if (body === undefined)
      return { ok: false, error: `The proxy gave no answer within ${LOOKUP_TIMEOUT_MS / 1000} s.` };
    return { ok: true, exit: readExit(body), latencyMs: Math.round(performance.now() - started) };
  } catch (error) {
    deadline.check();
    return { ok: false, error: messageOf(error) };
  }
}

async function fetchText(upstream: Upstream, url: URL): Promise<string> {
  const sent = await upstream.request(url, 'GET', { accept: 'application/json', 'user-agent': 'deskhand' });
  const response = await upstream.response(sent.end());
  if (response.statusCode !== 200) {
    throw new Error(`Asking ${url.host} through the proxy gave status ${response.statusCode}.`);
  }
  let text = '';
  for await (const chunk of response.setEncoding('utf8')) {
    text += chunk;
    if (text.length > MAX_BODY_LENGTH) throw new Error('The echo service sent far more than an address.');
  }
  return text;
}

/** Reads the answer of ipinfo.io, ip-api.com, ipapi.co, ipwho.is or ifconfig.co, or a bare address. */
export function readExit(body: string): Exit {
  if (isIP(body.trim())) return { ip: body.trim() };
  const data = parseObject(body);
  const text = (test: (value: string) => unknown, ...values: unknown[]) =>
    values.find((value): value is string => typeof value === 'string' && Boolean(test(value)));
  const ip = text(isIP, data.ip, data.query, data.origin, data.exit_ip);
  if (!ip) throw new Error('The echo service did not answer with an IP address.');
  const country = text(
    (code) => /^[a-z]{2}$/i.test(code),
    data.country_code,
    data.countryCode,
    data.country_iso,
    data.country,
  );
  const point = text(Boolean, data.loc)?.split(',') ?? [data.latitude ?? data.lat, data.longitude ?? data.lon];
  const [latitude = Number.NaN, longitude = Number.NaN] = point.map((each) => Number.parseFloat(String(each)));
  return {
    ip,
    country: country?.toUpperCase(),
    timezone: text(Boolean, data.timezone, data.time_zone, Object(data.timezone).id),
    location: Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180 ? { latitude, longitude } : undefined,
  };
}

function parseObject(body: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(body));
  } catch {
    return {};
  }
}
