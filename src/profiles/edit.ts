import type { Call } from '../core/call.ts';
import { DeskhandError } from '../core/error.ts';
import { parseAddress, refusalByName } from '../policy/addresses.ts';
import { isRemote, readEngine, unsupportedOnGrid } from './engines.ts';
import { type IdentityOptions, parseIdentityOptions, resolveIdentity } from './identity.ts';
import { readName } from './names.ts';
import { meansNoProxy, parseProxy } from './proxy/address.ts';
import { type ExitLookup, lookUpExit } from './proxy/exit.ts';
import { FORMAT, type ProfileRecord } from './record.ts';
import type { Store } from './store.ts';

/** The settings that can be changed after a profile is created. */
export interface Changes {
  force_dark?: boolean;
  proxy?: string;
  group?: string;
  tags?: string[];
  note?: string;
  debug?: boolean;
}

export interface CreateOptions extends Changes, IdentityOptions {
  name: string;
  engine?: string;
  urls?: string[];
}

type CallContext = Pick<Call, 'deadline' | 'notices'>;

const SYSTEMS: Partial<Record<NodeJS.Platform, string>> = { win32: 'windows', darwin: 'macos' };
export const THIS_SYSTEM = SYSTEMS[process.platform] ?? process.platform;

/** Builds the record of a new profile, including its identity. It stores nothing. */
export async function draftProfile(options: CreateOptions, store: Store, call: CallContext): Promise<ProfileRecord> {
  const name = readName(options.name);
  store.refuseIfTaken(name);
  const engine = readEngine(options.engine, store.settings);
  const identityOptions = parseIdentityOptions(options);
  const urls = (options.urls ?? []).map((given) => {
    const url = parseAddress(given);
    const refusal = refusalByName(url, store.settings);
    if (refusal) throw refusal;
    return url.href;
  });
  const { proxy, lookup } = await resolveProxy(options.proxy, engine, store, call);
  const exit = lookup?.ok && lookup.exit.country ? lookup.exit : undefined;
  if (lookup && !exit && !(identityOptions.locale && identityOptions.timezone)) {
    throw new DeskhandError(
      'unavailable',
      `Nothing was created, because the look-up of the proxy's exit failed. ${whyNoCountry(lookup)}`,
      'Fix the proxy, or give locale and timezone.',
    );
  }
  const profile: ProfileRecord = {
    format: FORMAT,
    name,
    created: new Date().toISOString(),
    os: THIS_SYSTEM,
    engine,
    identity: resolveIdentity(identityOptions, exit),
    proxy,
    urls,
    force_dark: false,
    debug: false,
    meta: { group: null, tags: [], note: null, last_launched: null },
  };
  applyChanges(profile, options);
  call.notices.push(...proxyNotices(profile, lookup));
  return profile;
}

export async function changeProfile(name: string, changes: Changes, store: Store, call: CallContext) {
  const { engine } = store.read(name);
  if (changes.debug && isRemote(engine)) throw unsupportedOnGrid('Outside debugging', "Use the grid's own debugger.");
  // A running browser would keep its old proxy or debugging port, so these change only while it is stopped.
  const needsRestart = changes.proxy !== undefined ? 'given another proxy' : changes.debug !== undefined && 'changed';
  using _lock = needsRestart ? store.lockWhileStopped(name, needsRestart) : undefined;
  const { proxy, lookup } = await resolveProxy(changes.proxy, engine, store, call);
  const profile = await store.update(name, call.deadline, (stored) => {
    applyChanges(stored, changes);
    if (changes.proxy !== undefined) stored.proxy = proxy;
  });
  call.notices.push(...proxyNotices(profile, lookup));
  return profile;
}

function applyChanges(profile: ProfileRecord, { force_dark, debug, group, tags, note }: Changes): void {
  const { meta } = profile;
  profile.force_dark = force_dark ?? profile.force_dark;
  profile.debug = debug ?? profile.debug;
  if (group !== undefined) meta.group = group.trim() || null;
  if (note !== undefined) meta.note = note.trim() || null;
  if (tags) meta.tags = [...new Set(tags.flatMap((tag) => tag.split(',')).map((tag) => tag.trim()))].filter(Boolean);
}

async function resolveProxy(given: string | undefined, engine: string, { settings }: Store, { deadline }: CallContext) {
  if (given === undefined || meansNoProxy(given)) return { proxy: null };
  if (isRemote(engine)) {
    throw unsupportedOnGrid(
      'A proxy',
      "Deskhand cannot keep that browser's DNS and WebRTC inside it. Set the proxy on the grid.",
    );
  }
  const address = parseProxy(given);
  const lookup = await lookUpExit(address, settings, deadline);
  return { proxy: { ...address, country: lookup.ok ? lookup.exit.country : undefined }, lookup };
}

function proxyNotices({ proxy, identity }: ProfileRecord, lookup: ExitLookup | undefined): string[] {
  if (!lookup || !proxy) return [];
  if (!proxy.country) return [`The proxy is stored, but its country is not known. ${whyNoCountry(lookup)}`];
  if (proxy.country === identity.country) return [];
  return [
    `The proxy's exit is in ${proxy.country}, and the frozen identity is in ${identity.country ?? 'no country'}.`,
  ];
}

function whyNoCountry(lookup: ExitLookup): string {
  return lookup.ok ? 'The echo service named no country.' : lookup.error;
}
