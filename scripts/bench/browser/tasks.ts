import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { Server } from '../client.ts';
import { median, type Row, type Trial, time } from '../measure.ts';
import { type Contender, type Routes, refOf } from './contenders.ts';
import type { BareTab } from './floor.ts';
import { FIELDS, orderName, PASSWORD, productName } from './pages.ts';

interface Driver extends Routes {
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
  /** The task sends input, so its time includes waiting for the page to settle. */
  sendsInput?: boolean;
  measure(driver: Driver): Promise<(number | string | undefined)[]>;
  /** The time of the same work in bare protocol commands. */
  floor?(tab: BareTab, origin: string): Promise<number>;
}

/** No new run starts after this long, so a slow contender gets fewer runs. */
const ROW_BUDGET_MS = 4000;

const assertIncludes = (text: string, wanted: string) =>
  assert.ok(text.includes(wanted), `${wanted} is not in: ${text.slice(0, 400)}`);
const ref = ({ contender }: Driver, snapshot: string, name: string) => refOf(snapshot, contender.ref, name);

/** The median time of a trial, with the kilobytes read and the calls made in its last run. */
async function cost<T>(driver: Driver, runs: number, trial: Trial<T>): Promise<number[]> {
  const { spent } = driver.server;
  let usage: number[] = [];
  const ms = await time(driver.runs ?? runs, {
    ...trial,
    budgetMs: driver.runs ? undefined : ROW_BUDGET_MS,
    async work(run) {
      const { bytes, calls } = spent;
      const result = await trial.work(run);
      usage = [(spent.bytes - bytes) / 1000, spent.calls - calls];
      return result;
    },
  });
  return [ms, ...usage];
}

function click(name: string, path: string, button: string, runs: number, target?: number): Task {
  return {
    name,
    sendsInput: true,
    rows: [{ unit: 'ms', target }],
    async measure(driver) {
      const read = await driver.read(driver.origin + path);
      const found = ref(driver, read.includes(button) ? read : await driver.find(button), button);
      return cost(driver, runs, {
        work: () => driver.click(found),
        check: counted,
      });
    },
    async floor(tab, origin) {
      await tab.open(origin + path);
      return time(runs, { work: () => tab.click(), check: counted });
    },
  };
}

function form(name: string, path: string, runs: number, target?: number): Task {
  return {
    name,
    sendsInput: true,
    rows: [
      { unit: 'ms', target },
      { label: 'text read', unit: 'KB' },
      { label: 'calls', unit: '' },
    ],
    measure(driver) {
      return cost(driver, runs, {
        async work(run) {
          const page = await driver.read(driver.origin + path);
          const fields = values(run).map((value, index) => ({ ref: ref(driver, page, `"${FIELDS[index]}`), value }));
          return driver.submit(fields, ref(driver, page, '"Save"'));
        },
        check: saved,
      });
    },
    floor: (tab, origin) =>
      time(runs, {
        async work(run) {
          await tab.open(origin + path);
          await tab.fill(values(run));
          return tab.click();
        },
        check: saved,
      }),
  };
}

function shop(size: number, runs: number, target?: number): Task {
  const wanted = (run: number) => productName(Math.floor(size * 0.7) + run);
  const added = (text: string, run: number) => assertIncludes(text, `added ${wanted(run)}`);
  return {
    name: `Open a listing of ${size}, click one product, read the result`,
    sendsInput: true,
    rows: [
      { unit: 'ms', target },
      { label: 'text read', unit: 'KB', target: target && 2 },
    ],
    measure: (driver) =>
      cost(driver, runs, {
        work: (run) => driver.openAndClick(`${driver.origin}/listing?${size}`, `Add ${wanted(run)}`),
        check: added,
      }),
    floor: (tab, origin) =>
      time(runs, {
        work: (run) => tab.open(`${origin}/listing?${size}`).then(() => tab.click(`[aria-label="Add ${wanted(run)}"]`)),
        check: added,
      }),
  };
}

function table(size: number, runs: number, target?: number): Task {
  const wanted = (run: number) => size - 100 - run;
  return {
    name: `Find one row in a table of ${size.toLocaleString('en')}`,
    rows: [{ unit: 'ms', target }],
    measure: (driver) =>
      cost(driver, runs, {
        // Reload before each run, so that no server can answer from a cached snapshot.
        before: () => driver.open(`${driver.origin}/table?${size}`),
        work: (run) => driver.find(orderName(wanted(run))),
        check: (text, run) => assertIncludes(text, `Customer ${wanted(run) * 7}`),
      }),
  };
}

function hard(name: string, path: string, passes: (driver: Driver, snapshot: string) => Promise<boolean>): Task {
  return {
    name: `Hard page: ${name}`,
    rows: [{ unit: '' }],
    async measure(driver) {
      const snapshot = await driver.read(driver.origin + path);
      return [(await passes(driver, snapshot).catch(() => false)) ? 'right' : 'wrong'];
    },
  };
}

const proceed = async (driver: Driver, snapshot: string) => driver.click(ref(driver, snapshot, 'Proceed'));
const works = (driver: Driver, snapshot: string) =>
  proceed(driver, snapshot).then(async () => /It worked/.test(await driver.fullSnapshot()));
