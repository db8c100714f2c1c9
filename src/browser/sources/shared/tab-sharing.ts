import type { Protocol } from 'devtools-protocol';
import type { HubCommands } from './commands.ts';
import type { ClientId, Owners } from './owners.ts';

type Attached = Protocol.Target.AttachedToTargetEvent;

/** A client that is suspended must not keep a worker that all of them use from starting. */
const WORKER_SETUP_MS = 2_000;

/** The events that `TabSharing.isFor` must see. The rest are passed on unread. */
export const SHARING_EVENT =
  /^\{"method":"(Target\.(at|de)tached|Page\.frame(Attached|Detached|RequestedNavigation)|Browser\.download|Fetch\.requestPaused)/;

export interface SharingEvent {
  method: string;
  params: unknown;
  sessionId: string;
}

/**
 * Gives each tab of a shared browser to one client. Every client's session reports the whole browser, so what concerns
 * another's tab is kept from it, and answered in its place.
 */
export class TabSharing {
  readonly #commands: HubCommands;
  readonly #owners: Owners;
  readonly #clients: () => ClientId[];
  readonly #launched: boolean;

  /** `clients` are in the order in which they came. */
  constructor(commands: HubCommands, owners: Owners, clients: () => ClientId[], launched: boolean) {
    this.#commands = commands;
    this.#owners = owners;
    this.#clients = clients;
    this.#launched = launched;
  }

  /** Takes note of an event, and says whether the client whose session it came in is to get it. */
  isFor(client: ClientId, { method, params, sessionId }: SharingEvent): boolean {
    const owners = this.#owners;
    switch (method) {
      case 'Target.attachedToTarget':
        owners.addSession(sessionId, params as Attached);
        return sessionId !== client || this.#attached(client, params as Attached);
      case 'Target.detachedFromTarget':
        owners.removeSession((params as Protocol.Target.DetachedFromTargetEvent).sessionId);
        return true;
      case 'Page.frameAttached':
        owners.addFrame((params as Protocol.Page.FrameAttachedEvent).frameId, client);
        return true;
      case 'Page.frameDetached': {
        const { frameId, reason } = params as Protocol.Page.FrameDetachedEvent;
        if (reason !== 'swap') owners.state.frames.delete(frameId);
        return true;
      }
      case 'Page.frameRequestedNavigation': {
        const { disposition } = params as Protocol.Page.FrameRequestedNavigationEvent;
        if (disposition === 'newTab' || disposition === 'newWindow') owners.addLink(client);
        return true;
      }
      case 'Browser.downloadWillBegin': {
        const { frameId, guid } = params as Protocol.Browser.DownloadWillBeginEvent;
        const owner = owners.ofFrame(frameId) ?? this.#defaultOwner();
        if (owner) owners.state.downloads.set(guid, owner);
        return (owner ?? client) === client;
      }
      case 'Browser.downloadProgress': {
        const { guid, state } = params as Protocol.Browser.DownloadProgressEvent;
        if (state !== 'inProgress') owners.state.downloads.delete(guid);
        return true;
      }
      case 'Fetch.requestPaused': {
        const { frameId, requestId } = params as Protocol.Fetch.RequestPausedEvent;
        if (sessionId !== client || (owners.ofFrame(frameId) ?? client) === client) return true;
        this.#commands.post('Fetch.continueRequest', { requestId }, client);
        return false;
      }
      default:
        return true;
    }
  }

  /** The other clients lose their sessions with the tab, as if it had closed. */
  claim(client: ClientId, targetId: string): void {
    const { tabs } = this.#owners.state;
    if (tabs.has(targetId)) return;
    tabs.set(targetId, client);
    for (const [sessionId, session] of this.#owners.tabSessions()) {
      if (session.targetId === targetId && session.client !== client) this.#detach(session.client, sessionId);
    }
  }

  /** A client has gone. In a launched browser its tabs close; in the person's they stay, and the others see them again. */
  release(client: ClientId): void {
    const { tabs, downloads } = this.#owners.removeClient(client);
    if (this.#launched) {
      // A browser with windows would exit with its last tab.
      if (this.#owners.state.tabs.size === 0) this.#commands.post('Target.createTarget', { url: 'about:blank' });
      for (const guid of downloads) this.#commands.post('Browser.cancelDownload', { guid });
      for (const targetId of tabs) this.#commands.post('Target.closeTarget', { targetId });
    } else {
      for (const other of this.#clients())
        for (const targetId of tabs) this.#commands.post('Target.attachToTarget', { targetId, flatten: true }, other);
    }
    this.#commands.post('Target.detachFromTarget', { sessionId: client });
  }

  /** Who gets what no client has opened. In the person's browser that is theirs, and all clients see it. */
  #defaultOwner(): ClientId | undefined {
    return this.#launched ? this.#clients()[0] : undefined;
  }

  #attached(client: ClientId, { sessionId, targetInfo, waitingForDebugger }: Attached): boolean {
    if (targetInfo.type !== 'page') {
      const resume = () => this.#commands.post('Runtime.runIfWaitingForDebugger', undefined, sessionId);
      if (waitingForDebugger && this.#clients().length > 1) setTimeout(resume, WORKER_SETUP_MS).unref();
      return true;
    }
    const owner = this.#owners.ofTab(targetInfo, waitingForDebugger) ?? this.#defaultOwner();
    if (owner) this.#owners.state.tabs.set(targetInfo.targetId, owner);
    if ((owner ?? client) === client) return true;
    this.#detach(client, sessionId);
    return false;
  }

  #detach(client: ClientId, sessionId: string): void {
    this.#commands.post('Runtime.runIfWaitingForDebugger', undefined, sessionId);
    this.#commands.post('Target.detachFromTarget', { sessionId }, client);
  }
}
