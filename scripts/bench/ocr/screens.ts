// The sets of screens that the readers are given.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { scratch } from '../../../test/harness/client.js';
import { generatedPage, HARDSHIPS, type Hardship } from './generated.ts';
import { type Camera, startCamera } from './pages.ts';
import { DESKS, shootDesk } from './programs.ts';
import type { Screen } from './score.ts';

/** A screen to read, and the one that is read just before it, if any. */
export interface Trial extends Screen {
  earlier?: Screen;
}

const MANUAL = '/usr/share/doc/python3/html';

/** Recognition was tuned on seeds below this, and on other pages of the manual. */
const FIRST_SEED = 1000;
const MANUAL_PAGES = ['index.html', 'library/csv.html', 'tutorial/index.html'];

export async function openGenerated(camera: Camera, seed: number, hardship?: Hardship): Promise<void> {
  const path = join(scratch(), 'page.html');
  writeFileSync(path, generatedPage(seed, hardship));
  await camera.open(pathToFileURL(path).href);
}

async function inBrowser(scale: number, count: number, shoot: (camera: Camera, at: number) => Promise<Trial>) {
  await using camera = await startCamera(scale);
  const trials: Trial[] = [];
  for (let at = 0; at < count; at++) trials.push(await shoot(camera, at));
  return trials;
}

function generated(firstSeed: number, { change, hard }: { change?: () => void; hard?: boolean } = {}) {
  return (scale: number, count: number) =>
    inBrowser(scale, count, async (camera, at) => {
      await openGenerated(camera, firstSeed + at + (hard ? at >> 2 : 0) * 3, hard ? HARDSHIPS[at % 4] : undefined);
      const first = await camera.shoot();
      if (!change) return first;
      await camera.evaluate(change);
      return { ...(await camera.shoot()), earlier: first };
    });
}

export const SCREENS = {
  warmUp: generated(FIRST_SEED + 400),
  plain: generated(FIRST_SEED),
  hard: generated(FIRST_SEED + 100, { hard: true }),
  // One notch of a wheel.
  scrolled: generated(FIRST_SEED + 200, { change: () => scrollBy(0, 120) }),
  dialog: generated(FIRST_SEED + 300, { change: () => document.querySelector('dialog')?.show() }),
  manual: (scale: number, count: number) =>
    inBrowser(scale, Math.min(count, MANUAL_PAGES.length), async (camera, at) => {
      await camera.open(pathToFileURL(join(MANUAL, MANUAL_PAGES[at] ?? '')).href);
      return camera.shoot();
    }),
  async programs(scale: number, count: number) {
    const trials: Trial[] = [];
    for (const desk of DESKS.slice(0, count)) trials.push(await shootDesk(desk, scale));
    return trials;
  },
};
