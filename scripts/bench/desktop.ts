import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Contender, computerUse, deskhand, floor, type Start } from './desktop/contenders.ts';
import { benchMousepad } from './desktop/mousepad.ts';
import { checkPicture, PLAIN, REST_AFTER_KEYS_MS, REST_MS, type Scene, setScene } from './desktop/scene.ts';
import { type Row, ratioTable, time } from './measure.ts';
import type { Bench } from './run.ts';

const PEER = 'computer-use-mcp';
const SCREENS = { '1080p': { width: 1920, height: 1080 }, '4K': { width: 3840, height: 2160 } };

interface Work {
  name: string;
  target?: number;
  /** Undefined where the contender has no way to do it. */
  measure(contender: Contender, scene: Scene, runs: number): Promise<number> | undefined;
  without?: string;
  /** The contender that the ratio is taken against, if not the peer. */
  against?: string;
}

function typing(name: string, textOf: (run: number) => string, more: Partial<Work>): Work {
  return {
    name,
    ...more,
    measure: (contender, scene, runs) =>
      time(runs, {
        before: () => scene.fill(''),
        work: (run) => contender.type(textOf(run)),
        check: (_, run) => scene.expect('ctrl+a', textOf(run)),
      }),
  };
}

const WORK: Work[] = [
  {
    name: 'A screenshot, ready for a model',
    target: 25,
    measure: (contender, _, runs) =>
      time(runs, { before: () => sleep(REST_MS), work: contender.screenshot, check: checkPicture }, 2),
  },
  {
    name: 'A click',
    target: 3,
    async measure(contender, scene, runs) {
      // The upper click falls among the first lines, wherever the editor's bars end.
      await scene.fill(`${'first\r'.repeat(12)}last`);
      return time(runs, {
        before: () => sleep(REST_AFTER_KEYS_MS),
        work: (run) => contender.click({ x: 600, y: run % 2 ? 560 : 260 }),
        check: (_, run) => scene.expect('shift+Home', run % 2 ? 'last' : 'first'),
      });
    },
  },
  {
    name: "A window's accessibility snapshot",
    target: 0.5,
    against: 'Floor',
    measure: ({ controls }, { editor }, runs) =>
      controls &&
      time(5 * runs, { work: () => controls(editor), check: (text) => assert.match(text, /File.*Help/s) }, 15),
  },
  {
    name: 'A picture of a covered window',
    measure: ({ coveredWindow }, { terminal }, runs) =>
      coveredWindow &&
      time(runs, { before: () => sleep(REST_MS), work: () => coveredWindow(terminal), check: checkPicture }),
  },
  // Last, since new characters keep the editor and the window manager busy afterwards.
  typing('Type 200 characters', (run) => `${run % 10}${PLAIN.slice(1)}`, { target: 10 }),
  typing(
    'Type 200 different Chinese characters',
    (run) => String.fromCodePoint(...Array.from({ length: 200 }, (_, at) => 0x4e00 + run * 200 + at)),
    { without: 'Floor' },
  ),
];

export const bench: Bench = async (options) => {
  const { wants, runs = 7, peers } = options;
  await benchMousepad(options);
  // The peer goes last: its changes to the keyboard keep the window manager busy for many seconds.
  const starts: Record<string, Start> = { Deskhand: deskhand, Floor: floor, ...(peers && { [PEER]: computerUse }) };
  for (const [screenName, screen] of Object.entries(SCREENS)) {
    const work = WORK.filter(({ name }) => wants(`${name}, ${screenName}`));
    if (work.length === 0) continue;
    await using scene = await setScene(screen);
    const rows = work.map(
      ({ name, target, against = PEER }): Row => ({ name, target, unit: 'ms', figures: {}, against: [against] }),
    );
    for (const [name, start] of Object.entries(starts)) {
      await using contender = await start(scene.display.env, screen);
      for (const [at, { measure, without }] of work.entries()) {
        const timing =
          name === without ? undefined : measure(contender, scene, name === PEER ? Math.min(runs, 3) : runs);
        const wrong = (error: Error) => {
          console.error(`${name}: ${work[at]?.name}: ${error.message}`);
          return 'wrong';
        };
        Object.assign(rows[at]?.figures ?? {}, { [name]: (await timing?.catch(wrong)) ?? 'none' });
      }
    }
    console.log(`### ${screenName}\n\n${ratioTable(rows)}\n`);
  }
};
