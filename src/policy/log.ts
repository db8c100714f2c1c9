import { appendFileSync, existsSync, readFileSync, renameSync, statSync } from 'node:fs';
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

export interface LogEntry {
  time: string;
  tool: string;
  target: string;
  outcome: string;
}

export function recordWrite(
  { settings, secrets }: { settings: Settings; secrets: Secrets },
  entry: Omit<LogEntry, 'time'>,
): void {
  const target = clip(secrets.redact(entry.target), 300).toWellFormed();
  const line = `${escapeLineBreaks(JSON.stringify({ time: new Date().toISOString(), ...entry, target }))}\n`;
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
  return [PREVIOUS, CURRENT]
    .map((name) => join(settings.home, name))
    .filter((file) => existsSync(file))
    .flatMap((file) => readFileSync(file, 'utf8').split('\n'))
    .flatMap((line) => {
      try {
        return [JSON.parse(line.slice(line.lastIndexOf('{"time":'))) as LogEntry];
      } catch {
        return [];
      }
    });
}
