import { DeskhandError, messageOf } from '../../core/error.ts';
import { type Chord, parseChord } from '../../core/keys.ts';
import { type DesktopContext, nameOf } from '../context.ts';
import type { DesktopWindow } from '../platform/platform.ts';
import { type Aim, aimAt } from './aim.ts';
import { activate, holderOfFocus, notResponding, refuseOwn, refuseUnreachable } from './guards.ts';
import { isKeyLabel, Keypad } from './keypad.ts';
import { point } from './pointing.ts';

/** Up to 64 characters; or Enter or Tab alone, after which the focus is often elsewhere. */
const PIECE = /^(?:[\n\t]|[^\n\t]{1,64})/u;
const CHARACTER = /^./su;
const FIELD_ROLES = ['textbox', 'searchbox', 'combobox', 'spinbutton'];

/** Where keys are to go. `hwnd` without `window` is something that is not listed, such as a launcher. */
export interface Recipient {
  hwnd?: number;
  window?: DesktopWindow;
  field?: Aim;
}

export interface Keys {
  text?: string;
  /** Pressed after the text. */
  chord?: Chord;
  /** The pause before each character but the first. */
  delayMs?: number;
}

/** Line ends become `\n`; anything that no key can type is refused. */
export function typeable(text: string): string {
  const lines = text.replace(/\r\n?/g, '\n');
  const bad = /(?![\n\t])[\p{Cc}\p{Cs}]/u.exec(lines);
  if (!bad) return lines;
  const code = bad[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  const cause = `text: expected characters that can be typed, got U+${code} at position ${bad.index}.`;
  throw new DeskhandError('bad_argument', cause, 'Press keys such as Escape or Backspace with mode "hotkey".');
}

/** Finds where keys would go. It changes nothing. */
export async function recipientOf(
  desktop: DesktopContext,
  { hwnd, ref }: { hwnd?: number; ref?: string },
): Promise<Recipient> {
  const field = ref === undefined ? undefined : await aimAt(desktop, { ref, hwnd });
  let window = field?.window ?? (hwnd === undefined ? undefined : await desktop.window(hwnd));
  const focused = window?.hwnd ?? (await desktop.platform.focusedWindow());
  window ??= (await desktop.windows()).find((each) => each.hwnd === focused);
  if (window) refuseOwn(desktop, window);
  return { hwnd: focused, window, field };
}

export function describeRecipient({ window, field }: Recipient): string {
  return [field?.label, window ? nameOf(window) : 'the desktop'].filter(Boolean).join(' in ');
}

/** Focuses the recipient and sends it the keys, for as long as it keeps the focus. The caller holds the desktop. */
export async function sendKeys(desktop: DesktopContext, recipient: Recipient, keys: Keys): Promise<void> {
  const { text } = keys;
  const { hwnd, window, field } = recipient;
  desktop.call.recordTarget(describeRecipient(recipient));
  if (!window) refuseUnreachable(desktop, 'The focus is on no window');
  if (hwnd === undefined && text) throw new DeskhandError('not_actionable', 'No window has the focus.', 'Pass hwnd.');
  const preparing = preparingKeys(recipient, keys);
  const programs = window ? [window.processName, window.className] : [];
  const filled = typeable(desktop.app.secrets.fill(text ?? '', { programs }));
  if (window && (await desktop.platform.focusedWindow()) !== hwnd) await activate(desktop, window);
  await taken(desktop, recipient);
  if (field) await focusField(desktop, field);
  for (const each of preparing) await press(desktop, recipient, parseChord(each, 'keys'));
  await type(desktop, recipient, { ...keys, text: filled });
}

export function clears({ field }: Recipient, { text, chord }: Keys): boolean {
  return field !== undefined && text === '' && !chord;
}

/** What the field that was named holds now, where its program tells. Toolkits differ in what typing replaces. */
export async function valueIn(desktop: DesktopContext, { field }: Recipient): Promise<string | undefined> {
  if (!field?.control || !field.window) return undefined;
  // The keys have gone out, so a program that does not answer now must not make the call a failure.
  const now = await desktop.platform.accessibility
    .control(field.window, field.control.id, desktop.call.deadline)
    .catch(() => undefined);
  return now?.value && desktop.app.secrets.redact(now.value);
}

/** The keys that come before the text in the field that was named. An empty text empties it. */
function preparingKeys(recipient: Recipient, keys: Keys): string[] {
  const [{ field }, { text }] = [recipient, keys];
  const seenField = field?.role === 'textbox' && !field.control;
  // The click that focuses a field may fall in the middle of what it holds.
  if (text && seenField) return ['End'];
  // Digits that were added to a number would make another number.
  if (text && field?.control?.role === 'spinbutton') return ['mod+a'];
  if (!field || !clears(recipient, keys)) return [];
  if (field.control?.states.includes('readonly'))
    throw new DeskhandError('not_actionable', `${field.label} is read-only.`);
  const selectingAll = ['mod+a', 'Backspace'];
  // In Tk and Motif ctrl+a only goes to the start of the line.
  if (seenField) return [...selectingAll, 'shift+End', 'Delete'];
  if (FIELD_ROLES.includes(field.control?.role ?? '')) return selectingAll;
  throw new DeskhandError('not_actionable', `${field.label} is not a field, so an empty text does not clear it.`);
}

async function focusField(desktop: DesktopContext, field: Aim): Promise<void> {
  const { control, window, label } = field;
  if (control?.states.includes('disabled')) throw new DeskhandError('not_actionable', `${label} is disabled.`);
  if (control?.states.includes('focused')) return;
  if (control && window && (await desktop.platform.accessibility.focus?.(window, control.id, desktop.call.deadline)))
    return;
  // On anything but a field, a click would do more than give it the focus.
  if (control ? !FIELD_ROLES.includes(control.role) : field.role === 'button') {
    throw new DeskhandError('not_actionable', `${label} does not take the keyboard focus.`);
  }
  // A double click would select a word, which the text would then replace.
  await desktop.pastDoubleClick(field.point);
  await point(desktop, field, { kind: 'click', button: 'left', clicks: 1 });
}

async function type(
  desktop: DesktopContext,
  recipient: Recipient,
  { text = '', chord, delayMs = 0 }: Keys,
): Promise<void> {
  const { platform, call } = desktop;
  const { window } = recipient;
  const keypad = desktop.app.use(Keypad);
  const paced = window !== undefined && (await keypad.paces(desktop, window, text));
  const pieces = paced || delayMs > 0 ? CHARACTER : PIECE;
  let done = 0;
  try {
    while (done < text.length) {
      const wanted = pieces.exec(text.slice(done))?.[0] ?? '';
      if (delayMs > 0 && done > 0) await call.deadline.sleep(delayMs);
      if (paced) await keypad.up(desktop, wanted);
      if (wanted === '\n' && done === text.length - 1) await desktop.confirmable();
      const piece = (await platform.prepareTyping?.(wanted, call.deadline)) ?? wanted;
      await desktop.atomically(async () => {
        await requireFocus(desktop, recipient);
        await platform.type(piece, call.deadline);
      });
      done += piece.length;
      call.recordInput(done < text.length || chord ? 'partly' : 'yes');
      await taken(desktop, recipient);
      if (window) desktop.typedInto(window);
      if (paced) keypad.down(window.hwnd, piece);
    }
    if (chord) await press(desktop, recipient, chord);
  } catch (cause) {
    if (text === '') throw cause;
    const known = cause instanceof DeskhandError ? cause : undefined;
    const count = `${[...text.slice(0, done)].length} of ${[...text].length} characters were sent.`;
    throw new DeskhandError(known?.code ?? 'failed', `${messageOf(cause)} ${count}`, known?.remedy, { cause });
  }
}

async function press(desktop: DesktopContext, recipient: Recipient, chord: Chord): Promise<void> {
  const { platform, call } = desktop;
  if (chord.key === 'Enter' || chord.modifiers.includes('alt')) await desktop.confirmable();
  const keypad = desktop.app.use(Keypad);
  const key = chord.modifiers.length === 0 && isKeyLabel(chord.key ?? '') ? chord.key : undefined;
  await keypad.up(desktop, key);
  await platform.prepareTyping?.('', call.deadline);
  await desktop.atomically(async () => {
    await requireFocus(desktop, recipient);
    await platform.press(chord, call.deadline);
  });
  call.recordInput('yes');
  if (recipient.hwnd !== undefined && !(await desktop.inputAcknowledged(recipient.hwnd))) {
    call.notices.push(`${notResponding(recipient.window)} since it got the keys. Do not repeat them.`);
  }
  if (key && recipient.window) keypad.down(recipient.window.hwnd, key);
}

async function requireFocus(desktop: DesktopContext, recipient: Recipient): Promise<void> {
  if ((await desktop.platform.focusedWindow()) === recipient.hwnd) return;
  const cause = `The focus went from ${describeRecipient(recipient)} to ${await holderOfFocus(desktop)}, so nothing more was sent.`;
  throw new DeskhandError('not_actionable', cause);
}

async function taken(desktop: DesktopContext, { hwnd, window }: Recipient): Promise<void> {
  if (hwnd === undefined || (await desktop.inputAcknowledged(hwnd))) return;
  throw new DeskhandError('failed', `${notResponding(window)}.`);
}
