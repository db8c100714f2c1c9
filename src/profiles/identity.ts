import { DeskhandError } from '../core/error.ts';
import { clip, quote } from '../core/text.ts';
import type { Exit } from './proxy/exit.ts';
import type { Identity, Size } from './record.ts';
import { canonicalZone, placeIn, placeOf } from './zones.ts';

/** The parts of an identity that can be chosen when a profile is created. */
export interface IdentityOptions {
  locale?: string;
  timezone?: string;
  viewport?: Size;
}

const DEFAULT_VIEWPORT = { width: 1280, height: 720 };
const VIEWPORT_SIDE = { min: 200, max: 7680 };
/** About the height of Chrome's tabs and toolbar. */
export const TOOLBAR_HEIGHT = 140;
const COMMON_SCREENS: Size[] = [
  { width: 1920, height: 1080 },
  { width: 2560, height: 1440 },
  { width: 3840, height: 2160 },
];

/** Validates the options and normalises their spelling. */
export function parseIdentityOptions({ locale, timezone, viewport }: IdentityOptions): IdentityOptions {
  const options = { locale: locale && readLocale(locale), timezone: timezone && readZone(timezone), viewport };
  if (locale && !options.locale) throw invalid('locale', 'a language tag such as de-DE', locale);
  if (timezone && !options.timezone) throw invalid('timezone', 'a zone name such as Europe/Berlin', timezone);
  if (
    viewport &&
    ![viewport.width, viewport.height].every((side) => side >= VIEWPORT_SIDE.min && side <= VIEWPORT_SIDE.max)
  ) {
    throw invalid(
      'viewport',
      `sides of ${VIEWPORT_SIDE.min} to ${VIEWPORT_SIDE.max} pixels`,
      `${viewport.width}x${viewport.height}`,
    );
  }
  return options;
}

/**
 * Completes an identity. What the options leave out comes from the proxy's exit, or without a proxy from this machine.
 */
export function resolveIdentity(options: IdentityOptions, exit?: Exit): Identity {
  const machine = new Intl.DateTimeFormat().resolvedOptions();
  const exitZone = exit?.country && (readZone(exit.timezone ?? '') ?? placeIn(exit.country, exit.location)?.timezone);
  const timezone = options.timezone ?? exitZone ?? readZone(machine.timeZone ?? '') ?? 'UTC';
  const atExit = exitZone && canonicalZone(exitZone) === canonicalZone(timezone) ? exit : undefined;
  const place = placeOf(timezone);
  const locale = options.locale ?? (exit?.country ? localeIn(exit.country) : (readLocale(machine.locale) ?? 'en-US'));
  const viewport = options.viewport ?? DEFAULT_VIEWPORT;
  return {
    locale,
    languages: [...new Set([locale, new Intl.Locale(locale).language])],
    timezone,
    screen: screenFor(viewport),
    viewport,
    location: atExit?.location ?? place?.location ?? null,
    country: atExit?.country ?? place?.country ?? null,
  };
}

/** Also accepts the POSIX form, `de_DE.UTF-8`. */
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
  // Refuse abbreviations, which are ambiguous: ICU reads BST as Dhaka and EST as Panama.
  const isName = /^([a-z].{3}|utc$|gmt$)/i.test(name);
  const canonical = isName ? canonicalZone(name) : undefined;
  // Keep a current IANA name such as Asia/Kolkata, which ICU would turn into Asia/Calcutta.
  return canonical && (placeOf(name)?.timezone === name ? name : canonical);
}

function localeIn(country: string): string {
  return readLocale(`${new Intl.Locale(`und-${country}`).maximize().language}-${country}`) ?? `en-${country}`;
}

function screenFor({ width, height }: Size): Size {
  const min = { width, height: height + TOOLBAR_HEIGHT };
  return COMMON_SCREENS.find((screen) => screen.width >= min.width && screen.height >= min.height) ?? min;
}

function invalid(parameter: string, expected: string, received: string): DeskhandError {
  return new DeskhandError('bad_argument', `${parameter}: expected ${expected}, got ${quote(clip(received, 60))}.`);
}
