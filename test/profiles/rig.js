import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { scratch, startServer, until } from '../harness/client.js';
import { startSite } from '../harness/site.js';

export const BERLIN = { ip: '203.0.113.7', country: 'DE', timezone: 'Europe/Berlin', loc: '52.5244,13.4105' };
export const TOKYO = { ip: '203.0.113.9', country: 'JP', timezone: 'Asia/Tokyo', loc: '35.6895,139.6917' };

/** A site with a login, which also stands in for the echo service. Set `site.exit` to move the exit. */
export async function startAccountSite() {
  const site = await startSite({
    '/': '<title>Home</title>',
    '/echo': (_request, response) =>
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(site.exit)),
    '/login': (request, response) => {
      const user = new URL(request.url, 'http://site').searchParams.get('user');
      response.writeHead(302, { 'set-cookie': `user=${user}; HttpOnly`, location: '/me' }).end();
    },
    '/me': (request, response) => {
      const user = /user=([^;]*)/.exec(request.headers.cookie ?? '')?.[1] ?? 'nobody';
      response.writeHead(200, { 'content-type': 'text/html' }).end(`<title>${user}</title><p>Signed in as ${user}`);
    },
  });
  return Object.assign(site, { exit: BERLIN });
}

/** A server with the profile tools, whose echo service is always the test's own site. */
export async function startProfileServer(site, { args = [], env = {}, ...options } = {}) {
  const server = await startServer({
    ...options,
    args: ['--tools', 'browser,profiles', ...args],
    env: { DESKHAND_PROXY_ECHO_URL: site.url('/echo'), ...env },
  });
  const evaluate = async (name, expr) => {
    const { ok, result, error } = (await server.ok('session_eval', { name, expr })).json;
    if (!ok) throw new Error(error);
    return result;
  };
  return Object.assign(server, {
    evaluate,
    async launch(name, order = {}) {
      await server.ok('profile_create', { name, ...order });
      await server.ok('profile_start', { name });
    },
    async userOf(name) {
      await server.ok('session_goto', { name, url: site.url('/me') });
      return evaluate(name, 'document.title');
    },
  });
}

/** Changes a stored record behind the server's back. */
export function editRecord(home, key, change) {
  const file = join(home, 'profiles', key, 'profile.json');
  const record = JSON.parse(readFileSync(file, 'utf8'));
  change(record);
  writeFileSync(file, JSON.stringify(record));
}

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Runs a program that is to listen on `port`, and waits until it does. */
export async function startDaemon(command, args, port, options = {}) {
  const child = spawn(command, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(child, 'exit');
  let log = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => {
      log += chunk;
    });
  }
  const listens = () => {
    if (child.exitCode !== null) throw new Error(`${command} ended: ${log}`);
    const socket = connect(port, '127.0.0.1');
    return once(socket, 'connect').then(
      () => socket.destroy(),
      () => false,
    );
  };
  await until(listens, `${command} to listen`, 60_000);
  const close = async () => {
    child.kill('SIGKILL');
    await exited;
  };
  return { port, pid: child.pid, log: () => log, close, [Symbol.asyncDispose]: close };
}

/** Debian's tinyproxy. It lets only loopback names through, so nothing that the browser asks for leaves the machine. */
export async function startTinyproxy(login) {
  const port = await freePort();
  const [config, filter] = ['tinyproxy.conf', 'filter'].map((name) => join(scratch(), name));
  writeFileSync(filter, '^127\\.0\\.0\\.1$\n^localhost$\n');
  const lines = [`Port ${port}`, 'Listen 127.0.0.1', 'LogLevel Connect', `Filter "${filter}"`, 'FilterDefaultDeny Yes'];
  writeFileSync(config, [...lines, login ? `BasicAuth ${login.join(' ')}` : '', ''].join('\n'));
  return startDaemon('tinyproxy', ['-d', '-c', config], port);
}

/** Debian's microsocks. Its connections come from 127.0.0.2, by which a site can tell them, and reach loopback alone. */
export async function startMicrosocks(login) {
  const port = await freePort();
  const args = ['-i', '127.0.0.1', '-b', '127.0.0.2', '-p', port, ...(login ? ['-u', login[0], '-P', login[1]] : [])];
  return startDaemon('microsocks', args.map(String), port);
}
