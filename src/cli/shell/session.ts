// `deskhand session`
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { DeskhandError } from '../../core/error.ts';
import { connectLocally } from '../../core/local-socket.ts';
import { homeFolder } from '../../core/settings/home.ts';
import { isSessionName } from '../../core/settings/session-name.ts';
import type { Settings } from '../../core/settings/settings.ts';
import { table } from '../subcommands.ts';
import { addressFile, onMessage, type Status, send } from './protocol.ts';

export const USAGE = `Usage: deskhand session COMMAND

Single commands share a session, which keeps their tabs, refs and started profiles. --session NAME chooses another.
A session starts with its first command, and ends after 30 idle minutes.

  list [--json]
  stop [NAME]     End it, and close its tabs
  serve           Run it in the foreground`;

export async function run([command, ...words]: string[], settings: Settings): Promise<void> {
  const [word, stray] = words;
  if (command === 'serve' && !word) return (await import('./host.ts')).hostSession(settings);
  if (command === 'list' && !stray && (word ?? '--json') === '--json') return list(settings, word !== undefined);
  const name = word ?? settings.session;
  if (command !== 'stop' || stray || !isSessionName(name))
    throw new DeskhandError('bad_argument', 'Say what to do.', USAGE);
  const socket = await connectLocally(addressFile(settings.home, name));
  if (!socket) return console.log(`The session ${name} is not running.`);
  send(socket, { kind: 'stop' });
  // Its end of the socket closes as its process ends.
  await once(socket.resume(), 'close').catch(() => {});
  console.log(`Stopped the session ${name}.`);
}

async function list(settings: Settings, json: boolean): Promise<void> {
  const files = readdirSync(homeFolder(settings, 'sessions')).filter((file) => file.endsWith('.json'));
  const found = await Promise.all(files.toSorted().map((file) => statusOf(settings, basename(file, '.json'))));
  const sessions = found.filter((status) => status !== undefined);
  const rows = sessions.map(({ name, pid, idle_seconds }) => [name, `${pid}`, `${Math.floor(idle_seconds / 60)} min`]);
  console.log(
    json ? JSON.stringify(sessions) : rows[0] ? table(['NAME', 'PROCESS', 'IDLE'], rows) : 'No session is running.',
  );
}

async function statusOf({ home }: Settings, name: string) {
  const socket = await connectLocally(addressFile(home, name));
  if (!socket) return undefined;
  send(socket, { kind: 'status' });
  const status = await new Promise<Status | undefined>((resolve) => {
    onMessage<Status>(
      socket.once('close', () => resolve(undefined)),
      resolve,
    );
  });
  socket.destroy();
  return status && { name, pid: status.pid, version: status.version, idle_seconds: status.idleSeconds };
}
