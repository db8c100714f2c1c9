import { messageOf } from '../../core/error.ts';
import type { Settings } from '../../core/settings/settings.ts';
import { THIS_SYSTEM } from '../edit.ts';
import { executableOf, isRemote, redactedEngine } from '../engines.ts';
import { proxyOrigin } from '../proxy/address.ts';
import type { Identity, ProfileRecord } from '../record.ts';
import { canonicalZone } from '../zones.ts';
import { type Check, check, type Outcome } from './findings.ts';

/** The checks that need only the stored record: no browser and no request. */
export function storedChecks(profile: ProfileRecord, settings: Settings): Check[] {
  return [
    check('engine', 'Browser', checkEngine(profile, settings)),
    check('identity', 'Frozen identity', checkIdentity(profile.identity)),
    check('proxy', 'Proxy', checkProxy(profile)),
    check(
      'debug',
      'Outside debugging',
      profile.debug ? ['warn', 'On: any program on this machine can use the running profile.'] : ['pass', 'Off.'],
    ),
  ];
}

export function compareCountry(exit: string | undefined, { country }: Identity): Outcome {
  if (exit === undefined) return ['warn', "The exit's country is not known."];
  if (exit === country) return ['pass', `The exit's country is ${exit}, as is the identity's.`];
  return ['warn', `The exit's country is ${exit}, but the identity's is ${country ?? 'none'}.`];
}

function checkEngine({ engine, os }: ProfileRecord, settings: Settings): Outcome {
  if (isRemote(engine)) return ['pass', `Remote, at ${redactedEngine(engine)}.`];
  try {
    const executable = executableOf(engine, settings);
    if (os === THIS_SYSTEM) return ['pass', `${executable}.`];
    return ['warn', `The profile was made on ${os}, and sites will now see ${THIS_SYSTEM}.`];
  } catch (error) {
    return ['fail', messageOf(error)];
  }
}

function checkIdentity({ locale, languages, timezone, screen, viewport }: Identity): Outcome {
  if (!canonicalZone(timezone)) return ['fail', `${timezone} is not a time zone.`];
  if (languages[0] !== locale) return ['fail', `The locale is ${locale}, but the first language is ${languages[0]}.`];
  if (viewport.width > screen.width || viewport.height > screen.height)
    return ['fail', 'The viewport is larger than the screen.'];
  return ['pass', `${locale}, ${timezone}, ${screen.width}x${screen.height}.`];
}

function checkProxy({ proxy, identity }: ProfileRecord): Outcome {
  if (!proxy) return ['pass', 'None.'];
  const [verdict, detail] = compareCountry(proxy.country, identity);
  return [verdict, `${proxyOrigin(proxy)}. ${detail}`];
}
