import { jobIn } from '../../../../test/apps/desktop/by-sight/tasks.js';
import { job as Calc } from '../../../../test/apps/desktop/calc/tasks.js';
import { job as figures } from '../../../../test/apps/desktop/figures/tasks.js';
import { job as GIMP } from '../../../../test/apps/desktop/gimp/tasks.js';
import { job as sqlitebrowser } from '../../../../test/apps/desktop/sqlitebrowser/tasks.js';
import { job as Terminal } from '../../../../test/apps/desktop/terminal/tasks.js';
import { job as Thunar } from '../../../../test/apps/desktop/thunar/tasks.js';
import { job as Writer } from '../../../../test/apps/desktop/writer/tasks.js';
import { startCuaDriver } from '../../desktop/contenders.ts';
import { type Player, routeFor, type Scene, type Suite } from '../job.ts';
import { CuaDriver, ROUTES, type Session } from './cua-driver.ts';

async function start(job: string, session: Session): Promise<Player> {
  const cua = new CuaDriver(await startCuaDriver(session.env));
  return {
    transcript: cua.transcript,
    graceMs: cua.graceMs,
    route(task) {
      const route = routeFor(ROUTES[job], task);
      return route && (() => route(cua, session));
    },
    [Symbol.asyncDispose]: () => cua.server.close(),
  };
}

export const desktopSuite: Suite = {
  name: 'desktop',
  jobs: {
    Terminal,
    Thunar,
    sqlitebrowser,
    Writer,
    GIMP,
    'Evince to Calc': figures,
    Calc,
    'By sight, English': jobIn('en'),
    'By sight, German': jobIn('de'),
  },
  targets: { calls: 2, bytes: 4, ms: 3 },
  peers: () => ({ 'cua-driver': (job) => ROUTES[job] && ((scene: Scene) => start(job, scene as Session)) }),
};
