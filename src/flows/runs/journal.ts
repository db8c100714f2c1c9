// What has become of each row of a run. A line is on the disk before the write that it announces.
import { randomBytes } from 'node:crypto';
import {
  appendFileSync,
  closeSync,
  existsSync,
  fdatasyncSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
} from 'node:fs';
import { join } from 'node:path';
import { createFile } from '../../core/atomic-write.ts';
import { DeskhandError } from '../../core/error.ts';
import { homeFolder } from '../../core/settings/home.ts';
import type { Settings } from '../../core/settings/settings.ts';
import { clip, quote } from '../../core/text.ts';
import type { Input } from '../inputs.ts';

const JOURNAL_FORMAT = 1;
const OPEN = '.open.jsonl';
const CLOSED = '.closed.jsonl';

/** The journal's first line. */
export interface RunHeader {
  flow: string;
  profile: string;
  /** The path of the rows' file. */
  rows?: string;
  /** The values that were given for all rows, without the secret ones. */
  inputs: Input[];
  /** The inputs whose values tell one row from another, and a digest of those values in all rows. */
  keyedBy: string[];
  digest: string;
}

export interface RowRecord {
  /** Made from the row's values and not from its position, so that the file can be corrected or sorted. */
  row: string;
  /** `unconfirmed` is written before the row's first write, and stands unless a later line replaces it. */
  outcome: 'done' | 'failed' | 'unconfirmed' | 'not run';
  step?: number;
  /** Set on a failed row of which nothing was stored or sent. It may be tried again. */
  unsent?: boolean;
  error?: string;
  /** What its steps named with `as`. */
  values?: Record<string, string>;
  /** For a failed row: a digest of the flow's steps, the page that it was left on, and its picture's file name. */
  flow?: string;
  url?: string;
  picture?: string;
}

const folderOf = (settings: Settings) => homeFolder(settings, 'flows', 'runs');

export class Journal implements Disposable {
  readonly id: string;
  readonly header: RunHeader;
  readonly #path: string;
  readonly #rows = new Map<string, RowRecord>();
  #last: RowRecord | undefined;
  #file: number | undefined;

  private constructor(id: string, path: string) {
    const [first = '', ...lines] = readFileSync(path, 'utf8').split('\n');
    const header = parseLine<RunHeader & { format: number }>(first);
    if (header?.format !== JOURNAL_FORMAT)
      throw new DeskhandError(
        'unavailable',
        `The journal ${path} is damaged, or is of a newer Deskhand.`,
        'No row was run.',
      );
    this.id = id;
    this.header = header;
    this.#path = path;
    // A power cut can tear only a line that was not yet flushed, and no write had followed that.
    for (const record of lines.map(parseLine<RowRecord>)) if (record) this.#remember(record);
  }

  static async create(settings: Settings, header: RunHeader): Promise<Journal> {
    const id = `${new Date().toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-')}-${randomBytes(3).toString('hex')}`;
    const path = join(folderOf(settings), id + OPEN);
    await createFile(path, `${JSON.stringify({ format: JOURNAL_FORMAT, ...header })}\n`);
    return new Journal(id, path);
  }

  static open(settings: Settings, given: string): Journal {
    const id = given.trim();
    const paths = /^[\w-]+$/.test(id) ? [OPEN, CLOSED].map((ending) => join(folderOf(settings), id + ending)) : [];
    const path = paths.find((each) => existsSync(each));
    if (path) return new Journal(id, path);
    throw new DeskhandError('not_found', `There is no run ${quote(clip(id, 80))}.`);
  }

  /** The runs that have a row which is not done, newest first. */
  static *unfinished(settings: Settings): Generator<Journal> {
    const files = readdirSync(folderOf(settings)).filter((file) => file.endsWith(OPEN));
    for (const file of files.toSorted().reverse()) yield Journal.open(settings, file.slice(0, -OPEN.length));
  }

  get last(): RowRecord | undefined {
    return this.#last;
  }

  recordOf(row: string): RowRecord | undefined {
    return this.#rows.get(row);
  }

  append(record: RowRecord): void {
    if (this.#file === undefined) {
      this.#file = openSync(this.#path, 'a');
      // The last line may be torn.
      appendFileSync(this.#file, '\n');
    }
    appendFileSync(this.#file, `${JSON.stringify(record)}\n`);
    if (record.outcome === 'unconfirmed') fdatasyncSync(this.#file);
    this.#remember(record);
  }

  /** From now on, the same flow on the same rows is a new run. */
  close(): void {
    if (this.#path.endsWith(OPEN)) renameSync(this.#path, this.#path.slice(0, -OPEN.length) + CLOSED);
  }

  [Symbol.dispose](): void {
    if (this.#file === undefined) return;
    fdatasyncSync(this.#file);
    closeSync(this.#file);
    this.#file = undefined;
  }

  #remember(record: RowRecord): void {
    this.#rows.set(record.row, record);
    this.#last = record;
  }
}

function parseLine<T>(line: string): T | undefined {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
