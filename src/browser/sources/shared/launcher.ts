import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../core/error.ts';
import type { Lock } from '../../../core/lock.ts';
import type { Channel, ChannelListener } from '../../cdp/channel.ts';
import type { BrowserProcess } from '../launch/process.ts';
import { Hub, type HubState } from './hub.ts';
import { type Applicant, listenForClients } from './join.ts';
import { HubLink } from './link.ts';
import type { BrowserSettings } from './protocol.ts';
import { HostFailed, startHost } from './start-host.ts';

/** How long a browser whose pipe has closed has to exit, so that its error output is complete. */
const CRASH_EXIT_MS = 1_000;

export interface Sharing {
  lock: Lock;
  lockPath: string;
  settings: BrowserSettings;
  /** Moves whatever else the browser needs out of this process. */
  beforeSharing?(): Promise<void> | undefined;
}

/**
 * The client that launched a browser. While it is alone, the hub runs in its own process: no other process is started,
 * and no message makes a further hop. When a second client comes, it hands the browser's pipes to a host, and becomes
 * a client of that like any other.
 */
export class Launcher {
  readonly link: HubLink;
  readonly #browser: BrowserProcess;
  readonly #sharing: Sharing | undefined;
  #hub: Hub;
  /** The link's listener, and where its messages go. */
  #client: ChannelListener | undefined;
  #send: (text: string) => void = () => {};
  #host: Channel | undefined;
  #listener: Disposable | undefined;
  #handingOver: Promise<void> | undefined;
  #ending: Promise<void> | undefined;

  constructor(browser: BrowserProcess, sharing: Sharing | undefined) {
    this.#browser = browser;
    this.#sharing = sharing;
    this.link = new HubLink({
      send: (text) => this.#send(text),
      listen: (listener) => {
        this.#client = listener;
      },
      close: () => this.#host?.close(),
    });
    this.#hub = this.#startHub();
  }

  /** From now on, other clients can join. */
  async listen(): Promise<void> {
    if (!this.#sharing) return;
    const { lockPath, settings } = this.#sharing;
    try {
      this.#listener = await listenForClients(lockPath, settings, (applicant) => void this.#admit(applicant));
      if (this.#ending) this.#listener[Symbol.dispose]();
    } catch (error) {
      // A sandbox may forbid sockets. The browser is then this client's alone.
      if (this.#ending) return;
      this.#sharing.lock.setNote({ reason: `It cannot share its browser: ${messageOf(error)}.` });
    }
  }

  /** Has the browser write its cookies to disk. Only before `listen`. */
  flush(): Promise<void> {
    return this.#hub.flush();
  }

  /** After the link has closed. Gives the browser `ms` to exit, unless other clients are using it. */
  async stop(ms: number): Promise<void> {
    await this.#handingOver?.catch(() => {});
    await (this.#host ? this.link.left(ms) : this.#end(ms));
  }

  #startHub(earlier?: HubState): Hub {
    const browserClosed = () => {
      this.#client?.closed();
      void this.#end(CRASH_EXIT_MS);
    };
    const hub = new Hub(this.#browser.pipes, { launched: true, browserClosed }, earlier);
    const channel: Channel = {
      send: (text) => this.#client?.message(text),
      listen: ({ message }) => {
        this.#send = message;
      },
      close: () => this.#client?.closed(),
    };
    hub.add(channel, earlier?.client);
    return hub;
  }

  #end(ms: number): Promise<void> {
    this.#ending ??= (async () => {
      const end = performance.now() + ms;
      const { pipes } = this.#browser;
      this.#listener?.[Symbol.dispose]();
      if (!pipes.input.destroyed) await this.#hub.flush(ms / 2);
      this.#hub[Symbol.dispose]();
      // Chrome saves its state and exits when its pipe closes.
      pipes.close();
      await this.#browser.end(end - performance.now());
      this.#sharing?.lock[Symbol.dispose]();
    })();
    return this.#ending;
  }

  async #admit({ channel, refuse }: Applicant): Promise<void> {
    try {
      this.#handingOver ??= this.#handOver(this.#sharing as Sharing);
      await this.#handingOver;
      channel.close();
    } catch (error) {
      this.#handingOver = undefined;
      refuse(messageOf(error));
    }
  }

  async #handOver(sharing: Sharing): Promise<void> {
    const { pipes, pid } = this.#browser;
    const { lock, lockPath, settings } = sharing;
    await sharing.beforeSharing?.();
    const direct = this.#send;
    const waiting: string[] = [];
    this.#send = (text) => waiting.push(text);
    // No message may be left half written, or read and not handled.
    while (!pipes.input.destroyed && pipes.output.writableLength + pipes.input.readableLength > 0) await sleep(1);
    if (this.#ending || this.#hub.isEmpty || pid === undefined) this.#send = direct;
    else {
      const { state } = this.#hub;
      this.#hub[Symbol.dispose]();
      const browser = { pid, hub: state, unfinished: pipes.unfinished };
      try {
        this.#useHost(await startHost({ lockPath, settings, browser }, lock, [pipes.output, pipes.input]));
      } catch (error) {
        if (error instanceof HostFailed) sharing.lock = error.lock;
        this.#hub = this.#startHub(state);
        pipes.input.resume();
        for (const text of waiting) this.#send(text);
        throw error;
      }
    }
    for (const text of waiting) this.#send(text);
  }

  #useHost(host: Channel): void {
    const { pipes } = this.#browser;
    this.#host = host;
    this.#listener?.[Symbol.dispose]();
    pipes.listen({ message() {}, closed() {} });
    pipes.close();
    host.listen(this.#client as ChannelListener);
    this.#send = (text) => host.send(text);
  }
}
