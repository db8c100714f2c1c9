import { deskhand, peerContenders } from './browser/contenders.ts';
import { BareTab } from './browser/floor.ts';
import { servePages } from './browser/pages.ts';
import { TASKS, type Task } from './browser/tasks.ts';
import { Server } from './client.ts';
import { type Row, ratioTable } from './measure.ts';
import type { Bench } from './run.ts';

/** Ratios compare with the peers' default settings. Playwright without its settle wait is shown, but not compared. */
const ON_DEFAULTS = ['Playwright', 'DevTools', 'agent-browser'];

function rowsOf({ name, rows }: Task): Row[] {
  return rows.map(({ label, ...row }) => ({
    against: ON_DEFAULTS,
    ...row,
    name: label ? `… ${label}` : name,
    figures: {},
  }));
}

export const bench: Bench = async ({ wants, runs, peers, enters }) => {
  using site = await servePages();
  const tasks = new Map(TASKS.filter(({ name }) => wants(name)).map((task) => [task, rowsOf(task)]));
  // One contender at a time, so that their browsers do not compete for the CPU.
  for (const contender of [deskhand, ...(peers ? peerContenders() : [])].filter(({ name }) => enters(name))) {
    await using server = await Server.start(contender.command, contender.env);
    const driver = { ...contender.routes(server), contender, server, origin: site.origin, runs };
    for (const [task, rows] of tasks) {
      if (contender.inputTasksOnly && !task.sendsInput) continue;
      const began = performance.now();
      const figures = await task.measure(driver).catch((error: Error) => {
        console.error(`${contender.name}, ${task.name}: ${error.message.slice(0, 600)}`);
        return ['failed'];
      });
      for (const [index, row] of rows.entries()) row.figures[contender.name] = figures[index];
      console.error(
        `${contender.name}, ${task.name}: ${figures[0]} (${Math.round((performance.now() - began) / 1000)} s)`,
      );
    }
    await driver.quit?.().catch(() => {});
  }
  if (enters('Floor')) {
    await using tab = await BareTab.launch();
    for (const [{ floor }, [row]] of tasks) if (floor && row) row.figures.Floor = await floor(tab, site.origin);
  }
  console.log(ratioTable([...tasks.values()].flat()));
};
