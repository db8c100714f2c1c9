import type { Socket } from 'node:net';
import { parse } from 'node:path';
import type { Stream } from 'node:stream';
import { DeskhandError } from '../../../core/error.ts';
import { inheritLock, type Lock } from '../../../core/lock.ts';
import { forkWorker } from '../../../core/shipped/runtime.ts';
import { StreamChannel } from '../../cdp/channel.ts';
import { browserEnvironment } from '../launch/process.ts';
import type { HostSetup } from './host-setup.ts';
import { SHARES } from './join.ts';
import { PROTOCOL } from './protocol.ts';

/** The host did not start, and this process holds the lock again. */
export class HostFailed extends DeskhandError {
  readonly lock: Lock;

  constructor(reason: string, lock: Lock) {
    super('unavailable', `The process that shares the browser did not start: ${reason}.`, 'Restart the MCP client.');
    this.lock = lock;
  }
}

/**
 * Starts the process that holds a browser for its clients, and gives it the lock and the browser's `pipes`. Node stops
 * reading those before this returns. Resolves with this process's channel to the host.
 */
export async function startHost(setup: Omit<HostSetup, 'protocol'>, lock: Lock, pipes: Stream[] = []) {
  const host = forkWorker('browser-host', {
    stdio: ['ignore', 'ignore', 'ignore', 'ipc', 'overlapped', ...pipes],
    env: browserEnvironment(),
    // It outlives this process, and must not keep a project's folder in use.
    cwd: parse(process.execPath).root,
    detached: true,
  });
  const answer = new Promise<string | true>((resolve) => {
    host.once('message', resolve).on('error', ({ message }) => resolve(message));
    host.once('exit', (code, signal) => resolve(signal ?? `exit code ${code}`));
  });
  if (host.pid !== undefined) {
    lock.passTo(host.pid);
    host.send({ ...setup, protocol: PROTOCOL } satisfies HostSetup);
  }
  const ready = await answer;
  if (ready !== true) {
    host.kill('SIGKILL');
    lock[Symbol.dispose]();
    throw new HostFailed(ready, inheritLock(setup.lockPath, SHARES));
  }
  host.unref();
  const socket = host.stdio[4] as Socket;
  return new StreamChannel(socket, socket);
}
