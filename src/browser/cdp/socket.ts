import WebSocket from 'ws';
import type { Channel, ChannelListener } from './channel.ts';

/** A screenshot of a long page is one message. */
const MAX_MESSAGE_BYTES = 512 * 1024 * 1024;

/** The browser behind a `ws://` address, which need have no `/json` endpoints. Messages wait until it has connected. */
export class SocketChannel implements Channel {
  /** Rejects if the connection cannot be made. */
  readonly opened: Promise<void>;
  readonly #socket: WebSocket;
  readonly #waiting: string[] = [];
  #listener: ChannelListener | undefined;
  #status: number | undefined;

  constructor(address: string) {
    const socket = new WebSocket(address, { perMessageDeflate: false, maxPayload: MAX_MESSAGE_BYTES });
    this.#socket = socket;
    this.opened = new Promise((resolve, reject) => {
      socket.on('error', reject).on('unexpected-response', (_, { statusCode }) => {
        this.#status = statusCode;
        reject(new Error(`it answered with HTTP ${statusCode}`));
        socket.terminate();
      });
      socket.on('open', () => {
        for (const text of this.#waiting.splice(0)) socket.send(text);
        resolve();
      });
    });
    socket.on('message', (data) => this.#listener?.message(data.toString()));
    socket.on('close', () => this.#listener?.closed());
  }

  /** Whether it answered 403, as Chrome does when the person declines its "Allow remote debugging?". */
  get forbidden(): boolean {
    return this.#status === 403;
  }

  send(text: string): void {
    if (this.#socket.readyState === WebSocket.CONNECTING) this.#waiting.push(text);
    else this.#socket.send(text);
  }

  listen(listener: ChannelListener): void {
    this.#listener = listener;
  }

  close(): void {
    this.#socket.close();
  }
}
