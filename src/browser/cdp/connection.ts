import type { Protocol } from 'devtools-protocol';
import { DeskhandError } from '../../core/error.ts';
import { CdpSession } from './session.ts';
import type { CdpTransport } from './transport.ts';

export interface TargetListener {
  attached(session: CdpSession, event: Protocol.Target.AttachedToTargetEvent, parent: CdpSession): void;
  /** Called before the session ends, so that the listener can end it with a better reason. */
  detached(session: CdpSession): void;
  closed(): void;
}

/** Routes one transport's events to its flat sessions, and ends each session with its target. */
export class Connection {
  readonly root: CdpSession;
  readonly #transport: CdpTransport;
  readonly #listener: TargetListener;
  readonly #sessions = new Map<string | undefined, { session: CdpSession; parent?: CdpSession }>();

  constructor(transport: CdpTransport, listener: TargetListener) {
    this.#transport = transport;
    this.#listener = listener;
    this.root = this.#add(undefined);
    transport.listen({
      event: ({ method, params, sessionId }) => this.#sessions.get(sessionId)?.session.deliver(method, params),
      closed: () => listener.closed(),
    });
  }

  close(reason: Error): void {
    for (const { session } of this.#sessions.values()) session.end(reason);
    this.#sessions.clear();
    this.#transport.close();
  }

  #add(id: string | undefined, parent?: CdpSession): CdpSession {
    const session = new CdpSession(this.#transport, id);
    this.#sessions.set(id, { session, parent });
    session.on('Target.attachedToTarget', (event) =>
      this.#listener.attached(this.#add(event.sessionId, session), event, session),
    );
    session.on('Target.detachedFromTarget', ({ sessionId }) => this.#remove(sessionId));
    return session;
  }

  #remove(id: string | undefined): void {
    const session = this.#sessions.get(id)?.session;
    if (!session) return;
    this.#sessions.delete(id);
    this.#listener.detached(session);
    session.end(new DeskhandError('not_found', 'The frame has gone.', 'Take a new snapshot.'));
    // The browser announces no detachment for a target's children.
    for (const [childId, { parent }] of this.#sessions) if (parent === session) this.#remove(childId);
  }
}
