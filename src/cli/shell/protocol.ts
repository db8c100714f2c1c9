// What passes between a shell command and its session: one JSON message on each line of a local socket.
// Every command loads this, so it imports next to nothing.
import type { Socket } from 'node:net';
import { join } from 'node:path';

export const DEFAULT_SESSION = 'default';
/** The commands that run in a session. */
export const SESSION_COMMANDS = ['call', 'browser', 'desktop'];

export interface Command {
  kind: 'command';
  version: string;
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  pid: number;
  /** Whether a person can be asked. */
  interactive: boolean;
}

export type Request = Command | { kind: 'line'; line?: string } | { kind: 'status' } | { kind: 'stop' };

export interface Status {
  kind: 'status';
  pid: number;
  version: string;
  idleSeconds: number;
}

export type Response =
  /** From here on the command may have effects, and must not be sent again. */
  | { kind: 'started' }
  | { kind: 'out' | 'err'; text: string }
  | { kind: 'read-line' }
  | { kind: 'exit'; code: number }
  /** The command is to run in its own process. With no `reason` that is its nature, as for `--help`. */
  | { kind: 'declined'; reason?: string }
  | Status;

export function addressFile(home: string, session: string): string {
  return join(home, 'sessions', `${session.toLowerCase()}.json`);
}

export function send(socket: Socket, message: Request | Response): void {
  socket.write(`${JSON.stringify(message)}\n`);
}

export function onMessage<T extends Request | Response>(socket: Socket, receive: (message: T) => void): void {
  let rest = '';
  socket.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) receive(JSON.parse(line));
  });
  socket.resume();
}
