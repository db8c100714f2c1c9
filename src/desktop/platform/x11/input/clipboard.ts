import type { SelectionRequest, XEvent } from 'x11';
import type { Deadline } from '../../../../core/deadline.ts';
import { DeskhandError } from '../../../../core/error.ts';
import type { XConnection } from '../connection.ts';

const REPLACE = 0;
const APPEND = 2;
/** A request holds at most 256 KB; a property can be built up to any size. */
const REQUEST_BYTES = 250_000;
const HAND_OVER_MS = 800;

/** X11 stores no clipboard data: the owner of the CLIPBOARD selection sends it to each program that asks. */
export class Clipboard {
  readonly #connection: XConnection;
  #held: { text: string; since: number } | undefined;

  constructor(connection: XConnection) {
    this.#connection = connection;
    connection.x.on('event', (event: XEvent) => {
      // This fails only if the requesting program has gone, so there is no one to report to.
      if (event.name === 'SelectionRequest') this.#answer(event).catch(() => {});
    });
  }

  async set(text: string | undefined, deadline: Deadline): Promise<void> {
    const connection = this.#connection;
    const since = await connection.time(deadline);
    const owner = text === undefined ? 0 : connection.window;
    this.#held = text === undefined ? undefined : { text, since };
    connection.x.SetSelectionOwner(owner, connection.atoms.CLIPBOARD, since);
    if ((await connection.request(connection.x.GetSelectionOwner, connection.atoms.CLIPBOARD)) !== owner) {
      throw new DeskhandError('failed', 'Another program took the clipboard at the same moment.', 'Try again.');
    }
  }

  /** Lets the desktop's clipboard manager, if there is one, keep the text after this process has ended. */
  async handOver(deadline: Deadline): Promise<void> {
    const connection = this.#connection;
    const { CLIPBOARD, CLIPBOARD_MANAGER, SAVE_TARGETS } = connection.atoms;
    if (!this.#held || (await connection.request(connection.x.GetSelectionOwner, CLIPBOARD)) !== connection.window)
      return;
    const saved = (event: XEvent) => event.name === 'SelectionNotify' && event.selection === CLIPBOARD_MANAGER;
    const { since } = this.#held;
    await connection.waitForEvent(saved, HAND_OVER_MS, deadline, () =>
      connection.x.ConvertSelection(connection.window, CLIPBOARD_MANAGER, SAVE_TARGETS, 0, since),
    );
  }

  async #answer({ requestor, selection, target, property, time }: SelectionRequest): Promise<void> {
    const { x, atoms } = this.#connection;
    // Very old programs name no property, and expect the target's own.
    const into = property || target;
    const given =
      selection === atoms.CLIPBOARD &&
      (target === atoms.MULTIPLE
        ? await this.#convertMultiple(requestor, into)
        : this.#convert(requestor, target, into));
    x.SendEvent(requestor, 0, 0, {
      name: 'SelectionNotify',
      time,
      requestor,
      selection,
      target,
      property: given ? into : 0,
    });
  }

  async #convertMultiple(requestor: number, property: number): Promise<boolean> {
    const pairs = await this.#connection.propertyNumbers(requestor, property);
    for (let at = 0; at + 1 < pairs.length; at += 2) {
      if (!this.#convert(requestor, pairs[at] ?? 0, pairs[at + 1] ?? 0)) pairs[at + 1] = 0;
    }
    this.#connection.x.ChangeProperty(REPLACE, requestor, property, this.#connection.atoms.ATOM_PAIR, 32, pairs);
    return true;
  }

  #convert(requestor: number, target: number, property: number): boolean {
    if (!this.#held) return false;
    const { x, atoms } = this.#connection;
    const { text, since } = this.#held;
    const texts = [atoms.UTF8_STRING, atoms['text/plain;charset=utf-8'], atoms['text/plain'], atoms.TEXT, atoms.STRING];
    if (target === atoms.TARGETS) {
      const targets = [atoms.TARGETS, atoms.TIMESTAMP, atoms.MULTIPLE, ...texts];
      x.ChangeProperty(REPLACE, requestor, property, atoms.ATOM, 32, targets);
    } else if (target === atoms.TIMESTAMP) {
      x.ChangeProperty(REPLACE, requestor, property, atoms.INTEGER, 32, [since]);
    } else if (texts.includes(target)) {
      const bytes =
        target === atoms.STRING ? Buffer.from(text.replace(/[\u0100-\u{10ffff}]/gu, '?'), 'latin1') : Buffer.from(text);
      const type = target === atoms.TEXT ? atoms.UTF8_STRING : target;
      for (let at = 0; at === 0 || at < bytes.length; at += REQUEST_BYTES) {
        x.ChangeProperty(
          at === 0 ? REPLACE : APPEND,
          requestor,
          property,
          type,
          8,
          bytes.subarray(at, at + REQUEST_BYTES),
        );
      }
    } else {
      return false;
    }
    return true;
  }
}
