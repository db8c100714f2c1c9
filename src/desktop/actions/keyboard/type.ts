import { DeskhandError, messageOf } from '../../../core/error.ts';
import type { DesktopContext } from '../../context.ts';
import type { DesktopWindow } from '../../platform/platform.ts';
import type { Batch } from '../batch/batch.ts';
import { mayPressButton } from './press.ts';
import { type KeyboardTarget, requireResponding, whileFocused } from './target.ts';
import { detectTextEntry, isKnownTextEntry } from './text-entry.ts';

/** Up to 64 characters; or Enter or Tab alone, since they often move the focus. */
const CHUNK = /^(?:[\n\t]|[^\n\t]{1,64})/u;
const CHARACTER = /^./su;
/** Waiting for every repeated key of a longer text could take minutes, so it is sent at full speed. */
const MAX_PACED_LENGTH = 100;
/** On a busy machine a late frame can spoil an attempt to detect text entry. Each one overlaps a wait for a repeat. */
const MAX_DETECTIONS = 5;

/** Turns line ends into `\n`, and refuses characters that no key can type. */
export function toTypeable(text: string): string {
  const lines = text.replace(/\r\n?/g, '\n');
  const bad = /(?![\n\t])[\p{Cc}\p{Cs}]/u.exec(lines);
  if (!bad) return lines;
  const code = bad[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  const cause = `text: expected characters that can be typed, got U+${code} at position ${bad.index}.`;
  throw new DeskhandError(
    'bad_argument',
    cause,
    'Press keys such as Escape or Backspace with mode "hotkey", or a press step.',
  );
}

/** Fills in the secrets that may be typed in that window's program, and refuses any other. */
export function withSecrets({ app }: DesktopContext, text: string, window: DesktopWindow | undefined): string {
  return app.secrets.fill(text, { programs: window ? [window.processName, window.className] : [] });
}

/** Types one text in chunks, for as long as the target keeps the focus. */
export class Typing {
  readonly #batch: Batch;
  readonly #target: KeyboardTarget;
  readonly #text: string;
  #sent = 0;

  constructor(batch: Batch, target: KeyboardTarget, text: string) {
    this.#batch = batch;
    this.#target = target;
    this.#text = text;
  }

  /** `delayMs` is the pause between characters. `chordFollows` means that the text is not the last of the input. */
  async run({ delayMs = 0, chordFollows = false }): Promise<void> {
    const { desktop } = this.#batch;
    const { platform, pacing, call } = desktop;
    const { window } = this.#target;
    let paced = this.#text.length <= MAX_PACED_LENGTH && !isKnownTextEntry(desktop, this.#target);
    let detections = 0;
    while (this.#sent < this.#text.length) {
      const rest = this.#text.slice(this.#sent);
      let wanted = (delayMs > 0 ? CHARACTER : CHUNK).exec(rest)?.[0] ?? '';
      if (delayMs > 0 && this.#sent > 0) await call.deadline.sleep(delayMs);
      if (paced && window) {
        wanted = prefixWithoutRepeats(wanted);
        await pacing.waitBeforeKeys(window, [...wanted], call.deadline);
      }
      if (rest === '\n') await pacing.waitForValidation(call.deadline);
      const chunk = await platform.input.prepareKeyboard(wanted, call.deadline);
      const send = () => this.#send(chunk, paced, chordFollows);
      const repeatsLater = [...chunk].some((key) => rest.includes(key, chunk.length));
      if (paced && window && repeatsLater && detections++ < MAX_DETECTIONS) {
        paced = !(await detectTextEntry(desktop, window, send));
      } else {
        await send();
      }
    }
  }

  /** The error, with how much of the text had been sent. */
  withProgress(cause: unknown): unknown {
    if (this.#text === '') return cause;
    const known = cause instanceof DeskhandError ? cause : undefined;
    const count = `${[...this.#text.slice(0, this.#sent)].length} of ${[...this.#text].length} characters were sent.`;
    return new DeskhandError(known?.code ?? 'failed', `${messageOf(cause)} ${count}`, known?.remedy, { cause });
  }

  async #send(chunk: string, mayPressButtons: boolean, chordFollows: boolean): Promise<void> {
    const { desktop } = this.#batch;
    const { platform, pacing, call } = desktop;
    const { window } = this.#target;
    await whileFocused(desktop, this.#target, () => platform.input.type(chunk, call.deadline));
    this.#sent += chunk.length;
    call.recordInput(this.#sent < this.#text.length || chordFollows ? 'partly' : 'yes');
    await requireResponding(this.#batch, this.#target);
    if (chunk === '\n' && mayPressButton(chunk, window)) this.#batch.expectButton();
    if (window) pacing.recordText(window);
    if (window && mayPressButtons && chunk !== '\t') pacing.recordKeys(window, [...chunk]);
  }
}

function prefixWithoutRepeats(text: string): string {
  const keys = [...text];
  const firstRepeat = keys.findIndex((key, at) => keys.indexOf(key) < at);
  return firstRepeat < 0 ? text : keys.slice(0, firstRepeat).join('');
}
