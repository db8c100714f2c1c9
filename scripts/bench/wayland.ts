// The same three calls in Mousepad, on X11 and on each Wayland desktop. The target is at most twice X11's time.
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { DESKTOPS, inSession } from '../../test/wayland/root.js';
import { markdownTable } from './measure.ts';
import type { Bench } from './run.ts';

const TIMINGS = resolve(import.meta.dirname, '../../test/wayland/timings.js');

export const bench: Bench = async ({ runs = 7, enters, wants }) => {
  const command = [TIMINGS, String(runs)];
  const timings = (file: string, args: string[]): Record<string, number | undefined> =>
    JSON.parse(execFileSync(file, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }));
  const x11 = timings(process.execPath, command);
  const desktops = Object.keys(DESKTOPS).filter(enters);
  const measured: (typeof x11)[] = [];
  for (const desktop of desktops) measured.push(timings(...(await inSession(desktop, [process.execPath, ...command]))));
  const rows = Object.entries(x11).map(([name, base = Number.NaN]) => [
    name,
    `${base.toFixed(0)} ms`,
    ...measured.map(({ [name]: ms }) =>
      ms === undefined
        ? 'none'
        : `${ms.toFixed(0)} ms, ${(ms / base).toFixed(2)}x${ms > 2 * base ? ', **missed**' : ''}`,
    ),
  ]);
  console.log(markdownTable([['Work', 'X11', ...desktops], ...rows.filter(([name = '']) => wants(name))]));
};
