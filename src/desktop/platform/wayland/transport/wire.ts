// The wire format of Wayland, and of libei, which differs only in its header and in the size of an object's id.
import { EventEmitter } from 'node:events';
import { DeskhandError } from '../../../../core/error.ts';
import type { FdSocket } from './socket.ts';

/**
 * Each message's arguments, in the order of the opcodes. `u`, `i`, `f` and `t` are an unsigned, a signed, a floating
 * and a 64-bit number, `s` is a string, `o` an object's id and `h` a file descriptor.
 */
export interface Interface {
  requests?: Record<string, string>;
  events?: Record<string, string>;
}
export type Argument = number | bigint | string;
export type Dialect = 'wayland' | 'ei';

const ANSWER_MS = 10_000;
const HEADER_BYTES = { wayland: 8, ei: 16 };

export function encode(dialect: Dialect, signature: string, values: Argument[]): Buffer {
  const parts = [...signature].map((type, at) => {
    const value = values[at] ?? 0;
    if (type === 'h') return Buffer.alloc(0);
    if (type === 's') {
      const text = Buffer.from(`${value}\0`);
      return Buffer.concat([encode(dialect, 'u', [text.length]), text], 4 + padded(text.length));
    }
    if (isWide(dialect, type)) return Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
    return Buffer.from((type === 'f' ? Float32Array : Int32Array).of(Number(value)).buffer);
  });
  return Buffer.concat(parts);
}

export function decode(dialect: Dialect, signature: string, data: Buffer, fds: number[] = []): Argument[] {
  let at = 0;
  const skip = (bytes: number) => {
    at += bytes;
    return at - bytes;
  };
  return [...signature].map((type) => {
    if (type === 'h') return fds.shift() ?? -1;
    if (isWide(dialect, type)) return data.readBigUInt64LE(skip(8));
    if (type === 'f') return data.readFloatLE(skip(4));
    if (type === 'i') return data.readInt32LE(skip(4));
    const number = data.readUInt32LE(skip(4));
    if (type !== 's') return type === 'o' ? BigInt(number) : number;
    const start = skip(padded(number));
    return data.toString('utf8', start, start + number - 1);
  });
}

const padded = (length: number) => Math.ceil(length / 4) * 4;
const isWide = (dialect: Dialect, type: string) => type === 't' || (type === 'o' && dialect === 'ei');

/** An object of the protocol. It emits its events by their names. */
export class WireObject extends EventEmitter {
  readonly id: bigint;
  readonly type: Interface;
  readonly #wire: Wire;

  constructor(wire: Wire, id: bigint, type: Interface) {
    super();
    this.#wire = wire;
    this.id = id;
    this.type = type;
  }

  send(request: string, ...values: Argument[]): void {
    const requests = this.type.requests ?? {};
    this.#wire.send(this.id, Object.keys(requests).indexOf(request), requests[request] ?? '', values);
  }

  /** Sends a request whose first argument is a new object. */
  create(type: Interface, request: string, ...values: Argument[]): WireObject {
    const created = this.#wire.object(type);
    this.send(request, created.id, ...values);
    return created;
  }

  /** The arguments of the next such event. Rejects if the connection ends first, or the compositor hangs. */
  next<T extends Argument[]>(event: string): Promise<T> {
    return this.#wire.answer(new Promise((resolve) => this.once(event, (...values) => resolve(values as T))));
  }
}

export class Wire {
  readonly socket: FdSocket;
  readonly #dialect: Dialect;
  readonly #objects = new Map<bigint, WireObject>();
  readonly #waiting = new Set<(error: Error) => void>();
  readonly #freeIds: bigint[] = [];
  readonly #fds: number[] = [];
  #lastId = 0n;
  #unread: Buffer = Buffer.alloc(0);
  #unsent: Buffer[] = [];
  #cause = 'The compositor closed the connection.';

  constructor(socket: FdSocket, dialect: Dialect) {
    this.socket = socket;
    this.#dialect = dialect;
    socket.on('fds', (fds: number[]) => this.#fds.push(...fds));
    socket.on('data', (data: Buffer) => this.#receive(data));
    socket.on('error', () => {});
    socket.on('close', () => {
      for (const reject of this.#waiting) reject(this.#lost());
    });
  }

  get alive(): boolean {
    return !this.socket.destroyed;
  }

  /** A new object of ours, or with `id` one that the compositor has made. */
  object(type: Interface, id = this.#freeIds.pop() ?? ++this.#lastId): WireObject {
    const object = new WireObject(this, id, type);
    this.#objects.set(id, object);
    return object;
  }

  /** Lets the id of an object of ours be used again. */
  free(id: bigint): void {
    if (this.#objects.delete(id)) this.#freeIds.push(id);
  }

  forget({ id }: WireObject): void {
    this.#objects.delete(id);
  }

  /** Requests made in one tick go out in one write, so that a stall cannot come between a key's press and release. */
  send(id: bigint, opcode: number, signature: string, values: Argument[]): void {
    const dialect = this.#dialect;
    const body = encode(dialect, signature, values);
    const length = HEADER_BYTES[dialect] + body.length;
    const header = encode(dialect, ...headerOf(dialect, id, length, opcode));
    if (this.#unsent.push(header, body) === 2) process.nextTick(() => this.#flush([]));
    const fds = values.filter((_, at) => signature[at] === 'h').map(Number);
    if (fds.length > 0) this.#flush(fds);
  }

  answer<T>(awaited: Promise<T>): Promise<T> {
    if (!this.alive) return Promise.reject(this.#lost());
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    const timer = setTimeout(() => this.close('The compositor does not answer.'), ANSWER_MS);
    this.#waiting.add(reject);
    awaited.then(resolve, reject);
    return promise.finally(() => {
      clearTimeout(timer);
      this.#waiting.delete(reject);
    });
  }

  close(cause = this.#cause): void {
    this.#cause = cause;
    this.#flush([]);
    this.socket.destroy();
  }

  #lost(): DeskhandError {
    return new DeskhandError('unavailable', this.#cause);
  }

  #flush(fds: number[]): void {
    if (this.#unsent.length > 0) this.socket.writeWithFds(Buffer.concat(this.#unsent.splice(0)), fds);
  }

  #receive(data: Buffer): void {
    const dialect = this.#dialect;
    this.#unread = Buffer.concat([this.#unread, data]);
    while (this.#unread.length >= HEADER_BYTES[dialect]) {
      const { id, length, opcode } = readHeader(dialect, this.#unread);
      if (length < HEADER_BYTES[dialect]) return void this.close('The compositor sent a broken message.');
      if (this.#unread.length < length) return;
      const body = this.#unread.subarray(HEADER_BYTES[dialect], length);
      this.#unread = this.#unread.subarray(length);
      const object = this.#objects.get(id);
      const event = Object.entries(object?.type.events ?? {})[opcode];
      if (event) object?.emit(event[0], ...decode(dialect, event[1], body, this.#fds));
    }
  }
}

function headerOf(dialect: Dialect, id: bigint, length: number, opcode: number): [string, Argument[]] {
  return dialect === 'ei' ? ['ouu', [id, length, opcode]] : ['ou', [id, (length << 16) | opcode]];
}

function readHeader(dialect: Dialect, data: Buffer): { id: bigint; length: number; opcode: number } {
  return dialect === 'ei'
    ? { id: data.readBigUInt64LE(0), length: data.readUInt32LE(8), opcode: data.readUInt32LE(12) }
    : { id: BigInt(data.readUInt32LE(0)), length: data.readUInt16LE(6), opcode: data.readUInt16LE(4) };
}
