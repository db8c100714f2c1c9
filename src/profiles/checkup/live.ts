import type { Findings, View } from '../../injected/profiles/protocol.ts';
import { isRemote } from '../engines.ts';
import type { ProfileRecord } from '../record.ts';
import { canonicalZone } from '../zones.ts';
import { type Check, check, type Outcome } from './findings.ts';
import type { ObservedRequest } from './measure.ts';
import { compareCountry } from './stored.ts';

/** Compares what was measured in the browser with the frozen identity. */
export function liveChecks(profile: ProfileRecord, measured: Findings & { request: ObservedRequest }): Check[] {
  const { identity, proxy } = profile;
  const { views, location, request, candidates } = measured;
  const size = ({ screen }: Pick<View, 'screen'>) => screen && `${screen.width}x${screen.height}`;
  const point = (at: Findings['location']) => (at ? `${at.latitude}, ${at.longitude}` : 'no position');
  const formats = (locale: string) => new Intl.Locale(locale).maximize().baseName;
  return [
    check(
      'language',
      'Language',
      sameInEveryView(views, identity, ({ languages }) => languages.join()),
    ),
    check(
      'locale',
      'Dates and numbers',
      sameInEveryView(views, identity, ({ locale }) => locale, formats),
    ),
    check(
      'timezone',
      'Time zone',
      sameInEveryView(views, identity, ({ timezone }) => timezone, canonicalZone),
    ),
    check('screen', 'Screen', sameInEveryView(views, identity, size)),
    check('location', 'Location', same(point(location), point(identity.location))),
    check('headers', 'Accept-Language header', checkHeader(request, identity.languages)),
    check('exit', 'Exit address', checkExit(profile, request)),
    check('webrtc', 'WebRTC', checkWebRtc(proxy !== null, candidates)),
  ];
}

function sameInEveryView(
  views: Findings['views'],
  frozen: View,
  read: (view: View) => string | undefined,
  canonical: (value: string) => string | undefined = (value) => value,
): Outcome {
  const wanted = read(frozen) ?? '';
  const seen = Object.entries(views).flatMap(([place, view]) => {
    const value = view && read(view);
    return value ? [{ place, value }] : [];
  });
  const wrong = seen.filter(({ value }) => canonical(value) !== canonical(wanted));
  if (wrong.length > 0) {
    return [
      'fail',
      `Frozen as ${wanted}, but ${wrong.map(({ place, value }) => `the ${place} sees ${value}`).join(', ')}.`,
    ];
  }
  const silent = Object.keys(views).filter((place) => !views[place]);
  const agreed = `${wanted} in the ${seen.map(({ place }) => place).join(', ')}.`;
  return silent.length > 0 ? ['warn', `${agreed} No answer from the ${silent.join(', ')}.`] : ['pass', agreed];
}

function same(seen: string, frozen: string): Outcome {
  return seen === frozen ? ['pass', `${seen}.`] : ['fail', `Frozen as ${frozen}, but the browser gives ${seen}.`];
}

function checkHeader({ acceptLanguage, error }: ObservedRequest, languages: string[]): Outcome {
  if (acceptLanguage === undefined) return ['warn', `Not measured. ${error ?? 'No request was seen.'}`];
  return same(acceptLanguage.replace(/;q=[\d.]+| /g, ''), languages.join());
}

function checkExit({ proxy, engine, identity }: ProfileRecord, { exit, error = '' }: ObservedRequest): Outcome {
  if (!proxy && !isRemote(engine)) return ['pass', "No proxy: sites see this machine's own address."];
  if (!exit) return [proxy ? 'fail' : 'warn', error];
  const [verdict, detail] = compareCountry(exit.country, identity);
  return [verdict, `${exit.ip}. ${detail}`];
}

function checkWebRtc(proxied: boolean, candidates: number): Outcome {
  if (!proxied) return ['pass', 'There is no proxy for it to go round.'];
  if (candidates === 0) return ['pass', 'It offers no way round the proxy.'];
  return ['fail', `It offers ${candidates} direct addresses, which go round the proxy.`];
}
