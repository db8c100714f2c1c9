import type { Protocol } from 'devtools-protocol';
import { DeskhandError } from '../../core/error.ts';
import { clip, quote } from '../../core/text.ts';
import type { EntryPoints, Methods } from '../../injected/main.ts';
import source from '../../injected/main.ts?script';
import editors from '../../injected/main-world/editors.ts?script';
import listeners from '../../injected/main-world/listeners.ts?script';
import type { PageLine, RefusalData, Reply } from '../../injected/protocol.ts';
import type { CdpSession } from '../cdp/session.ts';
import { CdpError } from '../cdp/transport.ts';
import type { Frame, Frames } from '../tabs/frames.ts';

const WORLD = 'deskhand';
const CALL_BY_NAME = 'function (name, ...args) { return this[name](...args); }';
const CONTEXT_LOST = /context|Could not find object|navigated or closed|No frame|Frame with the given/i;
/** How deep closed shadow roots are followed inside one another. */
const MAX_CLOSED_LEVELS = 16;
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

/** What a document needs from the tab's collection of documents. */
interface DocumentOwner {
  readonly frames: Frames;
  mainWorldOf(frameId: string): string | undefined;
  render(lines: (PageLine & { document: PageDocument })[]): string;
  drop(document: PageDocument): void;
}

interface World {
  objectId: string;
  executionContextId: number;
}

/** One frame's document, until the frame navigates. It calls our injected script, which runs in an isolated world. */
export class PageDocument {
  readonly frame: Frame;
  readonly session: CdpSession;
  readonly loaderId: string;
  /** The refs that have been given, by the document's own number for the element. */
  readonly refs = new Map<number, number>();
  readonly #owner: DocumentOwner;
  #gone = false;
  #responsive: Promise<unknown> | undefined;
  #world: Promise<World> | undefined;
  readonly #frameIds = new Map<number, string | undefined>();

  constructor(owner: DocumentOwner, frame: Frame, session: CdpSession) {
    this.#owner = owner;
    this.frame = frame;
    this.session = session;
    this.loaderId = frame.loaderId;
  }

  get gone(): boolean {
    return this.#gone;
  }

  markGone(): void {
    this.#gone = true;
  }

  /** Set once the document has timed out. Resolves when its process answers a command again. */
  get responsive(): Promise<unknown> | undefined {
    return this.#responsive;
  }

  markUnresponsive(): void {
    this.#responsive = this.session.send('Runtime.getIsolateId').catch(() => true);
  }

  async call<Name extends keyof Methods>(
    name: Name,
    ...args: Parameters<Methods[Name]>
  ): Promise<Awaited<ReturnType<Methods[Name]>>> {
    for (let level = 0; ; level++) {
      const { value } = await this.#callEntryPoint('call', [{ value: name }, { value: args }], { returnByValue: true });
      const reply: Reply<Awaited<ReturnType<Methods[Name]>>> = JSON.parse(value);
      // Only read-only calls report closed shadow roots, so it is safe to call again once those are reachable.
      if (reply.closedShadowCandidates && (await this.#adoptClosedRoots()) && level < MAX_CLOSED_LEVELS) continue;
      if (!('refusal' in reply)) return reply.value;
      const lines = (reply.refusal.lines ?? []).map((line) => ({ ...line, document: this }));
      throw new PageRefusal(reply.refusal, this.#owner.render(lines));
    }
  }

  /** Injects our script before the first call needs it. */
  preload(): void {
    this.#open().catch(() => {});
  }

  /** For a call whose outcome does not matter. */
  post<Name extends keyof Methods>(name: Name, ...args: Parameters<Methods[Name]>): void {
    this.call(name, ...args).catch(() => {});
  }

  /** An element's CDP node id and, for an `<iframe>`, its frame id. */
  async nodeOf(id: number): Promise<{ backendNodeId: number; frameId?: string }> {
    const serializationOptions = { serialization: 'deep' } as const;
    const { deepSerializedValue } = await this.#callEntryPoint('elementOf', [{ value: id }], { serializationOptions });
    return deepSerializedValue?.value;
  }

  async frameIdOf(id: number): Promise<string | undefined> {
    if (!this.#frameIds.get(id)) this.#frameIds.set(id, (await this.nodeOf(id)).frameId);
    return this.#frameIds.get(id);
  }

  /** The number of the element that holds a frame. */
  async ownerOf(frameId: string): Promise<number> {
    const { backendNodeId } = await this.#unlessGone(this.session.send('DOM.getFrameOwner', { frameId }));
    return (await this.#callEntryPoint('idOf', [await this.#argumentFor(backendNodeId)], { returnByValue: true }))
      .value;
  }

  async #adoptClosedRoots(): Promise<boolean> {
    const candidates = await this.#callEntryPoint('takeClosedShadowCandidates', [], {
      serializationOptions: WITH_SHADOW_ROOTS,
    });
    type Host = { value?: { shadowRoot?: { value: { mode: string; backendNodeId: number } } } };
    const hosts: Host[] = candidates.deepSerializedValue?.value ?? [];
    const closed = hosts.flatMap(({ value }) =>
      value?.shadowRoot?.value.mode === 'closed' ? value.shadowRoot.value : [],
    );
    if (closed.length === 0) return false;
    const roots = await Promise.all(closed.map(({ backendNodeId }) => this.#argumentFor(backendNodeId)));
    await this.#callEntryPoint('adoptClosedRoots', roots, { returnByValue: true });
    return true;
  }

  async #argumentFor(backendNodeId: number): Promise<Protocol.Runtime.CallArgument> {
    const { executionContextId } = await this.#open();
    const resolving = this.session.send('DOM.resolveNode', { backendNodeId, executionContextId });
    return { objectId: (await this.#unlessGone(resolving)).object.objectId };
  }

  async #callEntryPoint(
    name: keyof EntryPoints,
    args: Protocol.Runtime.CallArgument[],
    form: Pick<Protocol.Runtime.CallFunctionOnRequest, 'returnByValue' | 'serializationOptions'>,
  ): Promise<Protocol.Runtime.RemoteObject> {
    if (this.gone) throw new DocumentGone();
    const { objectId } = await this.#open();
    const { result, exceptionDetails } = await this.#unlessGone(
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
    this.#world ??= this.#unlessGone(this.#inject()).catch((error: unknown) => {
      this.#world = undefined;
      throw error;
    });
    return this.#world;
  }

  async #inject(): Promise<World> {
    const { session, frame } = this;
    const creating = session.send('Page.createIsolatedWorld', { frameId: frame.id, worldName: WORLD });
    const { executionContextId } = await creating;
    const uniqueContextId = this.#owner.mainWorldOf(frame.id);
    if (uniqueContextId) {
      session.post('Runtime.evaluate', {
        expression: `${listeners};${editors}`,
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

  async #unlessGone<T>(command: Promise<T>): Promise<T> {
    try {
      return await command;
    } catch (error) {
      const frameEnded = this.session.ended && !this.#owner.frames.mainSession.ended;
      if (!frameEnded && !(error instanceof CdpError && CONTEXT_LOST.test(error.reason))) throw error;
      this.#owner.drop(this);
      throw new DocumentGone();
    }
  }
}
