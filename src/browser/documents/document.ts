import type { Protocol } from 'devtools-protocol';
import { DeskhandError } from '../../core/error.ts';
import { clip, quote } from '../../core/text.ts';
import type { EntryPoints, Methods } from '../../injected/main.ts';
import source from '../../injected/main.ts?script';
import listeners from '../../injected/main-world/listeners.ts?script';
import type { RefusalData, Reply } from '../../injected/protocol.ts';
import type { CdpSession } from '../cdp/session.ts';
import { CdpError } from '../cdp/transport.ts';
import type { Frame } from '../tabs/frames.ts';
import type { Documents } from './documents.ts';

const WORLD = 'deskhand';
const CALL_BY_NAME = 'function (name, ...args) { return this[name](...args); }';
const CONTEXT_LOST = /context|Could not find object|navigated or closed|No frame|Frame with the given/i;
/** How deep closed shadow roots are followed inside one another. */
const MOST_CLOSED_LEVELS = 16;
const WITH_SHADOW_ROOTS: Protocol.Runtime.SerializationOptions = {
  serialization: 'deep',
  maxDepth: 1,
  additionalParameters: { includeShadowTree: 'all', maxNodeDepth: 0 },
};

export class DocumentGone extends DeskhandError {
  constructor() {
    super('stale_ref', 'The ref is stale: its page has been left or reloaded.', 'Take a new snapshot.');
  }
}

/** The page's own reason for not doing something. */
export class PageRefusal extends DeskhandError {
  /** Whether the obstacle may go away by itself. */
  readonly retryable: boolean;

  constructor({ code, message, remedy, retryable = false }: RefusalData, lines: string) {
    super(code, lines ? `${message}\n${lines}` : message, remedy);
    this.retryable = retryable;
  }
}

interface World {
  objectId: string;
  executionContextId: number;
}

/** One frame's document, for as long as it lasts, and the way to our code in it. */
export class PageDocument {
  readonly frame: Frame;
  readonly session: CdpSession;
  readonly loaderId: string;
  /** The refs that have been given, by the document's own number for the element. */
  readonly refs = new Map<number, number>();
  gone = false;
  /** Set when it has been too slow, and resolves once its process answers anything. */
  recovery: Promise<unknown> | undefined;
  readonly #documents: Documents;
  #world: Promise<World> | undefined;
  readonly #frameIds = new Map<number, string | undefined>();

  constructor(documents: Documents, frame: Frame, session: CdpSession) {
    this.#documents = documents;
    this.frame = frame;
    this.session = session;
    this.loaderId = frame.loaderId;
  }

