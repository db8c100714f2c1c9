import { closeSync } from 'node:fs';
import { Socket } from 'node:net';
import { finished } from 'node:stream/promises';
import type { Deadline } from '../../../../core/deadline.ts';
import { DeskhandError } from '../../../../core/error.ts';

const TEXT_TYPES = ['text/plain;charset=utf-8', 'text/plain', 'UTF8_STRING'];
/** Clipboard managers refill an empty clipboard, so it holds this instead. */
const EMPTY: Contents = new Map([['application/x-deskhand-empty', Buffer.alloc(0)]]);
/** Keeps a text out of a clipboard manager's history. */
const SECRET_HINT = ['x-kde-passwordManagerHint', Buffer.from('secret')] as const;
/** X11's ways of asking about the clipboard, which hold no data. */
const NOT_DATA = /^(TARGETS|MULTIPLE|TIMESTAMP|SAVE_TARGETS|DELETE)$/;
const MAX_SAVED_BYTES = 256 * 2 ** 20;
const TRANSFER_TIMEOUT_MS = 5_000;
const PASTE_TIMEOUT_MS = 5_000;

/** The same thing in each of its types. */
type Contents = Map<string, Buffer>;

/** A desktop's way to the clipboard. Data goes through pipes. */
export interface Selection {
  /** The types that the clipboard has now, and whether it still is what `offer` put there. */
  current(): Promise<{ types: string[]; ours: boolean }>;
  /** A pipe to read that type from; undefined if the clipboard lacks it after all. */
  open(type: string): Promise<number | undefined>;
  /** Takes the clipboard over. Returns once programs have been told, and the desktop has taken its own copy. */
  offer(types: string[], write: (type: string, fd: number) => Promise<void>): Promise<void>;
}

export class Clipboard {
  readonly #selection: Selection;
  #offered = EMPTY;
  #onRead: (() => void) | undefined;

  constructor(selection: Selection) {
    this.#selection = selection;
  }

  setText(text: string | undefined): Promise<void> {
    return this.#offer(text === undefined ? EMPTY : textContents(text));
  }

  /**
   * Has the text on the clipboard while `paste` runs, until a program has read it and `settle` has returned. Then it
   * puts back what was there, in all its types.
   */
  async lend(text: string, deadline: Deadline, paste: () => Promise<void>, settle: () => Promise<unknown>) {
    const saved = await deadline.race(this.#save());
    try {
      await this.#offer(textContents(text).set(...SECRET_HINT));
      const read = new Promise<true>((resolve) => {
        this.#onRead = () => resolve(true);
      });
      await paste();
      if (!(await deadline.atMost(PASTE_TIMEOUT_MS, read))) {
        const cause =
          'This text cannot be typed with the keys of the layout, and the program did not take it as a paste.';
        throw new DeskhandError('failed', cause, 'Put the caret in a text field first.', { sent: 'partly' });
      }
      await settle();
    } finally {
      // What the person has copied meanwhile stays.
      if ((await this.#selection.current()).ours) await this.#offer(saved);
    }
  }

  async #save(): Promise<Contents> {
    const { types, ours } = await this.#selection.current();
    if (ours) return this.#offered;
    const saved: Contents = new Map();
    let room = MAX_SAVED_BYTES;
    for (const type of types.filter((each) => !NOT_DATA.test(each))) {
      const fd = await this.#selection.open(type);
      if (fd === undefined) continue;
      const data = await readPipe(fd, room);
      room -= data.length;
      saved.set(type, data);
    }
    return saved.size > 0 ? saved : EMPTY;
  }

  #offer(contents: Contents): Promise<void> {
    this.#offered = contents;
    this.#onRead = undefined;
    return this.#selection.offer([...contents.keys()], async (type, fd) => {
      const onRead = this.#onRead;
      await writePipe(fd, contents.get(type) ?? Buffer.alloc(0));
      if (TEXT_TYPES.includes(type)) onRead?.();
    });
  }
}

function textContents(text: string): Contents {
  const data = Buffer.from(text);
  return new Map(TEXT_TYPES.map((type) => [type, data]));
}

async function readPipe(fd: number, limit: number): Promise<Buffer> {
  const pipe = new Socket({ fd, readable: true, writable: false });
  const refuse = (why: string) => {
    const cause = `This text must be pasted, and what is on the clipboard cannot be kept meanwhile: ${why}.`;
    pipe.destroy(new DeskhandError('unavailable', cause, 'Ask the person before you empty the clipboard.'));
  };
  pipe.setTimeout(TRANSFER_TIMEOUT_MS, () => refuse('its program does not answer'));
  const chunks: Buffer[] = [];
  for await (const chunk of pipe) {
    chunks.push(chunk);
    if (pipe.bytesRead > limit) refuse('it is too large');
  }
  return Buffer.concat(chunks);
}

/** A reader that goes away, or that gave us something other than a pipe, gets nothing. */
async function writePipe(fd: number, data: Buffer): Promise<void> {
  let pipe: Socket;
  try {
    pipe = new Socket({ fd, readable: false, writable: true });
  } catch {
    return closeSync(fd);
  }
  pipe.setTimeout(TRANSFER_TIMEOUT_MS, () => pipe.destroy()).write(data, () => pipe.destroy());
  await finished(pipe).catch(() => {});
}
