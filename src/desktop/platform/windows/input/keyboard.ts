import { DeskhandError } from '../../../../core/error.ts';
import { quote } from '../../../../core/text.ts';
import type { Chord, Modifier } from '../../platform.ts';
import { user32 } from '../api.ts';
import { notResponding, RESPONSE_TIMEOUT_MS } from '../preconditions.ts';
import { threadAndProcessOf } from '../processes.ts';
import { classOf, focusedControlOf } from '../window-list.ts';
import { ALL_MODIFIER_KEYS, isExtended, MODIFIER_KEYS, NAMED_KEYS } from './key-codes.ts';
import { type InputEvent, requireInput, sendInput } from './send-input.ts';

const KEYEVENTF_EXTENDEDKEY = 1;
const KEYEVENTF_KEYUP = 2;
const KEYEVENTF_UNICODE = 4;
const MAPVK_VK_TO_VSC = 0;
const EM_REPLACESEL = 0xc2;
/** In the order of their bits in what VkKeyScanEx returns. */
const LAYOUT_MODIFIERS: Modifier[] = ['shift', 'ctrl', 'alt'];

export function holdModifiers(modifiers: Modifier[], down: boolean): void {
  if (modifiers.length === 0) return;
  if (down) requireInput();
  const layout = activeLayout();
  sendInput(modifiers.map((modifier) => keyEvent(MODIFIER_KEYS[modifier], down, layout)));
}

export function press(chord: Chord): void {
  requireInput();
  const layout = activeLayout();
  sendInput([...releaseHeldModifiers(layout), ...chordEvents(chord, layout)]);
}

export function type(text: string): void {
  requireInput();
  const window = user32.GetForegroundWindow();
  const control = focusedControlOf(window);
  // Windows 11's Notepad reads a Unicode key's character asynchronously and gets a later key's, however slowly we type.
  if (classOf(window) === 'Notepad' && classOf(control) === 'RichEditD2DPT') {
    const lines = text.replaceAll('\n', '\r\n');
    if (!user32.SendMessageTimeoutW(control, EM_REPLACESEL, 1, lines, 0, RESPONSE_TIMEOUT_MS, null))
      throw notResponding(window);
    return;
  }
  const layout = activeLayout();
  const events = [...text].flatMap((character) => {
    if (character !== '\n' && character !== '\t') return characterEvents(character);
    return chordEvents({ modifiers: [], key: character === '\n' ? 'Enter' : 'Tab' }, layout);
  });
  sendInput([...releaseHeldModifiers(layout), ...events]);
}

/** Each thread has its own layout, and the one that counts is that of the control with the focus. */
function activeLayout(): number {
  const { threadId } = threadAndProcessOf(focusedControlOf(user32.GetForegroundWindow()));
  // A console window reports its client's thread, which has no layout.
  return user32.GetKeyboardLayout(threadId) || user32.GetKeyboardLayout(0);
}

/** The person may still be holding the keys with which they approved the call. */
function releaseHeldModifiers(layout: number): InputEvent[] {
  return ALL_MODIFIER_KEYS.filter((key) => user32.GetAsyncKeyState(key) < 0).map((key) => keyEvent(key, false, layout));
}

function chordEvents({ modifiers, key }: Chord, layout: number): InputEvent[] {
  const found = key === undefined ? undefined : keyFor(key, modifiers.length > 0, layout);
  if (key !== undefined && !found) {
    if (modifiers.length === 0) return characterEvents(key);
    throw new DeskhandError('bad_argument', `The keyboard layout has no key for ${quote(key)}.`);
  }
  const keys = [...new Set([...modifiers, ...(found?.modifiers ?? [])])].map((modifier) => MODIFIER_KEYS[modifier]);
  if (found) keys.push(found.virtualKey);
  return [
    ...keys.map((each) => keyEvent(each, true, layout)),
    ...keys.toReversed().map((each) => keyEvent(each, false, layout)),
  ];
}

function keyFor(
  key: string,
  shortcut: boolean,
  layout: number,
): { virtualKey: number; modifiers: Modifier[] } | undefined {
  const named = NAMED_KEYS[key];
  if (named) return { virtualKey: named, modifiers: [] };
  // Shortcuts go by these codes even where the key writes a Cyrillic letter, or a digit only with Shift.
  if (shortcut && /^[a-z\d]$/.test(key)) return { virtualKey: key.toUpperCase().charCodeAt(0), modifiers: [] };
  const found = key.length === 1 ? user32.VkKeyScanExW(key.charCodeAt(0), layout) : -1;
  const state = found >> 8;
  if (state < 0 || state >> LAYOUT_MODIFIERS.length) return undefined;
  return { virtualKey: found & 0xff, modifiers: LAYOUT_MODIFIERS.filter((_, bit) => state & (1 << bit)) };
}

function keyEvent(virtualKey: number, down: boolean, layout: number): InputEvent {
  const flags = (isExtended(virtualKey) ? KEYEVENTF_EXTENDEDKEY : 0) | (down ? 0 : KEYEVENTF_KEYUP);
  // Browsers, terminals and remote desktops read the scan code.
  return { flags, virtualKey, scan: user32.MapVirtualKeyExW(virtualKey, MAPVK_VK_TO_VSC, layout) };
}

/** One press for each UTF-16 unit. The layout, Caps Lock and input methods do not affect these. */
function characterEvents(character: string): InputEvent[] {
  return character.split('').flatMap((unit) => [
    { flags: KEYEVENTF_UNICODE, virtualKey: 0, scan: unit.charCodeAt(0) },
    { flags: KEYEVENTF_UNICODE | KEYEVENTF_KEYUP, virtualKey: 0, scan: unit.charCodeAt(0) },
  ]);
}
