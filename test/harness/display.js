import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { scratch, until } from './client.js';

async function firstLine(child, stream) {
  const ended = once(child, 'exit').then(([code]) =>
    Promise.reject(new Error(`${child.spawnfile} ended with ${code}`)),
  );
  const [chunk] = await Promise.race([once(stream, 'data'), ended]);
  return String(chunk).trim();
}

/** A desktop of its own: Xvfb, a session bus and a window manager. Give `env` to the server. */
export async function startDisplay({ size = '1920x1080', manager = 'openbox', xvfbArgs = [] } = {}) {
  const children = [];
  const home = scratch();
  const env = { HOME: home, XDG_RUNTIME_DIR: home, LANG: 'C.UTF-8' };

  /** Starts a program on this desktop, in a process group that ends with it. */
  function start(command, args = [], { env: more, stdio = 'ignore' } = {}) {
    const child = spawn(command, args, { env: { PATH: process.env.PATH, ...env, ...more }, stdio, detached: true });
    children.push(child);
    return child;
  }

  /** Runs a program on this desktop to its end, and gives what it printed. */
  async function run(command, ...args) {
    return (await promisify(execFile)(command, args, { env: { PATH: process.env.PATH, ...env } })).stdout;
  }

  function stop() {
    process.off('exit', stop);
    for (const child of children.splice(0).reverse()) {
      try {
        // Xvfb removes its lock and socket only when asked politely.
        process.kill(-child.pid, child === xvfb ? 'SIGTERM' : 'SIGKILL');
      } catch {
        // It has ended already.
      }
    }
  }

  const screen = ['-screen', '0', `${size}x24`, '-nolisten', 'tcp', '-noreset', '-displayfd', '3', ...xvfbArgs];
  const xvfb = start('Xvfb', screen, { stdio: ['ignore', 'ignore', 'ignore', 'pipe'] });
  process.on('exit', stop);
  env.DISPLAY = `:${await firstLine(xvfb, xvfb.stdio[3])}`;
  const bus = start('dbus-daemon', ['--session', '--nofork', '--print-address'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  env.DBUS_SESSION_BUS_ADDRESS = await firstLine(bus, bus.stdout);
  if (manager) {
    // Openbox announces itself early, and overlooks a window that opens before it has run its start-up command.
    const started = join(home, 'started');
    start(manager, { xfwm4: ['--compositor=off'], openbox: ['--startup', `touch ${started}`] }[manager]);
    if (manager === 'openbox') await until(() => existsSync(started), manager);
    await until(async () => /window id/.test(await run('xprop', '-root', '_NET_SUPPORTING_WM_CHECK')), manager);
  }

  return {
    env,
    xvfb,
    start,
    run,
    /** Starts a program and waits for a window whose title matches the regular expression `title`. */
    async open(command, args, title, options) {
      const child = start(command, args, options);
      const search = () => run('xdotool', 'search', '--onlyvisible', '--name', title).catch(() => '');
      const found = await until(search, `a window of ${command}`, 60_000);
      return { child, hwnd: Number(found.trim().split('\n').at(-1)) };
    },
    close: async () => stop(),
    [Symbol.asyncDispose]: async () => stop(),
  };
}
