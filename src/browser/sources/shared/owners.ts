import type { Protocol } from 'devtools-protocol';
import { LINK_MS, mayBeLinkTab } from '../../tabs/link-timing.ts';

/** A client is known by the id of its own session with the browser target. */
export type ClientId = string;

export interface SessionRecord {
  client: ClientId;
  parent: string;
  targetId: string;
  isPage: boolean;
}

/** Plain data, so that it can be sent to another process. */
export interface OwnersState {
  sessions: Map<string, SessionRecord>;
  tabs: Map<string, ClientId>;
  frames: Map<string, ClientId>;
  downloads: Map<string, ClientId>;
  /** The links that have asked for a new tab, latest last. */
  links: { client: ClientId; at: number }[];
}

/** The browser does not report every frame's end. */
const MAX_FRAMES = 10_000;

/** Which client each session, tab, frame and download of a shared browser belongs to. */
export class Owners {
  readonly state: OwnersState;

  constructor(state?: OwnersState) {
    this.state = state ?? { sessions: new Map(), tabs: new Map(), frames: new Map(), downloads: new Map(), links: [] };
  }

  /** A session that is not recorded is a client's own. */
  ofSession(sessionId: string): ClientId {
    return this.state.sessions.get(sessionId)?.client ?? sessionId;
  }

  ofFrame(frameId: string): ClientId | undefined {
    return this.state.tabs.get(frameId) ?? this.state.frames.get(frameId);
  }

  /** The client that has a tab, or whose page has opened it. */
  ofTab(info: Protocol.Target.TargetInfo, isNew: boolean): ClientId | undefined {
    const { tabs, links } = this.state;
    const known = tabs.get(info.targetId);
    if (known || info.openerId) return known ?? tabs.get(info.openerId ?? '');
    const link = isNew && mayBeLinkTab(info) ? links.pop() : undefined;
    return link && Date.now() - link.at < LINK_MS ? link.client : undefined;
  }

  /** The sessions with tabs, each as its id and its record. */
  tabSessions(): [string, SessionRecord][] {
    return [...this.state.sessions].filter(([, { isPage, client, parent }]) => isPage && parent === client);
  }

  addSession(parent: string, { sessionId, targetInfo }: Protocol.Target.AttachedToTargetEvent): void {
    const { targetId, type } = targetInfo;
    this.state.sessions.set(sessionId, { client: this.ofSession(parent), parent, targetId, isPage: type === 'page' });
  }

  removeSession(sessionId: string): void {
    const { sessions, tabs } = this.state;
    const session = sessions.get(sessionId);
    sessions.delete(sessionId);
    if (session && tabs.get(session.targetId) === session.client) tabs.delete(session.targetId);
    // The browser announces no detachment for a target's children.
    for (const [id, { parent }] of sessions) if (parent === sessionId) this.removeSession(id);
  }

  addFrame(frameId: string, client: ClientId): void {
    const { frames } = this.state;
    frames.set(frameId, client);
    if (frames.size > MAX_FRAMES) frames.delete(frames.keys().next().value as string);
  }

  addLink(client: ClientId): void {
    const at = Date.now();
    this.state.links = [...this.state.links.filter((link) => at - link.at < LINK_MS), { client, at }];
  }

  /** Returns what the client had. */
  removeClient(client: ClientId): { tabs: string[]; downloads: string[] } {
    const take = (map: Map<string, ClientId>) =>
      [...map.keys()].filter((key) => map.get(key) === client && map.delete(key));
    const { tabs, downloads, frames, links } = this.state;
    const had = { tabs: take(tabs), downloads: take(downloads) };
    take(frames);
    this.state.links = links.filter((link) => link.client !== client);
    this.removeSession(client);
    return had;
  }
}
