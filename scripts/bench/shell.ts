// Times one step from a shell, in a session that is running: a click, and learning what it changed.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { scratch } from '../../test/harness/client.js';
import { executableName, HOST, RELEASE } from '../build/project.ts';
import { peerContenders, refOf } from './browser/contenders.ts';
import { productName, servePages } from './browser/pages.ts';
import { DESKHAND } from './client.ts';
import { type Row, ratioTable, time } from './measure.ts';
import { QUIET } from './peers.ts';
import type { Bench } from './run.ts';

const PAGES = [
  { name: 'A click and its result, small page', path: '/small', button: 'Add one', target: 1 },
  { name: 'A click and its result, listing of 200', path: '/listing?200', button: `Add ${productName(2)}`, target: 3 },
];

type Run = (...words: string[]) => Promise<string>;

interface Shell {
  command: string[];
  env?: NodeJS.ProcessEnv;
  ref: RegExp;
  open(run: Run, url: string): Promise<string>;
  click(run: Run, ref: string): Promise<string>;
  stop: string[];
}

const deskhand = (command: string[]): Shell => ({
  command,
  ref: /(@\d+)/,
  open: (run, url) => run('browser', 'navigate', url, '--confirm', '--headless'),
  click: (run, ref) => run('browser', 'click', ref, '--confirm'),
  stop: ['session', 'stop'],
});

function agentBrowser(): Shell {
  const { command = [], env, ref = /$/ } = peerContenders().find(({ name }) => name === 'agent-browser') ?? {};
  return {
    command: command.slice(0, 1),
    env,
    ref,
    open: (run, url) => run('open', url).then(() => run('snapshot', '--delta')),
    click: (run, ref) => run('click', `@${ref}`).then(() => run('snapshot', '--delta')),
    stop: ['close'],
  };
}

export const bench: Bench = async ({ runs = 21, peers }) => {
  using site = await servePages();
  const executable = join(RELEASE, executableName(HOST));
  const shells: Record<string, Shell> = {
    Deskhand: deskhand(DESKHAND),
    ...(existsSync(executable) && { 'The executable': deskhand([executable]) }),
    ...(peers && { 'agent-browser': agentBrowser() }),
  };
  const rows: Row[] = PAGES.map(({ name, target }) => ({
    name,
    target,
    unit: 'ms',
    figures: {},
    against: ['agent-browser'],
  }));
  for (const [name, shell] of Object.entries(shells)) {
    const [program = '', ...first] = shell.command;
    const env = { PATH: process.env.PATH, HOME: scratch(), ...QUIET, ...shell.env };
    const run: Run = async (...words) => (await promisify(execFile)(program, [...first, ...words], { env })).stdout;
    for (const [at, { path, button }] of PAGES.entries()) {
      const ref = refOf(await shell.open(run, site.origin + path), shell.ref, button);
      const check = (answer: string, count: number) => assert.match(answer, new RegExp(`Count ${count + 1}\\b`));
      Object.assign(rows[at]?.figures ?? {}, {
        [name]: await time(runs, { work: () => shell.click(run, ref), check }, 3),
      });
    }
    await run(...shell.stop);
  }
  const bare = await time(runs, { work: () => promisify(execFile)(process.execPath, ['-e', '']), check() {} });
  for (const { figures } of rows) figures['Node doing nothing'] = bare;
  console.log(ratioTable(rows));
};
