import type { Readable, Writable } from 'node:stream';

export interface ChannelListener {
  message(text: string): void;
  closed(): void;
}

/** Carries CDP messages as JSON text, without reading them. */
export interface Channel {
  send(text: string): void;
  /** Replaces the listener. */
  listen(listener: ChannelListener): void;
  close(): void;
}

/** The framing of `--remote-debugging-pipe`, on a pair of pipes or a socket: each message is ended by a NUL. */
export class StreamChannel implements Channel {
  readonly output: Writable;
  readonly input: Readable;
  #unfinished: Uint8Array[];
  #listener: ChannelListener | undefined;

  /** `unfinished` is the start of a message that another process had read from this input. */
  constructor(output: Writable, input: Readable, unfinished?: Uint8Array) {
    this.output = output;
    this.input = input;
    this.#unfinished = unfinished ? [unfinished] : [];
    // A broken pipe also closes, which is reported.
    output.on('error', () => {});
    input.on('error', () => {});
  }

  get unfinished(): Uint8Array {
    return Buffer.concat(this.#unfinished);
  }

  send(text: string): void {
    // Messages sent in one turn go out in one write.
    if (!this.output.writableCorked) {
      this.output.cork();
      process.nextTick(() => this.output.uncork());
    }
    this.output.write(`${text}\0`);
  }

  listen(listener: ChannelListener): void {
    if (!this.#listener) {
      this.input.on('data', (chunk: Buffer) => this.#split(chunk));
      this.input.on('close', () => this.#listener?.closed());
    }
    this.#listener = listener;
  }

  /** What was sent in this turn still goes out. */
  close(): void {
    this.output.uncork();
    this.output.destroy();
    this.input.destroy();
  }

  #split(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(0); end >= 0; end = chunk.indexOf(0, start)) {
      const tail = chunk.subarray(start, end);
      const bytes = this.#unfinished.length > 0 ? Buffer.concat([...this.#unfinished.splice(0), tail]) : tail;
      start = end + 1;
      this.#listener?.message(bytes.toString());
    }
    if (start < chunk.length) this.#unfinished.push(chunk.subarray(start));
  }
}
