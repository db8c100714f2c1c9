import { job as Django } from '../../../../test/apps/django/tasks.js';
import { job as Gitea } from '../../../../test/apps/gitea/tasks.js';
import { job as JupyterLab } from '../../../../test/apps/jupyterlab/tasks.js';
import { job as phpMyAdmin } from '../../../../test/apps/phpmyadmin/tasks.js';
import { job as WordPress } from '../../../../test/apps/wordpress/tasks.js';
import { type Contender, peerContenders } from '../../browser/contenders.ts';
import { Server } from '../../client.ts';
import { type Player, routeFor, type Scene, type Suite } from '../job.ts';
import { AgentBrowser } from './agent-browser.ts';
import { DevTools } from './devtools.ts';
import { floorOf } from './floor.ts';
import type { Peer } from './peer.ts';
import { Playwright } from './playwright.ts';
import { ROUTES } from './routes.ts';

type App = Scene & { url(path: string): string };
type Adapter = new (server: Server) => Peer;

const ADAPTERS: Record<string, Adapter> = { Playwright, 'agent-browser': AgentBrowser, DevTools };

/** Words of the tasks that a peer cannot do under the rule. docs/performance/jobs.md says why. */
const UNABLE: Record<string, string[]> = {
  Playwright: ['read it exactly'],
  'agent-browser': ['an attachment', 'a picture'],
};

/** So that a busy machine does not make Playwright give up on a step after its usual 5 s. */
const PATIENT = { PLAYWRIGHT_MCP_TIMEOUT_ACTION: '20000' };

async function start(contender: Contender, Adapter: Adapter, job: string, app: App): Promise<Player> {
  const server = await Server.start(contender.command, { ...contender.env, ...PATIENT });
  const peer = new Adapter(server);
  return {
    transcript: peer.transcript,
    graceMs: peer.graceMs,
    route(task) {
      if (UNABLE[contender.name]?.some((words) => task.name.includes(words))) return undefined;
      const route = routeFor(ROUTES[job], task);
      return route && (() => peer.play(() => route(peer, (path) => ({ op: 'open', url: app.url(path) }))));
    },
    async [Symbol.asyncDispose]() {
      await contender.routes(server).quit?.();
      await server.close();
    },
  };
}

export const webSuite: Suite = {
  name: 'web',
  jobs: { Gitea, Django, JupyterLab, phpMyAdmin, WordPress },
  targets: { calls: 1.5, bytes: 4, ms: 2 },
  floorOf,
  peers: () =>
    Object.fromEntries(
      peerContenders().flatMap((contender) => {
        const Adapter = ADAPTERS[contender.name];
        const startFor = Adapter && ((job: string) => (app: Scene) => start(contender, Adapter, job, app as App));
        return startFor ? [[contender.name, startFor]] : [];
      }),
    ),
};
