// Times start-up: to the `initialize` and `tools/list` replies, and to the exit of a CLI command.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { executableName, HOST, RELEASE } from '../build/project.ts';
import { DESKHAND, Server } from './client.ts';
import { markdownTable, median, type Row, ratioTable, time } from './measure.ts';
import { installPeers } from './peers.ts';
import type { Bench, Options } from './run.ts';

const PEER = 'Playwright MCP';
const STEPS = ['initialize', 'tools/list'] as const;
type Times = Record<(typeof STEPS)[number], number>;
type Commands = Record<string, string[]>;

/** The arguments of each command, and what it must print. */
const CALLS: [string[], RegExp][] = [
  [['--version'], /^\d+\.\d+/],
  [['tools'], /browser_click/],
];

export const bench: Bench = async (options) => {
  const executable = join(RELEASE, executableName(HOST));
  const forms: Commands = { 'The package': DESKHAND };
  if (existsSync(executable)) forms['The executable'] = [executable];
  else console.error('To measure the executable too, first run: npm run build:sea');
  const uncached = ['env', 'NODE_DISABLE_COMPILE_CACHE=1', ...DESKHAND];
  if (options.wants('start to the reply')) await replies({ ...forms, 'The package, first start': uncached }, options);
  if (options.wants('commands')) await commands(forms, options);
};

async function replies(forms: Commands, { runs = 21, peers }: Options): Promise<void> {
  const all = { ...forms };
  if (peers) {
    const packages = installPeers('startup', { '@playwright/mcp': '0.0.88' });
    all[PEER] = [process.execPath, join(packages, '@playwright/mcp/cli.js')];
  }
  const times = new Map(Object.keys(all).map((name) => [name, [] as Times[]]));
  // Alternate the servers, so that changes in load affect all equally. The first round only warms caches.
  for (let round = 0; round <= runs; round++) {
    for (const [name, command] of Object.entries(all)) times.get(name)?.push(await start(command));
  }
  const figure = (name: string, step: keyof Times) => {
    const counted = times.get(name)?.slice(1);
    return counted && median(counted.map((each) => each[step]));
  };
  const rows = Object.keys(forms).flatMap((name) =>
    STEPS.map(
      (step): Row => ({
        name: `${name}: start to the ${step} reply`,
        unit: 'ms',
        figures: { Deskhand: figure(name, step), [PEER]: figure(PEER, step) },
        target: step === 'initialize' ? 2 : undefined,
      }),
    ),
  );
  console.log(`${ratioTable(rows)}\n`);
}

async function start(command: string[]): Promise<Times> {
  const began = performance.now();
  await using server = await Server.start(command);
  const initialize = performance.now() - began;
  const { tools } = await server.request<{ tools: { name: string }[] }>('tools/list');
  const listed = performance.now() - began;
  assert.ok(tools.some(({ name }) => name === 'browser_navigate'));
  return { initialize, 'tools/list': listed };
}

async function commands(forms: Commands, { runs = 9 }: Options): Promise<void> {
  const home = mkdtempSync(join(tmpdir(), 'dh-bench-'));
  const env = { PATH: process.env.PATH, HOME: home };
  const rows = [];
  for (const [args, printed] of CALLS) {
    const row = [`\`deskhand ${args.join(' ')}\``];
    for (const [program = '', ...before] of Object.values(forms)) {
      const ms = await time(runs, {
        work: async () => execFileSync(program, [...before, ...args], { env, encoding: 'utf8', stdio: 'pipe' }),
        check: (output) => assert.match(output, printed),
      });
      row.push(`${Math.round(ms)} ms`);
    }
    rows.push(row);
  }
  rmSync(home, { recursive: true });
  console.log(markdownTable([['Command, from start to exit', ...Object.keys(forms)], ...rows]));
}
