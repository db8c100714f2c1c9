import { lockedProfiles } from '../browser/sources/launch/lock.ts';
import { withoutCredentials } from '../core/text.ts';
import { redactedEngine } from './engines.ts';
import { keyOf } from './names.ts';
import { proxyOrigin } from './proxy/address.ts';
import type { ProfileRecord } from './record.ts';
import type { Store } from './store.ts';

export interface ProfileSummary {
  name: string;
  os: string | null;
  engine: string | null;
  created: string | null;
  proxy: string | null;
  status: 'running' | 'idle' | 'unreadable';
  meta: ProfileRecord['meta'];
  error?: string;
}

const UNKNOWN = { os: null, engine: null, created: null, proxy: null };
const NO_META = { group: null, tags: [], note: null, last_launched: null };

/** Every profile, by name, without a credential. One that cannot be read is listed with the reason. */
export function listProfiles(store: Store, { group, tag }: { group?: string; tag?: string } = {}): ProfileSummary[] {
  const running = lockedProfiles(store.settings);
  const listed = store.list().sort((a, b) => (a.key < b.key ? -1 : 1));
  const all = listed.map<ProfileSummary>((each) =>
    'profile' in each
      ? summarise(each.profile, running.has(each.key))
      : { name: each.key, ...UNKNOWN, status: 'unreadable', meta: NO_META, error: each.error.message },
  );
  const is = (wanted: string) => (each: string | null) => each?.toLowerCase() === wanted.trim().toLowerCase();
  return all.filter(({ meta }) => (!group || is(group)(meta.group)) && (!tag || meta.tags.some(is(tag))));
}

/** One profile in full, without a credential. */
export function describeProfile(profile: ProfileRecord, store: Store) {
  const { identity, urls, force_dark, debug } = profile;
  const running = lockedProfiles(store.settings).has(keyOf(profile.name));
  return { ...summarise(profile, running), identity, urls: urls.map(withoutCredentials), force_dark, debug };
}

function summarise({ name, os, engine, created, proxy, meta }: ProfileRecord, running: boolean): ProfileSummary {
  const status = running ? 'running' : 'idle';
  return { name, os, engine: redactedEngine(engine), created, proxy: proxy && proxyOrigin(proxy), status, meta };
}
