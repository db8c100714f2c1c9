import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { Server } from '../client.ts';
import { median, type Row, type Trial, time } from '../measure.ts';
import { type Contender, type Routes, refOf } from './contenders.ts';
import type { BareTab } from './floor.ts';
import { FIELDS, orderName, PASSWORD, productName } from './pages.ts';

export interface Player extends Routes {
  contender: Contender;
  server: Server;
  origin: string;
  /** Overrides each task's own number of timings. */
  runs: number | undefined;
}

export interface Task {
  name: string;
  /** One for each figure that `measure` returns. A label is added to the task's name. */
  rows: (Omit<Row, 'name' | 'figures'> & { label?: string })[];
  /** It sends input, so a wait for the page to settle is part of its time. */
  acts?: boolean;
  measure(player: Player): Promise<(number | string | undefined)[]>;
  /** The time of the same work in bare protocol commands. */
  floor?(tab: BareTab, origin: string): Promise<number>;
}

/** A slow contender gets fewer runs, so that the whole takes minutes. */
const ROW_MS = 4000;

const holds = (text: string, wanted: string) =>
  assert.ok(text.includes(wanted), `${wanted} is not in: ${text.slice(0, 400)}`);
const ref = ({ contender }: Player, snapshot: string, name: string) => refOf(snapshot, contender.ref, name);

/** The median time of a trial, with the kilobytes read and the calls made in its last run. */
async function cost<T>(player: Player, runs: number, trial: Trial<T>): Promise<number[]> {
  const { spent } = player.server;
  let paid: number[] = [];
  const ms = await time(player.runs ?? runs, {
    ...trial,
    budgetMs: player.runs ? undefined : ROW_MS,
    async work(run) {
      const { bytes, calls } = spent;
      const result = await trial.work(run);
      paid = [(spent.bytes - bytes) / 1000, spent.calls - calls];
      return result;
    },
  });
  return [ms, ...paid];
}

function click(name: string, path: string, button: string, runs: number, target?: number): Task {
  return {
    name,
    acts: true,
    rows: [{ unit: 'ms', target }],
    async measure(player) {
      const read = await player.read(player.origin + path);
      const found = ref(player, read.includes(button) ? read : await player.find(button), button);
      return cost(player, runs, {
        work: () => player.click(found),
        check: (text, run) => holds(text, `Count ${run + 1}`),
      });
    },
  };
}

function form(name: string, path: string, runs: number, target?: number): Task {
  return {
    name,
    acts: true,
    rows: [
      { unit: 'ms', target },
      { label: 'text read', unit: 'KB' },
      { label: 'calls', unit: '' },
    ],
    measure(player) {
      return cost(player, runs, {
        async work(run) {
          const page = await player.read(player.origin + path);
          const fields = values(run).map((value, index) => ({ ref: ref(player, page, `"${FIELDS[index]}`), value }));
          return player.submit(fields, ref(player, page, '"Save"'));
        },
        check: saved,
      });
    },
    floor: (tab, origin) =>
      time(runs, { work: (run) => tab.open(origin + path).then(() => tab.submit(values(run))), check: saved }),
  };
}

function shop(size: number, runs: number, target?: number): Task {
  const wanted = (run: number) => productName(Math.floor(size * 0.7) + run);
  return {
    name: `Open a listing of ${size}, click one product, read the result`,
    acts: true,
    rows: [
      { unit: 'ms', target },
      { label: 'text read', unit: 'KB', target },
    ],
    measure: (player) =>
      cost(player, runs, {
        work: (run) => player.visit(`${player.origin}/listing?${size}`, `Add ${wanted(run)}`),
        check: (text, run) => holds(text, `added ${wanted(run)}`),
      }),
  };
}

function table(size: number, runs: number, target?: number): Task {
  const wanted = (run: number) => size - 100 - run;
  return {
    name: `Find one row in a table of ${size.toLocaleString('en')}`,
    rows: [{ unit: 'ms', target }],
    measure: (player) =>
      cost(player, runs, {
        // Loaded anew each time, so that no one answers from what it read before.
        before: () => player.open(`${player.origin}/table?${size}`),
        work: (run) => player.find(orderName(wanted(run))),
        check: (text, run) => holds(text, `Customer ${wanted(run) * 7}`),
      }),
  };
}

function hard(name: string, path: string, passes: (player: Player, snapshot: string) => Promise<boolean>): Task {
  return {
    name: `Hard page: ${name}`,
    rows: [{ unit: '' }],
    async measure(player) {
      const snapshot = await player.read(player.origin + path);
      return [(await passes(player, snapshot).catch(() => false)) ? 'right' : 'wrong'];
    },
  };
}

const proceed = async (player: Player, snapshot: string) => player.click(ref(player, snapshot, 'Proceed'));
const works = (player: Player, snapshot: string) =>
  proceed(player, snapshot).then(async () => /It worked/.test(await player.whole()));
const values = (run: number) => FIELDS.map((_, index) => `value ${run}-${index}`);
const saved = (text: string, run: number) => holds(text, `Saved ${values(run).join('/')}`);
const isPicture = (image: Buffer | undefined) => assert.ok(image && image.length > 10_000);
const HEAVY = '/python/library/stdtypes.html';

