// What browser_emulate and browser_route do. They load this file on first use.
import { DeskhandError } from '../../core/error.ts';
import { clip, quote } from '../../core/text.ts';
import { parseAddress } from '../../policy/addresses.ts';
import type { Tab } from '../tabs/tab.ts';
import { findDevice, findNetwork } from './devices.ts';
import type { Emulated } from './emulation.ts';
import { type Header, readHeaders, readRequestHeaders, valueOfHeader } from './headers.ts';
import type { ExtraHeaders } from './request-overrides.ts';

interface EmulateOptions extends Pick<Emulated, 'viewport' | 'color_scheme' | 'offline'> {
  device?: string;
  network?: string;
  headers?: Header[];
  origin?: string;
}

interface RouteOptions {
  pattern?: string;
  status?: number;
  body?: string;
  headers?: Header[];
  abort?: boolean;
  remove?: boolean;
}

/** Stands for the origin of the request, to which a relative `Location` leads back. */
const SAME_ORIGIN = 'http://same-origin.invalid';

/** Returns all that is emulated now. Headers are given by name alone. */
export async function emulate(tab: Tab, options: EmulateOptions): Promise<object> {
  const { viewport, color_scheme, offline, headers, origin } = options;
  if (origin !== undefined && !headers) throw new DeskhandError('bad_argument', 'origin goes with headers.');
  const device = options.device === undefined ? undefined : findDevice(options.device);
  const network = options.network === undefined ? undefined : findNetwork(options.network);
  const extra = headers && extraHeaders(tab, readRequestHeaders(headers), origin);
  const state = await tab.emulation.change({ viewport, color_scheme, offline, device, network });
  if (extra) await tab.overrides.setHeaders(extra);
  const now = tab.overrides.extraHeaders;
  if (!now) return state;
  return { ...state, headers: now.headers.map(({ name }) => name), origin: now.origin ?? 'that of the next page' };
}

/** Returns the tab's routes, in the order in which they are tried. */
export async function route(tab: Tab, options: RouteOptions): Promise<object[]> {
  const { status, body, abort = false, remove } = options;
  const pattern = options.pattern?.trim() || undefined;
  const responds = status !== undefined || body !== undefined || options.headers !== undefined;
  if ([responds, abort, remove].filter(Boolean).length > 1)
    throw new DeskhandError('bad_argument', 'Give a response (status, body, headers), or abort, or remove.');
  if (remove) {
    if (pattern !== undefined && !tab.overrides.routes.some((each) => each.pattern === pattern)) {
      const cause = `The tab has no route with the pattern ${quote(clip(pattern, 200))}.`;
      throw new DeskhandError('not_found', cause, 'With no arguments, browser_route lists them.');
    }
    await tab.overrides.removeRoutes(pattern);
  } else if (pattern !== undefined && (responds || abort)) {
    const headers = readHeaders(options.headers ?? []);
    const location = URL.parse(valueOfHeader(headers, 'location') ?? '', SAME_ORIGIN);
    if (location && location.origin !== SAME_ORIGIN) await tab.admit(location);
    await tab.overrides.addRoute({ pattern, abort, status: status ?? 200, headers, body: body ?? '', hits: 0 });
  } else if (pattern !== undefined || responds || abort) {
    throw new DeskhandError('bad_argument', 'Give pattern, and with it status, body, headers, abort or remove.');
  }
  return tab.overrides.routes.map(({ pattern, abort, status, hits }) => ({
    pattern,
    ...(abort ? { abort } : { status }),
    hits,
  }));
}

function extraHeaders(tab: Tab, headers: Header[], given: string | undefined): ExtraHeaders {
  const url = given === undefined ? URL.parse(tab.url) : parseAddress(given);
  if (url?.protocol.startsWith('http')) {
    const fill = (value: string) => tab.app.secrets.fill(value, { host: url.hostname });
    return {
      origin: url.origin,
      headers: readHeaders(headers.map(({ name, value }) => ({ name, value: fill(value) }))),
    };
  }
  if (given !== undefined || headers.some(({ value }) => tab.app.secrets.hasPlaceholder(value))) {
    const remedy = 'Give origin, such as https://app.example.com, or open the site first.';
    throw new DeskhandError('bad_argument', 'No site is named for these headers.', remedy);
  }
  return { origin: undefined, headers };
}
