import { Variant } from 'dbus-native';
import { Deadline } from '../../../../core/deadline.ts';
import type { PortalSession } from '../portal/session.ts';
import type { Selection } from './clipboard.ts';

const OFFER_TIMEOUT_MS = 10_000;
/** GNOME copies a text as soon as it is offered. That must not be taken for a program's paste. */
const COPIED_BY_GNOME = 'text/plain;charset=utf-8';

/** The clipboard on GNOME, through the session's Clipboard portal. */
export class PortalSelection implements Selection {
  readonly #session: PortalSession;
  #current = { types: [] as string[], ours: false };
  #write: ((type: string, fd: number) => Promise<void>) | undefined;

  constructor(session: PortalSession) {
    this.#session = session;
    session.on('SelectionOwnerChanged', (owner: { mime_types?: string[] | [string[]]; session_is_owner?: boolean }) => {
      this.#current = { types: owner.mime_types?.flat() ?? [], ours: owner.session_is_owner ?? false };
      if (this.#current.ours) session.emit('owned');
    });
    // It fails only if the program that asked has gone, or the session has.
    session.on('SelectionTransfer', (type, serial) => this.#transfer(type, serial).catch(() => {}));
  }

  async current() {
    return this.#current;
  }

  open(type: string): Promise<number | undefined> {
    return this.#session.call<number>('Clipboard', 'SelectionRead', 's', type);
  }

  async offer(types: string[], write: (type: string, fd: number) => Promise<void>): Promise<void> {
    const session = this.#session;
    using deadline = new Deadline(OFFER_TIMEOUT_MS);
    const events = ['owned', ...(types.includes(COPIED_BY_GNOME) ? ['transferred'] : [])];
    const taken = Promise.all(events.map((event) => new Promise((resolve) => session.once(event, resolve))));
    this.#write = write;
    await session.call('Clipboard', 'SetSelection', 'a{sv}', { mime_types: new Variant('as', types) });
    await deadline.race(taken);
  }

  async #transfer(type: string, serial: number): Promise<void> {
    const write = this.#write;
    await write?.(type, await this.#session.call<number>('Clipboard', 'SelectionWrite', 'u', serial));
    await this.#session.call('Clipboard', 'SelectionWriteDone', 'ub', serial, true);
    this.#session.emit('transferred');
  }
}
