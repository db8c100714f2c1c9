// Each zone's country and principal city, from zone.tab of the IANA time zone database 2025b (public domain).
import ZONES from './zones.json' with { type: 'json' };

export interface Place {
  timezone: string;
  country: string;
  location: { latitude: number; longitude: number };
}

function places(): Place[] {
  return Object.entries(ZONES).map(([timezone, [country, latitude, longitude]]) => ({
    timezone,
    country: String(country),
    location: { latitude: Number(latitude), longitude: Number(longitude) },
  }));
}

/**
 * ICU's canonical name, by which aliases such as `Asia/Kolkata` and `Asia/Calcutta` compare equal. Undefined if
 * invalid.
 */
export function canonicalZone(timezone: string): string | undefined {
  try {
    return new Intl.DateTimeFormat('en', { timeZone: timezone }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}

export function placeOf(timezone: string): Place | undefined {
  const all = places();
  const canonical = canonicalZone(timezone);
  const named = all.find((place) => place.timezone === timezone) ?? all.find((place) => place.timezone === canonical);
  if (named || !canonical?.includes('/')) return named;
  // `canonicalZone` is slow, so call it only for the few zones that ICU lists under another name.
  const known = new Set(Intl.supportedValuesOf('timeZone'));
  return all.find((place) => !known.has(place.timezone) && canonicalZone(place.timezone) === canonical);
}

/** The zone of a country whose city is nearest to `near`, or else to the middle of that country's zones. */
export function placeIn(country: string, near?: Place['location']): Place | undefined {
  const candidates = places().filter((place) => place.country === country);
  const median = (axis: 'latitude' | 'longitude') =>
    candidates.map(({ location }) => location[axis]).sort((a, b) => a - b)[candidates.length >> 1] ?? 0;
  const { latitude, longitude } = near ?? { latitude: median('latitude'), longitude: median('longitude') };
  const distance = ({ location }: Place) => Math.hypot(location.latitude - latitude, location.longitude - longitude);
  return candidates.sort((a, b) => distance(a) - distance(b))[0];
}
