import { rmSync, symlinkSync } from 'node:fs';
import { startServer, until } from '../harness/client.js';
import { descendantsOf, isRunning } from '../harness/processes.js';
import { startSite } from '../harness/site.js';
import { processesWith } from './rig.js';

/** A site whose `/login?NAME` sets a session cookie and a lasting one, `/logout` removes them, and `/who` shows them. */
export function startLoginSite(routes = {}) {
  const setting = (cookiesOf) => (request, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html', 'set-cookie': cookiesOf(request.url.split('?')[1]) })
      .end('Done');
  return startSite({
    '/login': setting((user) => [`visit=${user}; HttpOnly`, `lasting=${user}; Max-Age=9999`]),
    '/logout': setting(() => ['visit=; Max-Age=0', 'lasting=; Max-Age=0']),
    '/who': (request, response) =>
      response.end(`Cookies: ${request.headers.cookie?.split('; ').sort().join(' ') ?? 'none'}`),
    ...routes,
  });
}

export const signedIn = (user) => new RegExp(`lasting=${user} visit=${user}`);

/** A server with the browser tools, and short ways to use them on `site`. */
export async function startClient(site, { args = [], ...options } = {}) {
  const server = await startServer({ ...options, args: ['--tools', 'browser', ...args] });
  return Object.assign(server, {
    visit: async (path) => (await server.ok('browser_navigate', { url: site.url(path) })).all,
    tabs: async () => (await server.ok('browser_list_tabs')).json,
  });
}

/** The host that a server started, to hold its browser for several clients. */
export function hostOf({ pid }) {
  return descendantsOf(pid).find(({ command }) => command.includes('browser-host'));
}

export const browserProcesses = ({ home }) => processesWith(`--user-data-dir=${home}`);

/** Signals processes that a test's own server started. Some may have gone with the ones before them. */
export function signal(processes, name) {
  for (const { pid } of processes) {
    try {
      process.kill(pid, name);
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
  }
}

export async function endProcesses(processes, name = 'SIGKILL') {
  signal(processes, name);
  await until(() => !processes.some(({ pid }) => isRunning(pid)));
}

export const withDescendants = (server) => [server, ...descendantsOf(server.pid)];

/** Points one of Chrome's lock links elsewhere. */
export function relink(path, target) {
  rmSync(path, { force: true });
  symlinkSync(target, path);
}
