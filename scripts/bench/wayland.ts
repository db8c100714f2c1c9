// The same three calls in Mousepad, on X11 and on each Wayland desktop. The target is at most twice X11's time.
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { DESKTOPS, inSession } from '../../test/wayland/root.js';
import { markdownTable } from './measure.ts';
import type { Bench } from './run.ts';

const TIMINGS = resolve(import.meta.dirname, '../../test/wayland/timings.js');

/** Milliseconds, by the name of the work. `floors` are the bare protocol's. */
type Timings = Record<'calls' | 'floors', Record<string, number | undefined>>;

export const bench: Bench = async ({ runs = 7, enters, wants }) => {
  const command = [TIMINGS, String(runs)];
  const timings = (file: string, args: string[]): Timings =>
    JSON.parse(execFileSync(file, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }));
  const x11 = timings(process.execPath, command);
  const desktops = Object.keys(DESKTOPS).filter(enters);
  const measured: Timings[] = [];
  for (const desktop of desktops) measured.push(timings(...(await inSession(desktop, [process.execPath, ...command]))));
  const rows = Object.entries(x11.calls).map(([name, base = Number.NaN]) => [
    name,
    `${base.toFixed(0)} ms`,
    ...measured.map(({ calls: { [name]: ms }, floors }) => {
      if (ms === undefined) return 'none';
      const verdict = ms > 2 * base ? ', **missed**' : '';
      return `${ms.toFixed(0)} ms, ${(ms / base).toFixed(2)}x${verdict} (floor ${floors[name]?.toFixed(0)} ms)`;
    }),
  ]);
  console.log(markdownTable([['Work', 'X11', ...desktops], ...rows.filter(([name = '']) => wants(name))]));
};