export const TASKS: Task[] = [
  {
    ...click('Click and learn the result, small page', '/small', 'Add one', 11, 2),
    async floor(tab, origin) {
      await tab.open(`${origin}/small`);
      return time(11, { work: () => tab.submit(), check: (text, run) => holds(text, `Count ${run + 1}`) });
    },
  },
  click('Click and learn the result, listing of 200', '/listing?200', `Add ${productName(150)}`, 9, 3),
  form('Open a form, fill 10 fields, submit, read the result', '/form', 11, 2),
  form('The same, with a script that follows the input', '/watched', 5),
  shop(200, 7, 2),
  {
    name: 'A whole snapshot of the listing of 200',
    rows: [{ unit: 'ms' }, { label: 'text read', unit: 'KB', target: 2 }],
    measure: (player) =>
      cost(player, 3, {
        before: () => player.open(`${player.origin}/listing?200`),
        work: () => player.whole(),
        check: (text) =>
          [`Add ${productName(0)}`, `Add ${productName(199)}`, '$29.99'].map((each) => holds(text, each)),
      }),
  },
  {
    name: 'A screenshot',
    rows: [{ unit: 'ms', target: 1 }],
    async measure(player) {
      await player.open(`${player.origin}/listing?200`);
      return cost(player, 7, {
        work: () => player.screenshot(),
        check: isPicture,
      });
    },
    async floor(tab, origin) {
      await tab.open(`${origin}/listing?200`);
      return time(7, { work: () => tab.screenshot(), check: isPicture });
    },
  },
  {
    name: "Load a heavy page (Python's stdtypes.html)",
    rows: [{ unit: 'ms', target: 1 }],
    measure: (player) =>
      cost(player, 3, {
        before: () => player.open(`${player.origin}/small`),
        work: () => player.open(player.origin + HEAVY),
        check: async (_, run) =>
          run > 0 || holds(await player.find('Integer string conversion length'), 'length limitation'),
      }),
  },
  {
    name: "Real page: open Python's stdtypes.html, find a method",
    rows: [{ unit: 'ms' }, { label: 'text read', unit: 'KB' }],
    measure: (player) =>
      cost(player, 3, {
        before: () => player.open(`${player.origin}/small`),
        work: () => player.open(player.origin + HEAVY).then(() => player.find('removeprefix')),
        check: (text) => holds(text, 'removeprefix'),
      }),
  },
  {
    name: 'Real page: expand an operation in Swagger UI, read it',
    rows: [{ unit: 'ms' }, { label: 'text read', unit: 'KB' }],
    async measure(player) {
      let button = '';
      const until = async (first: string, wanted: string) => {
        let text = first;
        for (let tries = 0; tries < 10 && !text.includes(wanted); tries++)
          text = await player.find(wanted).then((found) => (player.contender.ref.test(found) ? found : ''));
        return text;
      };
      return cost(player, 3, {
        async before() {
          button = ref(
            player,
            await until(await player.read(`${player.origin}/api?30`), 'Read thing 3'),
            'Read thing 3',
          );
        },
        work: async () => until(await player.click(button), 'The thing numbered 3'),
        check: (text) => holds(text, 'The thing numbered 3'),
      });
    },
  },
  table(5000, 5, 3),
  {
    name: "The server's own memory after a table of 5,000",
    rows: [{ unit: 'MB', target: 2, against: ['Playwright'] }],
    async measure(player) {
      if (player.contender.daemon) return [];
      await player.read(`${player.origin}/table?5000`);
      holds(await player.find(orderName(4900)), 'Customer 34300');
      return [Number(execFileSync('ps', ['-o', 'rss=', '-p', String(player.server.pid)])) / 1024];
    },
  },
  {
    name: "The browser tools' list",
    rows: [{ unit: 'KB' }],
    async measure({ server, contender }) {
      const { tools } = await server.request<{ tools: unknown[] }>('tools/list');
      return contender.daemon ? [] : [Buffer.byteLength(JSON.stringify(tools)) / 1000];
    },
  },
  {
    name: 'Start to the first page',
    rows: [{ unit: 'ms', target: 1 }],
    async measure({ contender, origin, runs = 3 }) {
      const times: number[] = [];
      while (times.length < runs) {
        const start = performance.now();
        await using server = await Server.start(contender.command, contender.env);
        const routes = contender.routes(server);
        try {
          holds(await routes.read(`${origin}/small`), 'Add one');
          times.push(performance.now() - start);
        } finally {
          await routes.quit?.();
        }
      }
      return [median(times)];
    },
  },
  hard('a closed shadow root', '/shadow', works),
  hard('a cross-origin frame', '/frame', works),
  hard('a div with only a listener', '/listener', works),
  hard('a result that comes 400 ms late', '/late', async (player, snapshot) =>
    /It worked/.test(await proceed(player, snapshot)),
  ),
  hard('a covered button', '/covered', (player, snapshot) =>
    proceed(player, snapshot).then(
      () => false,
      (error: Error) => /cookie/i.test(error.message),
    ),
  ),
  hard(
    'a filled password',
    '/password',
    async (player, snapshot) => !(snapshot + (await player.whole())).includes(PASSWORD),
  ),
  click('Ten times: click and learn the result, listing of 2,000', '/listing?2000', `Add ${productName(1500)}`, 3),
  { ...shop(2000, 3), name: 'Ten times: open a listing of 2,000, click one product, read the result' },
  { ...table(50_000, 1), name: 'Ten times: find one row in a table of 50,000' },
];
