import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  closeSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { scratch, until } from '../../harness/client.js';
import { descendantsOf } from '../../harness/processes.js';
import { cachePath } from './install.js';

const START_TIMEOUT_MS = 120_000;

// A signal's default action skips the `exit` listeners, which would leave the servers running.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

/** Nothing else is inherited, so the user's own settings and proxies do not reach an application. */
const environment = (env) => ({ PATH: process.env.PATH, LANG: 'C.UTF-8', TZ: 'UTC', ...env });

/** Runs a program to its end, and gives what it printed. */
export async function run(command, args, { env, ...options } = {}) {
  return (await promisify(execFile)(command, args, { env: environment(env), maxBuffer: 2 ** 28, ...options })).stdout;
}

/** Writes `{ path: contents }` below a folder. */
export function writeFiles(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A `ready` probe: whether the address answers with success. */
export const responds = (url) => () =>
  fetch(url).then(
    async (response) => (await response.arrayBuffer()) && response.ok,
    () => false,
  );

/** Starts a server and waits for `ready`. Disposing of it ends the server and every process that it started. */
export async function startService(command, args, { env, cwd, ready }) {
  const logFile = join(scratch(), 'log');
  const output = openSync(logFile, 'a');
  const child = spawn(command, args, { env: environment(env), cwd, stdio: ['ignore', output, output] });
  closeSync(output);
  await once(child, 'spawn').catch(() => assert.fail(`${command} is missing. \`npm run test:apps\` installs it.`));
  const exited = once(child, 'exit');
  const running = () => child.exitCode === null && child.signalCode === null;
  const log = () => readFileSync(logFile, 'utf8');

  function kill() {
    process.off('exit', kill);
    if (!running()) return;
    // Paused, it cannot start another process while its descendants are listed.
    child.kill('SIGSTOP');
    for (const { pid } of [child, ...descendantsOf(child.pid)]) {
      try {
        process.kill(pid, 'SIGKILL');
      } catch {
        // It has ended already.
      }
    }
  }
  // Before the listener that removes the temporary folders.
  process.prependListener('exit', kill);

  try {
    await until(() => (running() ? ready() : assert.fail('it ended')), 'it to answer', START_TIMEOUT_MS);
  } catch (error) {
    kill();
    throw new Error(`${command} did not start: ${error.message}\n${log().slice(-3000)}`);
  }
  return {
    pid: child.pid,
    log,
    exited,
    async [Symbol.asyncDispose]() {
      kill();
      await exited;
    },
  };
}

/**
 * A temporary copy of the folder that `build(folder)` fills. The result is cached until `build` or `inputs` change, so
 * it must not depend on the folder's path.
 */
export async function copyOfTemplate(name, inputs, build) {
  const template = cachePath(`template-${name}`, [String(build), ...inputs]);
  if (!existsSync(template)) {
    const partial = mkdtempSync(`${template}.partial-`);
    try {
      await build(partial);
      // Another run may have finished the same template meanwhile.
      if (!existsSync(template)) renameSync(partial, template);
    } finally {
      rmSync(partial, { recursive: true, force: true });
    }
  }
  const copy = scratch();
  cpSync(template, copy, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
  return copy;
}

/** The one account of every application. */
export const USER = { name: 'tester', password: 'walnut-Harbour-58', email: 'tester@example.com' };

/** What every application's module gives: its `url(path)`, its `user`, `log()` and `close()`, with its own readers. */
export function webApp(port, [server, ...others], readers) {
  const close = async () => {
    await Promise.all([server, ...others].map((service) => service[Symbol.asyncDispose]()));
  };
  return {
    url: (path = '/') => `http://127.0.0.1:${port}${path}`,
    user: USER,
    log: server.log,
    ...readers,
    close,
    [Symbol.asyncDispose]: close,
  };
}