  async call<Name extends keyof Methods>(
    name: Name,
    ...args: Parameters<Methods[Name]>
  ): Promise<Awaited<ReturnType<Methods[Name]>>> {
    for (let level = 0; ; level++) {
      const { value } = await this.#enter('call', [{ value: name }, { value: args }], { returnByValue: true });
      const reply: Reply<Awaited<ReturnType<Methods[Name]>>> = JSON.parse(value);
      // Only a call that reads raises closedShadowCandidates, so it can be made again once more is visible.
      if (reply.closedShadowCandidates && (await this.#adoptClosedRoots()) && level < MOST_CLOSED_LEVELS) continue;
      if (!('refusal' in reply)) return reply.value;
      const lines = (reply.refusal.lines ?? []).map((line) => ({ ...line, document: this }));
      throw new PageRefusal(reply.refusal, this.#documents.render(lines));
    }
  }

  /** Puts our code into the document ahead of the first call. */
  warm(): void {
    this.#open().catch(() => {});
  }

  /** For a call whose outcome does not matter. */
  post<Name extends keyof Methods>(name: Name, ...args: Parameters<Methods[Name]>): void {
    this.call(name, ...args).catch(() => {});
  }

  /** The browser's own name for an element, and for the frame that it holds. */
  async nodeOf(id: number): Promise<{ backendNodeId: number; frameId?: string }> {
    const serializationOptions = { serialization: 'deep' } as const;
    const { deepSerializedValue } = await this.#enter('elementOf', [{ value: id }], { serializationOptions });
    return deepSerializedValue?.value;
  }

  async frameIdOf(id: number): Promise<string | undefined> {
    if (!this.#frameIds.get(id)) this.#frameIds.set(id, (await this.nodeOf(id)).frameId);
    return this.#frameIds.get(id);
  }

  /** The number of the element that holds a frame. */
  async ownerOf(frameId: string): Promise<number> {
    const { backendNodeId } = await this.#guarded(this.session.send('DOM.getFrameOwner', { frameId }));
    return (await this.#enter('idOf', [await this.#argumentFor(backendNodeId)], { returnByValue: true })).value;
  }

  async #adoptClosedRoots(): Promise<boolean> {
    const closedShadowCandidates = await this.#enter('takeClosedShadowCandidates', [], {
      serializationOptions: WITH_SHADOW_ROOTS,
    });
    type Host = { value?: { shadowRoot?: { value: { mode: string; backendNodeId: number } } } };
    const hosts: Host[] = closedShadowCandidates.deepSerializedValue?.value ?? [];
    const closed = hosts.flatMap(({ value }) =>
      value?.shadowRoot?.value.mode === 'closed' ? value.shadowRoot.value : [],
    );
    if (closed.length === 0) return false;
    const roots = await Promise.all(closed.map(({ backendNodeId }) => this.#argumentFor(backendNodeId)));
    await this.#enter('adoptClosedRoots', roots, { returnByValue: true });
    return true;
  }

  async #argumentFor(backendNodeId: number): Promise<Protocol.Runtime.CallArgument> {
    const { executionContextId } = await this.#open();
    const resolving = this.session.send('DOM.resolveNode', { backendNodeId, executionContextId });
    return { objectId: (await this.#guarded(resolving)).object.objectId };
  }

  async #enter(
    name: keyof EntryPoints,
    args: Protocol.Runtime.CallArgument[],
    form: Pick<Protocol.Runtime.CallFunctionOnRequest, 'returnByValue' | 'serializationOptions'>,
  ): Promise<Protocol.Runtime.RemoteObject> {
    if (this.gone) throw new DocumentGone();
    const { objectId } = await this.#open();
    const { result, exceptionDetails } = await this.#guarded(
      this.session.send('Runtime.callFunctionOn', {
        objectId,
        functionDeclaration: CALL_BY_NAME,
        arguments: [{ value: name }, ...args],
        awaitPromise: true,
        ...form,
      }),
    );
    // The browser would keep these alive for as long as the document.
    for (const held of [result, ...args])
      if (held.objectId) this.session.post('Runtime.releaseObject', { objectId: held.objectId });
    if (!exceptionDetails) return result;
    const [reason = ''] = (exceptionDetails.exception?.description ?? exceptionDetails.text).split('\n');
    throw new DeskhandError('failed', `The page could not be read: ${quote(clip(reason, 200))}.`);
  }

  #open(): Promise<World> {
    this.#world ??= this.#guarded(this.#inject()).catch((error: unknown) => {
      this.#world = undefined;
      throw error;
    });
    return this.#world;
  }

  async #inject(): Promise<World> {
    const { session, frame } = this;
    const creating = session.send('Page.createIsolatedWorld', { frameId: frame.id, worldName: WORLD });
    const { executionContextId } = await creating;
    const uniqueContextId = this.#documents.pageWorldOf(frame.id);
    if (uniqueContextId) {
      session.post('Runtime.evaluate', {
        expression: listeners,
        uniqueContextId,
        includeCommandLineAPI: true,
        silent: true,
      });
    }
    const expression = `${source};${WORLD}`;
    const { result, exceptionDetails } = await session.send('Runtime.evaluate', {
      expression,
      contextId: executionContextId,
    });
    if (exceptionDetails || !result.objectId) {
      throw new DeskhandError('failed', `The page could not be read: ${quote(clip(result.description ?? '', 200))}.`);
    }
    return { objectId: result.objectId, executionContextId };
  }

  async #guarded<T>(command: Promise<T>): Promise<T> {
    try {
      return await command;
    } catch (error) {
      const frameEnded = this.session.ended && !this.#documents.tab.session.ended;
      if (!frameEnded && !(error instanceof CdpError && CONTEXT_LOST.test(error.reason))) throw error;
      this.#documents.drop(this);
      throw new DocumentGone();
    }
  }
}
