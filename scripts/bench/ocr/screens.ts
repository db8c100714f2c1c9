// The sets of screens that the readers are given.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { scratch } from '../../../test/harness/client.js';
import { generatedPage, HARDSHIPS } from './generated.ts';
import { codesPage, LANGUAGES, messagesPage } from './lists.ts';
import { type Camera, startCamera } from './pages.ts';
import { DESKS, shootDesk, TUNING_DESKS } from './programs.ts';
import type { Screen } from './score.ts';

/** A screen to read, and the one that is read just before it, if any. */
export interface Trial extends Screen {
  earlier?: Screen;
}

const MANUAL = '/usr/share/doc/python3/html';

/** Recognition is tuned and calibrated on one set of screens, and its figures are reported on another. */
const SETS = {
  tuning: { firstSeed: 0, pages: ['library/os.path.html', 'faq/general.html', 'library/index.html'] },
  report: { firstSeed: 1000, pages: ['index.html', 'library/csv.html', 'tutorial/index.html'] },
};

async function open(camera: Camera, html: string): Promise<void> {
  const path = join(scratch(), 'page.html');
  writeFileSync(path, html);
  await camera.open(pathToFileURL(path).href);
}

type Shoot = (scale: number, count: number) => Promise<Trial[]>;

function inBrowser(shoot: (camera: Camera, at: number) => Promise<Trial>): Shoot {
  return async (scale, count) => {
    await using camera = await startCamera(scale);
    const trials: Trial[] = [];
    for (let at = 0; at < count; at++) trials.push(await shoot(camera, at));
    return trials;
  };
}

function generated(firstSeed: number, { change, hard }: { change?: () => void; hard?: boolean } = {}): Shoot {
  return inBrowser(async (camera, at) => {
    await open(camera, generatedPage(firstSeed + at + (hard ? at >> 2 : 0) * 3, hard ? HARDSHIPS[at % 4] : undefined));
    const first = await camera.shoot();
    if (!change) return first;
    await camera.evaluate(change);
    return { ...(await camera.shoot()), earlier: first };
  });
}

function listed(pageAt: (at: number) => [html: string, language?: string]): Shoot {
  return inBrowser(async (camera, at) => {
    const [html, language] = pageAt(at);
    await open(camera, html);
    return { ...(await camera.shoot()), language };
  });
}

export function screensFor(purpose: keyof typeof SETS) {
  const { firstSeed, pages } = SETS[purpose];
  const tuning = purpose === 'tuning';
  const languages = Object.entries(LANGUAGES);
  return {
    warmUp: generated(firstSeed + 400),
    plain: generated(firstSeed),
    hard: generated(firstSeed + 100, { hard: true }),
    // One notch of a wheel.
    scrolled: generated(firstSeed + 200, { change: () => scrollBy(0, 120) }),
    dialog: generated(firstSeed + 300, { change: () => document.querySelector('dialog')?.show() }),
    languages: listed((at) => {
      const [language = '', data] = languages[at % languages.length] ?? [];
      return [messagesPage(firstSeed + at, language, tuning), data];
    }),
    chinese: listed((at) => [messagesPage(firstSeed + at, 'zh_CN', tuning), 'chi_sim']),
    codes: listed((at) => [codesPage(firstSeed + at)]),
    manual: inBrowser(async (camera, at) => {
      await camera.open(pathToFileURL(join(MANUAL, pages[at] ?? '')).href);
      return camera.shoot();
    }),
    async programs(scale, count) {
      const trials: Trial[] = [];
      for (const desk of (tuning ? TUNING_DESKS : DESKS).slice(0, count)) trials.push(await shootDesk(desk, scale));
      return trials;
    },
  } satisfies Record<string, Shoot>;
}
