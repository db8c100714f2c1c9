// How time and memory grow with the number of profiles: running side by side, and stored.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { DESKHAND, Server } from './client.ts';
import { markdownTable, time } from './measure.ts';
import type { Bench } from './run.ts';

const COMMAND = [...DESKHAND, '--tools', 'browser,profiles', '--confirm', 'off', '--headless'];
const PAGE = (user: string) => `<!doctype html><title>${user}</title><p>Signed in as ${user}</p>
  <button onclick="this.nextSibling.textContent = 'Count ' + ++this.value" value="0">Add</button><p></p>`;

const ms = (figure: number) => `${figure.toLocaleString('en', { maximumFractionDigits: figure < 100 ? 1 : 0 })} ms`;
const namesUpTo = (count: number) => Array.from({ length: count }, (_, index) => `user${index}`);

export const bench: Bench = async ({ wants, runs }) => {
  if (wants('side by side')) {
    const site = createServer(({ url = '', headers }, response) => {
      const login = new URL(url, 'http://site').searchParams.get('login');
      if (login) response.writeHead(302, { 'set-cookie': `user=${login}`, location: '/' }).end();
      else
        response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE(headers.cookie?.slice('user='.length) ?? ''));
    });
    await once(site.listen(0, '127.0.0.1'), 'listening');
    const origin = `http://127.0.0.1:${(site.address() as AddressInfo).port}`;
    const rows = [];
    for (const count of [1, 2, 5, 10]) rows.push(await sideBySide(count, origin, runs ?? 9));
    site.close().closeAllConnections();
    const heading = ['Profiles', 'Start all', 'Log in to all', 'A click in each', 'Stop all', 'Browsers', 'Server'];
    console.log(`${markdownTable([heading, ...rows])}\n`);
  }
  if (wants('stored')) {
    const rows = [];
    for (const count of [100, 1000, 10_000]) rows.push(await stored(count, runs ?? 5));
    console.log(markdownTable([['Stored', 'List them', 'Create one more', 'Delete and restore one'], ...rows]));
  }
};

async function sideBySide(count: number, origin: string, runs: number): Promise<string[]> {
  await using server = await Server.start(COMMAND);
  const names = namesUpTo(count);
  const each = (tool: string, args = (_name: string) => ({})) =>
    Promise.all(names.map((name) => server.call(tool, { name, ...args(name) })));
  const timed = (work: () => ReturnType<typeof each>, shows: (name: string, run: number) => string, times = 1) =>
    time(
      times,
      {
        work,
        check: (replies, run) => {
          for (const [at, { text }] of replies.entries()) assert.ok(text.includes(shows(names[at] ?? '', run)), text);
        },
      },
      0,
    );

  await each('profile_create');
  const start = await timed(
    () => each('profile_start'),
    (name) => name,
  );
  const login = await timed(
    () => each('session_goto', (name) => ({ url: `${origin}/?login=${name}` })),
    (name) => `Signed in as ${name}`,
  );
  const click = await timed(
    () => each('session_click_selector', () => ({ selector: 'button' })),
    (_, run) => `Count ${run + 1}`,
    runs,
  );
  const [own = 0, ...browsers] = processTree(server.pid ?? 0).map(megabytesOf);
  const stop = await timed(
    () => each('profile_stop'),
    () => '"closed":true',
  );
  const memory = [browsers.reduce((sum, each) => sum + each, 0), own].map(
    (figure) => `${Math.round(figure).toLocaleString('en')} MB`,
  );
  return [String(count), ...[start, login, click, stop].map(ms), ...memory];
}

async function stored(count: number, runs: number): Promise<string[]> {
  await using server = await Server.start(COMMAND);
  await server.call('profile_create', { name: 'user0' });
  // Copy one real record: creating thousands through the tool would take minutes of disk flushes.
  const store = join(server.folder, 'deskhand', 'profiles');
  const record = readFileSync(join(store, 'user0', 'profile.json'), 'utf8');
  for (const name of namesUpTo(count).slice(1)) {
    mkdirSync(join(store, name));
    writeFileSync(join(store, name, 'profile.json'), record.replace('user0', name));
  }
  const list = await time(runs, {
    work: () => server.call('profiles_list', { offset: count - 1 }),
    check: ({ first }) => assert.equal(JSON.parse(first).length, 1),
  });
  const create = await time(runs, {
    work: (run) => server.call('profile_create', { name: `more${run}` }),
    check: ({ first }, run) => assert.equal(JSON.parse(first).name, `more${run}`),
  });
  const roundTrip = await time(runs, {
    work: () =>
      server.call('profile_delete', { name: 'user0' }).then(() => server.call('profile_restore', { name: 'user0' })),
    check: ({ first }) => assert.ok(JSON.parse(first).restored),
  });
  return [count.toLocaleString('en'), ...[list, create, roundTrip].map(ms)];
}

/** A process and all that it started. */
function processTree(root: number): number[] {
  const pairs = execFileSync('ps', ['-e', '-o', 'pid=,ppid='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number));
  const tree = [root];
  for (const member of tree) tree.push(...pairs.flatMap(([pid = 0, parent]) => (parent === member ? [pid] : [])));
  return tree;
}

/** A process's proportional set size, which divides each shared page among the processes that map it. */
function megabytesOf(pid: number): number {
  try {
    return Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}
