import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import sharp from 'sharp';
import type { Size } from '../../src/core/geometry.ts';
import { scratch, until } from '../../test/harness/client.js';
import { startDisplay } from '../../test/harness/display.js';
import { type Contender, computerUse, deskhand, floor, type Start } from './desktop/contenders.ts';
import { type Row, ratioTable, time } from './measure.ts';
import type { Bench } from './run.ts';

const PEER = 'computer-use-mcp';
const SCREENS = { '1080p': { width: 1920, height: 1080 }, '4K': { width: 3840, height: 2160 } };
const PLAIN = 'the quick brown fox jumps over 13 lazy dogs, twice. '.repeat(4).slice(0, 200);
/** Programs finish drawing the last trial before the next is timed. */
const REST_MS = 100;

type Scene = Awaited<ReturnType<typeof setScene>>;

interface Work {
  name: string;
  target?: number;
  /** Undefined where the contender has no way to do it. */
  measure(contender: Contender, scene: Scene, runs: number): Promise<number> | undefined;
  without?: string;
  /** The contender that the ratio is taken against, if not the peer. */
  against?: string;
}

/** A screen full of source code in a terminal, and an editor in front of it that has the focus. */
async function setScene({ width, height }: Size) {
  const display = await startDisplay({ size: `${width}x${height}` });
  const xdotool = (...args: unknown[]) => display.run('xdotool', ...args.map(String));
  const sources = resolve(import.meta.dirname, '../../src/core');
  const listing = ['sh', '-c', 'cat "$0"/*.ts | tr -s "\\n " " "; cat "$0"/*.ts | tr -s "\\n " " "; exec cat', sources];
  const cells = `${Math.floor(width / 14)}x${Math.floor(height / 30)}+0+0`;
  const terminal = await display.open(
    'xterm',
    ['-fa', 'Mono', '-fs', '16', '-T', 'listing', '-geometry', cells, '-e', ...listing],
    'listing',
    {},
  );
  const file = join(scratch(), 'bench.txt');
  writeFileSync(file, '');
  const editor = await display.open('mousepad', ['--disable-server', file], 'bench.txt', {});
  await xdotool('windowmove', '--sync', editor.hwnd, 100, 100, 'windowactivate', '--sync', editor.hwnd);
  return {
    display,
    xdotool,
    terminal: terminal.hwnd,
    editor: { hwnd: editor.hwnd, processId: Number(await xdotool('getwindowpid', editor.hwnd)) },
    async fill(text: string) {
      await xdotool('key', 'ctrl+a', 'BackSpace', 'type', text);
      await sleep(REST_MS);
    },
    /** Selects with these keys, and fails unless the selection then is `text`. */
    async expect(keys: string, text: string) {
      await xdotool('key', keys);
      const selection = () => display.run('xclip', '-o').catch(() => '');
      await until(async () => (await selection()) === text, 'the text', 3000).catch(async () => {
        const got = await selection();
        assert.fail(`${[...text].filter((character) => !got.includes(character)).length} characters are missing`);
      });
    },
    [Symbol.asyncDispose]: display.close,
  };
}

async function checkPicture(picture: Buffer | undefined): Promise<void> {
  const { channels } = await sharp(picture).stats();
  assert.ok((channels[0]?.stdev ?? 0) > 30, 'the picture shows text');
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
        before: () => sleep(REST_MS),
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

export const bench: Bench = async ({ wants, runs = 7, peers }) => {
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
