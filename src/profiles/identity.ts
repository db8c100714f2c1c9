import { DeskhandError } from '../core/error.ts';
import { clip, quote } from '../core/text.ts';
import type { Exit } from './proxy/exit.ts';
import type { Identity, Size } from './record.ts';
import { canonicalZone, placeIn, placeOf } from './zones.ts';

/** The parts of an identity that its maker chose. */
export interface IdentityOptions {
  locale?: string;
  timezone?: string;
  viewport?: Size;
}

const USUAL_VIEWPORT = { width: 1280, height: 720 };
const SIDES = { least: 200, most: 7680 };
/** About the height of Chrome's tabs and toolbar. */
export const TOOLBAR_HEIGHT = 140;
const COMMON_SCREENS: Size[] = [
  { width: 1920, height: 1080 },
  { width: 2560, height: 1440 },
  { width: 3840, height: 2160 },
];

/** Checks the wishes and gives each its usual spelling. */
export function parseIdentityOptions({ locale, timezone, viewport }: IdentityOptions): IdentityOptions {
  const wishes = { locale: locale && readLocale(locale), timezone: timezone && readZone(timezone), viewport };
  if (locale && !wishes.locale) throw wrong('locale', 'a language tag such as de-DE', locale);
  if (timezone && !wishes.timezone) throw wrong('timezone', 'a zone name such as Europe/Berlin', timezone);
  if (viewport && ![viewport.width, viewport.height].every((side) => side >= SIDES.least && side <= SIDES.most)) {
    throw wrong('viewport', `sides of ${SIDES.least} to ${SIDES.most} pixels`, `${viewport.width}x${viewport.height}`);
  }
  return wishes;
}

/** What was wished for; the rest follows the proxy's exit, or without one this machine. */
export function resolveIdentity(wishes: IdentityOptions, exit?: Exit): Identity {
  const machine = new Intl.DateTimeFormat().resolvedOptions();
  const exitZone = exit?.country && (readZone(exit.timezone ?? '') ?? placeIn(exit.country, exit.location)?.timezone);
  const timezone = wishes.timezone ?? exitZone ?? readZone(machine.timeZone ?? '') ?? 'UTC';
  const atExit = exitZone && canonicalZone(exitZone) === canonicalZone(timezone) ? exit : undefined;
  const place = placeOf(timezone);
  const locale = wishes.locale ?? (exit?.country ? localeIn(exit.country) : (readLocale(machine.locale) ?? 'en-US'));
  const viewport = wishes.viewport ?? USUAL_VIEWPORT;
  return {
    locale,
    languages: [...new Set([locale, new Intl.Locale(locale).language])],
    timezone,
    screen: screenAround(viewport),
    viewport,
    location: atExit?.location ?? place?.location ?? null,
    country: atExit?.country ?? place?.country ?? null,
  };
}

/** Also takes the spelling of Unix, `de_DE.UTF-8`. */
function readLocale(given: string): string | undefined {
  try {
    const tag = new Intl.Locale(
      given
        .trim()
        .replace(/[.@].*/, '')
        .replaceAll('_', '-'),
    ).baseName;
    return Intl.DateTimeFormat.supportedLocalesOf(tag)[0];
  } catch {
    return undefined;
  }
}

function readZone(given: string): string | undefined {
  const name = given.trim().replaceAll(' ', '_');
  // An abbreviation is not guessed at: to ICU, BST is Dhaka and EST is Panama.
  const isName = /^([a-z].{3}|utc$|gmt$)/i.test(name);
  const canonical = isName ? canonicalZone(name) : undefined;
  // ICU still says Asia/Calcutta; a zone that was given by its present name keeps it.
  return canonical && (placeOf(name)?.timezone === name ? name : canonical);
}

function localeIn(country: string): string {
  return readLocale(`${new Intl.Locale(`und-${country}`).maximize().language}-${country}`) ?? `en-${country}`;
}

function screenAround({ width, height }: Size): Size {
  const least = { width, height: height + TOOLBAR_HEIGHT };
  return COMMON_SCREENS.find((screen) => screen.width >= least.width && screen.height >= least.height) ?? least;
}

function wrong(parameter: string, expected: string, came: string): DeskhandError {
  return new DeskhandError('bad_argument', `${parameter}: expected ${expected}, got ${quote(clip(came, 60))}.`);
}
