import type { Protocol } from 'devtools-protocol';
import { DeskhandError } from '../../core/error.ts';
import { clip, quote } from '../../core/text.ts';

/** The size is in CSS pixels, upright. */
export interface Device {
  name: string;
  width: number;
  height: number;
  scale: number;
  system: 'iPhone' | 'iPad' | 'Android phone' | 'Android tablet';
}

export interface NetworkPreset {
  name: string;
  latency: number;
  /** In bytes a second. */
  downloadThroughput: number;
  uploadThroughput: number;
}

/** Each row's names are the models that have that screen. */
const DEVICES = (
  [
    [['iPhone SE', 'iPhone 8'], 375, 667, 2, 'iPhone'],
    [['iPhone 12', 'iPhone 12 Pro', 'iPhone 13', 'iPhone 13 Pro', 'iPhone 14'], 390, 844, 3, 'iPhone'],
    [['iPhone', 'iPhone 14 Pro', 'iPhone 15', 'iPhone 15 Pro', 'iPhone 16'], 393, 852, 3, 'iPhone'],
    [['iPhone 16 Pro', 'iPhone 17', 'iPhone 17 Pro'], 402, 874, 3, 'iPhone'],
    [['iPhone 14 Pro Max', 'iPhone 15 Pro Max'], 430, 932, 3, 'iPhone'],
    [['Pixel 5'], 393, 851, 2.75, 'Android phone'],
    [['phone', 'Pixel 7', 'Pixel 8'], 412, 915, 2.625, 'Android phone'],
    [['Galaxy S24'], 360, 780, 3, 'Android phone'],
    [['iPad Mini'], 768, 1024, 2, 'iPad'],
    [['iPad', 'iPad Air'], 820, 1180, 2, 'iPad'],
    [['iPad Pro'], 1024, 1366, 2, 'iPad'],
    [['tablet', 'Galaxy Tab S4'], 712, 1138, 2.25, 'Android tablet'],
  ] as const
).flatMap(([names, width, height, scale, system]) =>
  names.map((name): Device => ({ name, width, height, scale, system })),
);

/** The presets of Chrome's DevTools, which has renamed them once. */
const NETWORKS = (
  [
    [['3G', 'slow 3G'], 2000, 50_000, 50_000],
    [['slow', 'slow 4G', 'fast 3G'], 562.5, 180_000, 84_375],
    [['fast 4G', '4G'], 165, 1_012_500, 168_750],
  ] as const
).flatMap(([names, latency, downloadThroughput, uploadThroughput]) =>
  names.map((name): NetworkPreset => ({ name, latency, downloadThroughput, uploadThroughput })),
);

const OFF = /^(default|none|off|normal|desktop)$/;
const SAFARI = 'AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1';

/** Null for `default`. */
export function findDevice(given: string): Device | null {
  return find('device', DEVICES, given);
}

export function findNetwork(given: string): NetworkPreset | null {
  return find('network', NETWORKS, given);
}

/** Android devices have this browser's version. Apple's send no client hints. */
export function userAgentOf({ system }: Device, chromeVersion: string): Protocol.Emulation.SetUserAgentOverrideRequest {
  if (system === 'iPhone' || system === 'iPad') {
    const os = system === 'iPhone' ? 'iPhone OS' : 'OS';
    return { userAgent: `Mozilla/5.0 (${system}; CPU ${os} 18_0 like Mac OS X) ${SAFARI}`, platform: system };
  }
  const mobile = system === 'Android phone';
  const chrome = `Chrome/${chromeVersion}.0.0.0 ${mobile ? 'Mobile ' : ''}Safari/537.36`;
  return {
    userAgent: `Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) ${chrome}`,
    platform: 'Linux armv81',
    userAgentMetadata: { platform: 'Android', platformVersion: '14.0.0', architecture: '', model: '', mobile },
  };
}

function find<T extends { name: string }>(parameter: string, known: T[], given: string): T | null {
  const plain = (name: string) => name.toLowerCase().replace(/[\s_-]/g, '');
  if (OFF.test(plain(given))) return null;
  const found = known.find(({ name }) => plain(name) === plain(given));
  if (found) return found;
  const names = known.map(({ name }) => name).join(', ');
  throw new DeskhandError(
    'bad_argument',
    `${parameter}: expected one of ${names} or default, got ${quote(clip(given, 80))}.`,
  );
}
