// The two sides of joining. Whoever holds a browser's lock listens at an address that lies beside that lock.
import { setTimeout as sleep } from 'node:timers/promises';
import { DeskhandError } from '../../../core/error.ts';
import { connectLocally, listenLocally } from '../../../core/local-socket.ts';
import { type Lock, Locked, type LockHolder, takeLock } from '../../../core/lock.ts';
import { type Channel, StreamChannel } from '../../cdp/channel.ts';
import { CdpError } from '../../cdp/transport.ts';
import { HubLink } from './link.ts';
import { type BrowserSettings, type JoinRequest, refusalOf } from './protocol.ts';

/** The holder may be starting its browser, closing it, or handing it over. */
const JOIN_MS = 30_000;
const RETRY_MS = 20;

export const SHARES = { shares: true };

/** A client whose settings fit, and which waits for an answer. If its channel just closes, it tries again. */
export interface Applicant {
  channel: Channel;
  accept(): void;
  refuse(reason: string): void;
}

const addressFileOf = (lockPath: string) => `${lockPath}.address`;

/**
 * Joins the browser of whoever holds the lock, or takes the lock if nobody does. Throws `Locked` if the holder does not
 * share, or not with these settings.
 */
export async function joinOrLock(
  lockPath: string,
  settings: BrowserSettings,
  joining?: (link: HubLink) => void,
): Promise<{ lock: Lock } | { link: HubLink; running: BrowserSettings }> {
  const end = performance.now() + JOIN_MS;
  for (;;) {
    let holder: LockHolder;
    try {
      return { lock: takeLock(lockPath, SHARES, 'The profile') };
    } catch (error) {
      if (!(error instanceof Locked && error.holder.shares)) throw error;
      ({ holder } = error);
    }
    if (performance.now() > end) {
      const cause = `The browser is in use by another Deskhand, process ${holder.pid}, which does not answer.`;
      throw new DeskhandError('timeout', cause, 'Try again. If that process is suspended, resume it or end it.');
    }
    const socket = await connectLocally(addressFileOf(lockPath));
    if (socket) {
      const link = new HubLink(new StreamChannel(socket, socket));
      joining?.(link);
      const running = await link.join(settings).catch((error: unknown) => {
        throw error instanceof CdpError ? new Locked({ ...holder, reason: error.reason }, 'The profile') : error;
      });
      if (running) return { link, running };
    }
    await sleep(RETRY_MS);
  }
}

export function listenForClients(
  lockPath: string,
  running: BrowserSettings,
  applied: (applicant: Applicant) => void,
): Promise<Disposable> {
  return listenLocally(addressFileOf(lockPath), (socket) =>
    readApplication(new StreamChannel(socket, socket), running, applied),
  );
}

/** Reads a channel's first message, and refuses a client that cannot use a browser with the `running` settings. */
export function readApplication(channel: Channel, running: BrowserSettings, applied: (applicant: Applicant) => void) {
  channel.listen({
    message(text) {
      const { id, params } = JSON.parse(text) as { id: number; params: JoinRequest };
      const refuse = (message: string) => {
        channel.send(JSON.stringify({ id, error: { message } }));
        channel.close();
      };
      channel.listen({ message() {}, closed() {} });
      const refusal = refusalOf(params, running);
      if (refusal) refuse(refusal);
      else applied({ channel, refuse, accept: () => channel.send(JSON.stringify({ id, result: running })) });
    },
    closed() {},
  });
}
