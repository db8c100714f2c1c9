import type { SelectionRequest, XEvent } from 'x11';
import type { Deadline } from '../../../core/deadline.ts';
import { DeskhandError } from '../../../core/error.ts';
import type { Link } from './link.ts';

const REPLACE = 0;
const APPEND = 2;
/** A request holds at most 256 KB; a property can be built up to any size. */
const REQUEST_BYTES = 250_000;
const HAND_OVER_MS = 800;

/** On X11 the clipboard is a promise by its owner to hand the text to whoever asks. */
export class Clipboard {
  readonly #link: Link;
  #held: { text: string; since: number } | undefined;

  constructor(link: Link) {
    this.#link = link;
    link.x.on('event', (event: XEvent) => {
      // The program that asked may be gone by now, and then nobody is left to tell.
      if (event.name === 'SelectionRequest') this.#answer(event).catch(() => {});
    });
  }

  async set(text: string | undefined, deadline: Deadline): Promise<void> {
    const link = this.#link;
    const since = await link.time(deadline);
    const owner = text === undefined ? 0 : link.window;
    this.#held = text === undefined ? undefined : { text, since };
    link.x.SetSelectionOwner(owner, link.atoms.CLIPBOARD, since);
    if ((await link.ask(link.x.GetSelectionOwner, link.atoms.CLIPBOARD)) !== owner) {
      throw new DeskhandError('failed', 'Another program took the clipboard at the same moment.', 'Try again.');
    }
  }

  /** Lets the desktop's clipboard manager, if there is one, keep the text after this process has ended. */
  async handOver(deadline: Deadline): Promise<void> {
    const link = this.#link;
    const { CLIPBOARD, CLIPBOARD_MANAGER, SAVE_TARGETS } = link.atoms;
    if (!this.#held || (await link.ask(link.x.GetSelectionOwner, CLIPBOARD)) !== link.window) return;
    const saved = (event: XEvent) => event.name === 'SelectionNotify' && event.selection === CLIPBOARD_MANAGER;
    const { since } = this.#held;
    await link.next(saved, HAND_OVER_MS, deadline, () =>
      link.x.ConvertSelection(link.window, CLIPBOARD_MANAGER, SAVE_TARGETS, 0, since),
    );
  }

  async #answer({ requestor, selection, target, property, time }: SelectionRequest): Promise<void> {
    const { x, atoms } = this.#link;
    // Very old programs name no property, and expect the target's own.
    const into = property || target;
    const given =
      selection === atoms.CLIPBOARD &&
      (target === atoms.MULTIPLE ? await this.#giveEach(requestor, into) : this.#give(requestor, target, into));
    x.SendEvent(requestor, 0, 0, {
      name: 'SelectionNotify',
      time,
      requestor,
      selection,
      target,
      property: given ? into : 0,
    });
  }

  async #giveEach(requestor: number, property: number): Promise<boolean> {
    const pairs = await this.#link.numbers(requestor, property);
    for (let at = 0; at + 1 < pairs.length; at += 2) {
      if (!this.#give(requestor, pairs[at] ?? 0, pairs[at + 1] ?? 0)) pairs[at + 1] = 0;
    }
    this.#link.x.ChangeProperty(REPLACE, requestor, property, this.#link.atoms.ATOM_PAIR, 32, pairs);
    return true;
  }

  #give(requestor: number, target: number, property: number): boolean {
    if (!this.#held) return false;
    const { x, atoms } = this.#link;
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
