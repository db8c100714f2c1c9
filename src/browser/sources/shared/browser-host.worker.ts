// The host: a process that holds the connection to one browser for as long as any client uses it.
import { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { awaitingConsent } from '../../../core/browser-consent.ts';
import { messageOf } from '../../../core/error.ts';
import { inheritLock, isRunning } from '../../../core/lock.ts';
import { StreamChannel } from '../../cdp/channel.ts';
import { recordRefusal, type Switch } from '../attach/switch.ts';
import { killBrowser } from '../launch/kill.ts';
import { type HandedOver, HOST_FDS, type HostSetup } from './host-setup.ts';
import { Hub } from './hub.ts';
import { type Applicant, listenForClients, readApplication, SHARES } from './join.ts';
import { PROTOCOL } from './protocol.ts';

/** With the flush before it, this keeps the end of the last client and of every process within 2 s. */
const EXIT_MS = 1_200;
const POLL_MS = 10;

interface Hosted {
  hub: Hub;
  /** Resolves once the browser can be used. */
  ready: Promise<void>;
  /** Closes a launched browser, or disconnects from the person's. */
  close(): Promise<void>;
}

process.once('message', (setup: HostSetup) => {
  host(setup).then(
    () => process.send?.(true, () => process.connected && process.disconnect()),
    (error: unknown) => process.send?.(messageOf(error), () => process.exit(1)),
  );
});

async function host({ protocol, lockPath, settings, browser }: HostSetup): Promise<void> {
  if (protocol !== PROTOCOL) throw new Error('Deskhand has been updated since this server started');
  const lock = inheritLock(lockPath, SHARES);
  let ending: Promise<void> | undefined;
  const listener = await listenForClients(lockPath, settings, admit);
  const first = new Socket({ fd: HOST_FDS.client });
  const firstChannel = new StreamChannel(first, first);
  const hosted = 'pid' in browser ? takeOver(browser, end) : await connect(browser, end);
  if ('pid' in browser) hosted.hub.add(firstChannel, browser.hub.client);
  else {
    readApplication(firstChannel, settings, admit);
    first.once('close', () => hosted.hub.isEmpty && end());
  }
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, end);

  function admit({ channel, accept }: Applicant): void {
    if (ending) channel.close();
    else {
      hosted.hub.add(channel);
      void hosted.ready.then(accept);
    }
  }

  function end(): Promise<void> {
    ending ??= (async () => {
      listener[Symbol.dispose]();
      try {
        await hosted.close();
      } finally {
        lock[Symbol.dispose]();
        process.exit(0);
      }
    })();
    return ending;
  }
}

function takeOver({ pid, hub: state, unfinished }: HandedOver, end: () => Promise<void>): Hosted {
  const output = new Socket({ fd: HOST_FDS.toBrowser, readable: false });
  const pipes = new StreamChannel(output, new Socket({ fd: HOST_FDS.fromBrowser, writable: false }), unfinished);
  const hub = new Hub(pipes, { launched: true, empty: end, browserClosed: end }, state);
  async function close(): Promise<void> {
    if (!pipes.input.destroyed) await hub.flush();
    // Chrome saves its state and exits when its pipe closes.
    pipes.close();
    const latest = performance.now() + EXIT_MS;
    while (isRunning(pid) && performance.now() < latest) await sleep(POLL_MS);
    killBrowser(pid);
  }
  return { hub, ready: Promise.resolve(), close };
}

async function connect(target: Switch, end: () => Promise<void>): Promise<Hosted> {
  const { SocketChannel } = await import('../../cdp/socket.ts');
  const asking = awaitingConsent(target.browserPid);
  const socket = new SocketChannel(target.endpoint);
  let allowed = false;
  const ready = new Promise<void>((resolve) => {
    const opened = () => {
      allowed = true;
      asking[Symbol.dispose]();
      resolve();
    };
    // A failure also closes the socket.
    socket.opened.then(opened, () => {});
  });
  function browserClosed(): void {
    // If the browser has quit, or its switch is off, this record lapses when it listens again.
    if (allowed || socket.forbidden) recordRefusal(target);
    void end();
  }
  const hub = new Hub(socket, { launched: false, empty: end, browserClosed });
  return { hub, ready, close: async () => asking[Symbol.dispose]() };
}
