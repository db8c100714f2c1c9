import type { Call } from '../../core/call.ts';
import { codeOf, messageOf } from '../../core/error.ts';
import { redactedEngine } from '../engines.ts';
import type { Profiles } from '../profiles.ts';
import type { ProfileRecord } from '../record.ts';
import { type Check, check } from './findings.ts';
import { liveChecks } from './live.ts';
import { measure } from './measure.ts';
import { storedChecks } from './stored.ts';

/** Checks a profile's record and, if `live`, its browser. What is wrong with the profile is a verdict, not an error. */
export async function checkUp(profiles: Profiles, name: string, live: boolean, call: Call) {
  const { store } = profiles;
  let profile: ProfileRecord;
  try {
    profile = store.read(name);
  } catch (error) {
    if (codeOf(error) !== 'failed') throw error;
    return report(name, null, false, [check('record', 'Stored record', ['fail', messageOf(error)])]);
  }
  const checks = storedChecks(profile, store.settings);
  const measurable = live && checks.every(({ verdict }) => verdict !== 'fail');
  if (measurable)
    checks.push(...liveChecks(profile, await profiles.borrow(name, call, (browser) => measure(browser, call))));
  return report(profile.name, redactedEngine(profile.engine), measurable, checks);
}

function report(name: string, engine: string | null, live: boolean, checks: Check[]) {
  const count = (wanted: Check['verdict']) => checks.filter(({ verdict }) => verdict === wanted).length;
  return { name, engine, live, summary: { pass: count('pass'), warn: count('warn'), fail: count('fail') }, checks };
}
