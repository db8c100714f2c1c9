import type { Readable } from 'node:stream';
import { type JSONRPCMessage, parseJSONRPCMessage, type Transport } from '@modelcontextprotocol/server';
import { messageOf } from '../core/error.ts';
import { LIMITS } from '../core/limits.ts';
import { escapeLineBreaks } from '../core/text.ts';
import { EDGE_BYTES, idOfUnreadable } from './request-id.ts';

type Id = string | number;
const NEWLINE = 0x0a;
const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;
const CONNECTION_CLOSED = -32000;

/**
 * JSON lines on stdio. Unlike the SDK's own transport, it answers a broken or oversized line and goes on, and it lets
 * the requests that it has received finish when the input ends.
 */
export class LineTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  readonly #input: Readable;
  readonly #write: (line: string) => Promise<void>;
  readonly #unanswered = new Set<Id>();
  readonly #awaited = new Set<Id>();
  readonly #drained = Promise.withResolvers<void>();
  #pieces: Buffer[] = [];
  #bytes = 0;
  /** The end of a line that is too long to keep. */
  #tail = Buffer.alloc(0);
  #ended = false;

  constructor(input: Readable, write: (line: string) => Promise<void>) {
    this.#input = input;
    this.#write = write;
  }

  /** Resolves once the input has ended and every request has been answered. */
  get drained(): Promise<void> {
    return this.#drained.promise;
  }

  async start(): Promise<void> {
    this.#input.on('data', (chunk: Buffer) => this.#take(chunk));
    this.#input.once('end', () => this.#end()).once('error', () => this.#end());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const id = 'id' in message ? message.id : undefined;
    const isRequest = 'method' in message;
    if (id !== undefined && isRequest) this.#awaited.add(id);
    await this.#writeLine(message);
    if (id !== undefined && !isRequest) this.#unanswered.delete(id);
    this.#settle();
  }

  async close(): Promise<void> {
    this.#drained.resolve();
    this.onclose?.();
  }

  #take(chunk: Buffer): void {
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start);
      const piece = chunk.subarray(start, newline < 0 ? chunk.length : newline);
      this.#bytes += piece.length;
      if (this.#bytes <= LIMITS.messageBytes) this.#pieces.push(piece);
      if (this.#bytes > LIMITS.messageBytes - EDGE_BYTES)
        this.#tail = Buffer.concat([this.#tail, piece]).subarray(-EDGE_BYTES);
      if (newline < 0) return;
      this.#finishLine();
      start = newline + 1;
    }
  }

  #finishLine(): void {
    const line = Buffer.concat(this.#pieces).toString().trim();
    const [bytes, tail] = [this.#bytes, this.#tail];
    this.#tail = Buffer.alloc(0);
    this.#pieces = [];
    this.#bytes = 0;
    if (bytes > LIMITS.messageBytes) {
      const reason = `The message has ${bytes} bytes; the limit is ${LIMITS.messageBytes}. Pass large data as a file.`;
      this.#refuse(idOfUnreadable(line, tail.toString()), INVALID_REQUEST, reason);
    } else if (line) this.#receive(line);
  }

  #receive(line: string): void {
    let value: { id?: unknown; method?: unknown; params?: { clientInfo?: object; requestId?: Id } } | null;
    try {
      value = JSON.parse(line);
    } catch (error) {
      // The parser's message may quote the line, and the line may hold a password.
      const place = /at position \d+/.exec(messageOf(error))?.[0] ?? '';
      this.#refuse(
        idOfUnreadable(line, line),
        PARSE_ERROR,
        `Parse error: the line is not valid JSON${place && ` ${place}`}. Send one JSON-RPC message a line.`,
      );
      return;
    }
    const id = typeof value?.id === 'string' || typeof value?.id === 'number' ? value.id : undefined;
    if (value?.method === 'initialize' && typeof value.params?.clientInfo === 'object') {
      // Some clients give no version, and the SDK would refuse them.
      value.params.clientInfo = { version: 'unknown', ...value.params.clientInfo };
    }
    let message: JSONRPCMessage;
    try {
      message = parseJSONRPCMessage(value);
    } catch {
      this.#refuse(
        id,
        INVALID_REQUEST,
        'Not a JSON-RPC 2.0 message. Send one object a line, with "jsonrpc", "id" and "method".',
      );
      return;
    }
    if (id !== undefined && 'method' in message) this.#unanswered.add(id);
    else if (id !== undefined) this.#awaited.delete(id);
    // A cancelled request is never answered.
    else if (value?.method === 'notifications/cancelled') this.#unanswered.delete(value.params?.requestId ?? '');
    this.onmessage?.(message);
  }

  /** MCP has no null id: an error whose request is unknown leaves the id out. */
  #refuse(id: Id | undefined, code: number, message: string): void {
    void this.#writeLine({ jsonrpc: '2.0', id, error: { code, message } });
  }

  #writeLine(message: JSONRPCMessage): Promise<void> {
    return this.#write(`${escapeLineBreaks(JSON.stringify(message))}\n`);
  }

  #end(): void {
    this.#finishLine();
    this.#ended = true;
    this.#settle();
  }

  #settle(): void {
    if (!this.#ended) return;
    for (const id of this.#awaited) {
      this.#awaited.delete(id);
      this.onmessage?.({
        jsonrpc: '2.0',
        id,
        error: { code: CONNECTION_CLOSED, message: 'The client closed its input.' },
      });
    }
    if (this.#unanswered.size === 0) this.#drained.resolve();
  }
}
