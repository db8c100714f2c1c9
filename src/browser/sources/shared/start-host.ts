import type { Socket } from 'node:net';
import type { Stream } from 'node:stream';
import { DeskhandError } from '../../../core/error.ts';
import { inheritLock, type Lock } from '../../../core/lock.ts';
import { StreamChannel } from '../../cdp/channel.ts';
import type { HostSetup } from './host-setup.ts';
import { SHARES } from './join.ts';
import { forkLastingWorker } from './lasting-worker.ts';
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
  const { worker: host, failure } = forkLastingWorker('browser-host', ['overlapped', ...pipes]);
  if (host.pid !== undefined) {
    lock.passTo(host.pid);
    host.send({ ...setup, protocol: PROTOCOL } satisfies HostSetup);
  }
  const reason = await failure;
  if (reason !== undefined) {
    lock[Symbol.dispose]();
    throw new HostFailed(reason, inheritLock(setup.lockPath, SHARES));
  }
  const socket = host.stdio[4] as Socket;
  return new StreamChannel(socket, socket);
}
