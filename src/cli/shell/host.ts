// The process of a shell session. It keeps tabs, refs and started profiles from one command to the next.
import { existsSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { explain } from '../../core/error.ts';
import { listenLocally } from '../../core/local-socket.ts';
import { takeLock } from '../../core/lock.ts';
import { homeFolder } from '../../core/settings/home.ts';
import { readSettings, type Settings } from '../../core/settings/settings.ts';
import { Dispatcher } from '../../server/dispatcher.ts';
import { Session } from '../../server/session.ts';
import { readCall } from '../call/call.ts';
import { Caller, type CallOptions } from '../call/caller.ts';
import { callWords } from '../call/short-forms.ts';
import { splitCall, type ToolCall } from '../call/words.ts';
import type { Terminal } from '../terminal.ts';
import { renewXauthority } from '../xauthority.ts';
import { addressFile, type Command, onMessage, type Request, send } from './protocol.ts';
import { conflictBetween, type Origin } from './sharing.ts';

const IDLE_MS = 30 * 60_000;
const CHECK_MS = 1000;

/** Resolves when the session has ended: when told to, after it has been idle, or once its home folder is gone. */
export async function hostSession(settings: Settings): Promise<void> {
  const address = addressFile(settings.home, settings.session);
  using _lock = takeLock(join(homeFolder(settings, 'sessions'), `${settings.session}.lock`), {}, 'The session');
  const host = new Host(settings);
  // A fault in one tab's events must not take the session with it.
  process.on('uncaughtException', (error) => console.error(error));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => host.stop());
  {
    using _listener = await listenLocally(address, (socket) => host.accept(socket));
    using _checks = setInterval(() => (host.idleMs > IDLE_MS || !existsSync(address)) && host.stop(), CHECK_MS);
    await host.stopped;
  }
  await host.close();
}

interface Prepared {
  session: Session;
  call: ToolCall;
  options: CallOptions;
}

class Host {
  readonly #settings: Settings;
  readonly #stop = new AbortController();
  readonly stopped = new Promise((resolve) => this.#stop.signal.addEventListener('abort', resolve));
  /** Made by the first command, whose settings choose the browser. */
  #first: (Origin & { session: Session }) | undefined;
  /** Commands run one at a time, since each brings its own folder and secrets. */
  #queue: Promise<void> = Promise.resolve();
  #commands = 0;
  #usedAt = Date.now();

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  get idleMs(): number {
    return this.#commands > 0 ? 0 : Date.now() - this.#usedAt;
  }

  stop(): void {
    this.#stop.abort();
  }

  async close(): Promise<void> {
    await this.#queue;
    await this.#first?.session.app.close();
  }

  accept(socket: Socket): void {
    const gone = new AbortController();
    let takeLine: ((line: string | undefined) => void) | undefined;
    const signal = AbortSignal.any([gone.signal, this.#stop.signal]);
    socket.once('close', () => gone.abort());
    signal.addEventListener('abort', () => takeLine?.(undefined));
    const readLine = () => {
      send(socket, { kind: 'read-line' });
      return new Promise<string | undefined>((resolve) => {
        takeLine = resolve;
        if (signal.aborted) resolve(undefined);
      });
    };
    onMessage<Request>(socket, (request) => {
      if (request.kind === 'line') takeLine?.(request.line);
      else if (request.kind === 'stop') this.stop();
      else if (request.kind === 'status')
        send(socket, {
          kind: 'status',
          pid: process.pid,
          version: manifest.version,
          idleSeconds: Math.round(this.idleMs / 1000),
        });
      else {
        const write = (kind: 'out' | 'err') => (text: string) => send(socket, { kind, text });
        const terminal = { out: write('out'), err: write('err'), interactive: request.interactive, readLine };
        this.#commands++;
        this.#queue = this.#queue.then(async () => {
          if (signal.aborted) socket.destroy();
          else await this.#run(request, socket, terminal, signal);
          this.#commands--;
          this.#usedAt = Date.now();
        });
      }
    });
  }

  async #run(command: Command, socket: Socket, terminal: Terminal, signal: AbortSignal): Promise<void> {
    const ownFolder = process.cwd();
    try {
      process.chdir(command.cwd);
      const prepared = this.#prepare(command);
      if (!('call' in prepared)) return send(socket, { kind: 'declined', ...prepared });
      send(socket, { kind: 'started' });
      const { session, call, options } = prepared;
      const code = await new Caller(new Dispatcher(session), session.app, signal, terminal, options).one(call);
      send(socket, { kind: 'exit', code });
    } catch (error) {
      terminal.err(`deskhand: ${explain(error)}`);
      send(socket, { kind: 'exit', code: 2 });
    } finally {
      process.chdir(ownFolder);
    }
  }

  /** The command's call, with a session under the command's own settings; or why it cannot run here. */
  #prepare({ version, argv: given, env, pid, cwd }: Command): Prepared | { reason?: string } {
    const { home, session: name } = this.#settings;
    const declined = (why: string) => ({
      reason: `The session ${name} ${why}, so this command ran by itself, without its tabs. Use another --session, or: deskhand session stop ${name}`,
    });
    if (version !== manifest.version) return declined(`is of Deskhand ${manifest.version}`);
    const argv = callWords(given);
    if (!argv) return {};
    const { settings: read, rest } = readSettings(splitCall(argv).others, env);
    if (rest.includes('--help') || rest.includes('-h') || read.home !== home || read.session !== name) return {};
    const { call, settings, options } = readCall(rest, read, argv, env);
    if (!call) return {};
    renewXauthority(env);
    this.#first ??= { settings, env, session: new Session(settings) };
    const conflict = conflictBetween(this.#first, { settings, env });
    if (conflict) return declined(`was started with another ${conflict}`);
    return { session: this.#first.session.forCommand(settings, { pid, cwd }), call, options };
  }
}
