// A shell command's side of a session. It is all that a command loads once its session is running.
import { writeSync } from 'node:fs';
import manifest from '../../../package.json' with { type: 'json' };
import { connectLocally } from '../../core/local-socket.ts';
import { absolutePath } from '../../core/settings/absolute-path.ts';
import { defaultHome, thisMachine } from '../../core/settings/default-home.ts';
import { isSessionName } from '../../core/settings/session-name.ts';
import { addressFile, DEFAULT_SESSION, onMessage, type Response, send } from './protocol.ts';

/** An exit code; or why the session did not take the command, in which case nothing has been done. */
export type Delivery = number | 'no session' | { declined: string | undefined };

/** The last value of a setting, by a rough reading of the words. The session reads them properly, and compares. */
function settingIn(argv: string[], name: string): string | undefined {
  const at = argv.findLastIndex((word) => word === `--${name}` || word.startsWith(`--${name}=`));
  const given = at < 0 ? process.env[`DESKHAND_${name.toUpperCase()}`] : (argv[at]?.split(/=(.*)/s)[1] ?? argv[at + 1]);
  return given?.trim() || undefined;
}

/** Hands a command to the session that its words name, if that is running. */
export function deliverToRunning(argv: string[]): Promise<Delivery> {
  const [home, session = DEFAULT_SESSION] = [settingIn(argv, 'home'), settingIn(argv, 'session')];
  if (!isSessionName(session)) return Promise.resolve('no session');
  return deliver(addressFile(home ? absolutePath(home) : defaultHome(thisMachine()), session), argv);
}

export async function deliver(address: string, argv: string[]): Promise<Delivery> {
  const socket = await connectLocally(address);
  if (!socket) return 'no session';
  // Asking whether there is a terminal loads a module, and matters only with `--confirm ask`.
  const mayAsk = [...argv, process.env.DESKHAND_CONFIRM ?? ''].some((word) => /(^|=)ask$/i.test(word.trim()));
  const interactive = mayAsk && process.getBuiltinModule('node:tty').isatty(0);
  const { env, pid } = process;
  send(socket, { kind: 'command', version: manifest.version, argv, cwd: process.cwd(), env, pid, interactive });
  return new Promise((resolve) => {
    let started = false;
    onMessage<Response>(socket, async (message) => {
      if (message.kind === 'started') started = true;
      else if (message.kind === 'out' || message.kind === 'err') print(message.kind === 'out' ? 1 : 2, message.text);
      else if (message.kind === 'read-line') send(socket, { kind: 'line', line: await readLine() });
      else if (message.kind === 'exit' || message.kind === 'declined') {
        started = false;
        resolve(message.kind === 'exit' ? message.code : { declined: message.reason });
        socket.destroy();
      }
    });
    socket.once('close', () => {
      if (started)
        print(
          2,
          'deskhand: The session ended during the command. Its input may have been sent; check before repeating it.',
        );
      resolve(started ? 1 : 'no session');
    });
  });
}

/** Setting up `process.stdout` takes longer than most commands do. A reader that has gone, such as `head`, is no error. */
function print(descriptor: 1 | 2, text: string): void {
  // A Windows console takes UTF-8 only through Node's own stream.
  if (process.platform === 'win32') return void (descriptor === 1 ? process.stdout : process.stderr).write(`${text}\n`);
  for (let bytes = Buffer.from(`${text}\n`); bytes.length > 0; ) {
    try {
      bytes = bytes.subarray(writeSync(descriptor, bytes));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') return;
    }
  }
}

async function readLine(): Promise<string | undefined> {
  using lines = process.getBuiltinModule('node:readline').createInterface({ input: process.stdin });
  return (await lines[Symbol.asyncIterator]().next()).value;
}