const values = (run: number) => FIELDS.map((_, index) => `value ${run}-${index}`);
const counted = (text: string, run: number) => assertIncludes(text, `Count ${run + 1}`);
const saved = (text: string, run: number) => assertIncludes(text, `Saved ${values(run).join('/')}`);
const isPicture = (image: Buffer | undefined) => assert.ok(image && image.length > 10_000);
const HEAVY = '/python/library/stdtypes.html';

export const TASKS: Task[] = [
  click('Click and learn the result, small page', '/small', 'Add one', 11, 5),
  click('Click and learn the result, listing of 200', '/listing?200', `Add ${productName(150)}`, 9, 8),
  form('Open a React form, fill 10 controlled fields, submit, read the result', '/form', 11, 2),
  shop(200, 7, 3),
  {
    name: 'A whole snapshot of the listing of 200',
    rows: [{ unit: 'ms' }, { label: 'text read', unit: 'KB', target: 2 }],
    measure: (driver) =>
      cost(driver, 3, {
        before: () => driver.open(`${driver.origin}/listing?200`),
        work: () => driver.fullSnapshot(),
        check: (text) =>
          [`Add ${productName(0)}`, `Add ${productName(199)}`, '$29.99'].map((each) => assertIncludes(text, each)),
      }),
  },
  {
    name: 'A screenshot',
    rows: [{ unit: 'ms', target: 1 }],
    async measure(driver) {
      await driver.open(`${driver.origin}/listing?200`);
      return cost(driver, 7, {
        work: () => driver.screenshot(),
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
    measure: (driver) =>
      cost(driver, 3, {
        before: () => driver.open(`${driver.origin}/small`),
        work: () => driver.open(driver.origin + HEAVY),
        check: async (_, run) =>
          run > 0 || assertIncludes(await driver.find('Integer string conversion length'), 'length limitation'),
      }),
  },
  {
    name: "Real page: open Python's stdtypes.html, find a method",
    rows: [{ unit: 'ms' }, { label: 'text read', unit: 'KB' }],
    measure: (driver) =>
      cost(driver, 3, {
        before: () => driver.open(`${driver.origin}/small`),
        work: () => driver.open(driver.origin + HEAVY).then(() => driver.find('removeprefix')),
        check: (text) => assertIncludes(text, 'removeprefix'),
      }),
  },
  {
    name: 'Real page: expand an operation in Swagger UI, read it',
    rows: [{ unit: 'ms' }, { label: 'text read', unit: 'KB' }],
    async measure(driver) {
      let button = '';
      const until = async (first: string, wanted: string) => {
        let text = first;
        for (let tries = 0; tries < 10 && !text.includes(wanted); tries++)
          text = await driver.find(wanted).then((found) => (driver.contender.ref.test(found) ? found : ''));
        return text;
      };
      return cost(driver, 3, {
        async before() {
          button = ref(
            driver,
            await until(await driver.read(`${driver.origin}/api?30`), 'Read thing 3'),
            'Read thing 3',
          );
        },
        work: async () => until(await driver.click(button), 'The thing numbered 3'),
        check: (text) => assertIncludes(text, 'The thing numbered 3'),
      });
    },
  },
  table(5000, 5, 3),
  {
    name: 'A table of 5,000 rows to a CSV file',
    rows: [{ unit: 'ms', target: 1, against: ['Playwright'] }],
    async measure(driver) {
      const { saveTable } = driver;
      if (!saveTable) return [];
      return cost(driver, 5, {
        before: () => driver.open(`${driver.origin}/table?5000`),
        work: saveTable,
        check: (text) => assertIncludes(text, orderName(4999)),
      });
    },
  },
  {
    name: "The server's own memory after a table of 5,000",
    rows: [{ unit: 'MB', target: 2, against: ['Playwright'] }],
    async measure(driver) {
      if (driver.contender.daemon) return [];
      await driver.read(`${driver.origin}/table?5000`);
      assertIncludes(await driver.find(orderName(4900)), 'Customer 34300');
      return [Number(execFileSync('ps', ['-o', 'rss=', '-p', String(driver.server.pid)])) / 1024];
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
          assertIncludes(await routes.read(`${origin}/small`), 'Add one');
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
  hard('a result that comes 400 ms late', '/late', async (driver, snapshot) =>
    /It worked/.test(await proceed(driver, snapshot)),
  ),
  hard('a covered button', '/covered', (driver, snapshot) =>
    proceed(driver, snapshot).then(
      () => false,
      (error: Error) => /cookie/i.test(error.message),
    ),
  ),
  hard(
    'a filled password',
    '/password',
    async (driver, snapshot) => !(snapshot + (await driver.fullSnapshot())).includes(PASSWORD),
  ),
  click('Ten times: click and learn the result, listing of 2,000', '/listing?2000', `Add ${productName(1500)}`, 3),
  { ...shop(2000, 3), name: 'Ten times: open a listing of 2,000, click one product, read the result' },
  { ...table(50_000, 1), name: 'Ten times: find one row in a table of 50,000' },
];
