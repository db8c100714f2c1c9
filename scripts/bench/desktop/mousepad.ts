// Single steps in Mousepad, beside cua-driver.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { refOf, until } from '../../../test/harness/client.js';
import { DESKHAND, Server } from '../client.ts';
import { type Row, ratioTable, time } from '../measure.ts';
import type { Options } from '../run.ts';
import { startCuaDriver } from './contenders.ts';
import { checkPicture, PLAIN, REST_MS, type Scene, setScene } from './scene.ts';

interface Steps {
  snapshot(): Promise<string>;
  screenshot(): Promise<Buffer | undefined>;
  /** Replaces the text of the editor that `snapshot` shows. */
  fill(snapshot: string, text: string): Promise<unknown>;
  menu(path: string[]): Promise<unknown>;
}

interface Entrant {
  start(env: NodeJS.ProcessEnv): Promise<Server>;
  steps(server: Server, editor: Scene['editor']): Steps;
}

const ENTRANTS: Record<string, Entrant> = {
  Deskhand: {
    start: (env) => Server.start(DESKHAND, env),
    steps(server, { hwnd }) {
      const exec = (step: object, more = {}) => server.call('desktop_exec', { steps: [step], confirm: true, ...more });
      return {
        snapshot: async () => (await server.call('desktop_snapshot', { hwnd })).text,
        screenshot: async () => (await server.call('desktop_screenshot')).image,
        fill: (snapshot, text) => exec({ op: 'fill', ref: refOf(snapshot, '[textbox]'), text }, { snapshot: false }),
        menu: (path) => exec({ op: 'menu', text: path.join(' > ') }),
      };
    },
  },
  'cua-driver': {
    start: startCuaDriver,
    steps(server, { hwnd, processId }) {
      const window = { pid: processId, window_id: hwnd };
      return {
        snapshot: async () => (await server.call('get_window_state', { ...window, include_screenshot: false })).text,
        screenshot: async () => (await server.call('get_desktop_state')).image,
        fill(snapshot, value) {
          const element_token = `${/snapshot_id=(\w+)/.exec(snapshot)?.[1]}:${/\[(\d+)\] text /.exec(snapshot)?.[1]}`;
          return server.call('set_value', { element_token, value });
        },
        menu: (path) => server.call('invoke_menu', { ...window, path }),
      };
    },
  },
};

const rest = () => sleep(REST_MS);
const lineEnding = (run: number) =>
  run % 2 ? { item: 'Mac (CR)', text: '\r' } : { item: 'DOS / Windows (CR LF)', text: '\r\n' };

const WORK: { name: string; target: number; measure(steps: Steps, scene: Scene, runs: number): Promise<number> }[] = [
  {
    name: 'A snapshot',
    target: 4,
    measure: ({ snapshot }, _, runs) =>
      time(runs, { before: rest, work: snapshot, check: (text) => assert.match(text, /File.*Help/s) }, 3),
  },
  {
    name: 'A screenshot',
    target: 5,
    measure: ({ screenshot }, _, runs) => time(runs, { before: rest, work: screenshot, check: checkPicture }, 2),
  },
  {
    name: 'Fill in 200 characters',
    target: 3,
    measure(steps, scene, runs) {
      const textOf = (run: number) => `${run % 10}${PLAIN.slice(1)}`;
      let snapshot = '';
      return time(runs, {
        async before() {
          await scene.fill('');
          snapshot = await steps.snapshot();
        },
        work: (run) => steps.fill(snapshot, textOf(run)),
        check: (_, run) => scene.expect('ctrl+a', textOf(run)),
      });
    },
  },
  {
    name: 'A menu item three deep',
    target: 10,
    measure: ({ menu }, scene, runs) =>
      time(runs, {
        before: (run) => scene.fill(`${run}\rend`),
        work: (run) => menu(['Document', 'Line Ending', lineEnding(run).item]),
        async check(_, run) {
          await scene.xdotool('key', 'ctrl+s');
          const saved = () => readFileSync(scene.file, 'utf8').startsWith(`${run}${lineEnding(run).text}end`);
          await until(saved, 'the new line ending', 3000);
        },
      }),
  },
];

export async function benchMousepad({ wants, runs = 5, peers, enters }: Options): Promise<void> {
  const work = WORK.filter(({ name }) => wants(`Mousepad: ${name}`));
  if (work.length === 0) return;
  const rows = work.map(({ name, target }): Row => ({ name, target, unit: 'ms', figures: {} }));
  for (const [name, entrant] of Object.entries(ENTRANTS)) {
    if (!enters(name) || (name !== 'Deskhand' && !peers)) continue;
    await using scene = await setScene({ width: 1920, height: 1080 });
    await using server = await entrant.start(scene.display.env);
    for (const [at, { measure }] of work.entries()) {
      const figure = await measure(entrant.steps(server, scene.editor), scene, runs).catch((error: Error) => {
        console.error(`${name}: ${work[at]?.name}: ${error.message}`);
        return 'wrong';
      });
      Object.assign(rows[at]?.figures ?? {}, { [name]: figure });
    }
  }
  console.log(`### Mousepad\n\n${ratioTable(rows)}\n`);
}
