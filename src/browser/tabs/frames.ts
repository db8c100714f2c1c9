import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../cdp/session.ts';

export interface Frame {
  readonly id: string;
  parentId: string | undefined;
  url: string;
  /** Changes with the document. */
  loaderId: string;
}

/** A tab's frames, across the processes that they run in. */
export class Frames {
  readonly main: Frame;
  readonly #frames = new Map<string, Frame>();
  /** By the id of the frame at the root of each. */
  readonly #sessions = new Map<string, CdpSession>();
  readonly mainSession: CdpSession;

  constructor(id: string, url: string, session: CdpSession) {
    this.main = this.#ensure(id, undefined);
    this.main.url = url;
    this.mainSession = session;
    this.#sessions.set(id, session);
  }

  get(id: string): Frame | undefined {
    return this.#frames.get(id);
  }

  all(): Frame[] {
    return [...this.#frames.values()];
  }

  /** The tab's own session, then one for each out-of-process frame. */
  sessions(): CdpSession[] {
    return [...this.#sessions.values()];
  }

  /** A frame and its ancestors, innermost first. */
  withAncestors(id: string | undefined): Frame[] {
    const frame = id === undefined ? undefined : this.#frames.get(id);
    return frame ? [frame, ...this.withAncestors(frame.parentId)] : [];
  }

  sessionOf(id: string): CdpSession {
    const root = this.withAncestors(id).find((frame) => this.#sessions.has(frame.id));
    return (root && this.#sessions.get(root.id)) ?? this.mainSession;
  }

  /** Follows the frames of the session whose root is the frame `id`. `navigated` is called for each new document. */
  async follow(session: CdpSession, id: string, parentId: string | undefined, navigated: (frame: Frame) => void) {
    this.#sessions.set(id, session);
    this.#ensure(id, parentId);
    session.on('Page.frameAttached', ({ frameId, parentFrameId }) => this.#ensure(frameId, parentFrameId));
    session.on('Page.frameDetached', ({ frameId, reason }) => {
      // A frame that is swapped lives on in another process.
      if (reason !== 'swap') this.#remove(frameId);
    });
    session.on('Page.navigatedWithinDocument', ({ frameId, url }) => {
      const frame = this.#frames.get(frameId);
      if (frame) frame.url = url;
    });
    session.on('Page.frameNavigated', ({ frame, type }) => {
      this.#removeChildren(frame.id);
      navigated(this.#update(frame));
      if (type === 'BackForwardCacheRestore') this.#read(session).catch(() => {});
    });
    await this.#read(session);
  }

  /** Whether the session was one of this tab's frames. */
  release(session: CdpSession): boolean {
    const [id] = [...this.#sessions].find(([, each]) => each === session) ?? [];
    return id !== undefined && this.#sessions.delete(id);
  }

  async #read(session: CdpSession): Promise<void> {
    const add = ({ frame, childFrames = [] }: Protocol.Page.FrameTree): void => {
      // An event that came after this reply may have been handled before it.
      if (!this.#frames.get(frame.id)?.loaderId) this.#update(frame);
      childFrames.forEach(add);
    };
    add((await session.send('Page.getFrameTree')).frameTree);
  }

  #ensure(id: string, parentId: string | undefined): Frame {
    const frame = this.#frames.get(id) ?? { id, parentId, url: 'about:blank', loaderId: '' };
    frame.parentId ??= parentId;
    this.#frames.set(id, frame);
    return frame;
  }

  #update({ id, parentId, url, urlFragment = '', unreachableUrl, loaderId }: Protocol.Page.Frame): Frame {
    // A pop-up's first, empty document gives its address as ":" or as nothing.
    const address = unreachableUrl ?? (url.length > 1 ? url + urlFragment : 'about:blank');
    return Object.assign(this.#ensure(id, parentId), { url: address, loaderId });
  }

  #remove(id: string): void {
    this.#removeChildren(id);
    this.#frames.delete(id);
  }

  #removeChildren(id: string): void {
    for (const frame of this.#frames.values()) if (frame.parentId === id) this.#remove(frame.id);
  }
}
