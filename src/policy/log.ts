import { randomUUID } from 'node:crypto';
import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../core/error.ts';
import { homeFolder } from '../core/settings/home.ts';
import type { Settings } from '../core/settings/settings.ts';
import { clip, escapeLineBreaks } from '../core/text.ts';
import type { Secrets } from './secrets.ts';

/** The log is two files of at most this size: the one being written, and the one before it. */
const MAX_FILE_BYTES = 5_000_000;
const CURRENT = 'log.jsonl';
const PREVIOUS = 'log.1.jsonl';
/** Ends the name of the file that holds one write's line while it runs. */
const RUNNING = '.running';

export interface LogEntry {
  time: string;
  tool: string;
  target: string;
  outcome: string;
}

interface Logger {
  settings: Settings;
  secrets: Secrets;
}

function lineOf(secrets: Secrets, entry: Omit<LogEntry, 'time'>): string {
  const target = clip(secrets.redact(entry.target), 300).toWellFormed();
  return `${escapeLineBreaks(JSON.stringify({ time: new Date().toISOString(), ...entry, target }))}\n`;
}

/** Notes a write until the result is disposed of, so that the log shows it even if the server is killed meanwhile. */
export function noteRunning({ settings, secrets }: Logger, tool: string, target: string): Disposable | undefined {
  const line = lineOf(secrets, { tool, target, outcome: 'unconfirmed (still running, or the server was killed)' });
  try {
    const file = join(homeFolder(settings), `log.${randomUUID()}${RUNNING}`);
    writeFileSync(file, line, { mode: 0o600 });
    return { [Symbol.dispose]: () => rmSync(file, { force: true }) };
  } catch {
    // `recordWrite` reports a log that cannot be written.
    return undefined;
  }
}

export function recordWrite({ settings, secrets }: Logger, entry: Omit<LogEntry, 'time'>): void {
  const line = lineOf(secrets, entry);
  try {
    const file = join(homeFolder(settings), CURRENT);
    const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
    if (size + Buffer.byteLength(line) > MAX_FILE_BYTES) renameSync(file, join(settings.home, PREVIOUS));
    appendFileSync(file, line, { mode: 0o600 });
  } catch (error) {
    // The action is already done, so a logging error must not make the call fail.
    console.error(`deskhand: cannot write the log: ${messageOf(error)}`);
  }
}

/** Oldest first. Skips a line that a crash or a full disk cut short. */
export function readLog(settings: Settings): LogEntry[] {
  const { home } = settings;
  const running = existsSync(home) ? readdirSync(home).filter((name) => name.endsWith(RUNNING)) : [];
  const entries = [PREVIOUS, CURRENT].flatMap((name) => entriesIn(join(home, name)));
  for (const entry of running.flatMap((name) => entriesIn(join(home, name)))) {
    entries.splice(entries.findLastIndex(({ time }) => time <= entry.time) + 1, 0, entry);
  }
  return entries;
}

function entriesIn(file: string): LogEntry[] {
  return (existsSync(file) ? readFileSync(file, 'utf8').split('\n') : []).flatMap((line) => {
    try {
      return [JSON.parse(line.slice(line.lastIndexOf('{"time":'))) as LogEntry];
    } catch {
      return [];
    }
  });
}
