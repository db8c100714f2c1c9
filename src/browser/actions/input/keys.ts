// Keys and chords, as the keys of a US keyboard. What is typed does not depend on the machine's own layout.
import { DeskhandError } from '../../../core/error.ts';
import { type Modifier as ModifierName, parseChord } from '../../../core/keys.ts';
import { clip, quote } from '../../../core/text.ts';

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  /** What it types. */
  text?: string;
  /** It is typed with Shift held. */
  shifted?: boolean;
}

const MODIFIER_BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 } as const;
export type Modifier = keyof typeof MODIFIER_BITS;

export interface Chord {
  modifiers: Modifier[];
  key: Key;
}

const KEY_CODES: Record<string, number> = {
  ...{ Backspace: 8, Tab: 9, Enter: 13, Shift: 16, Control: 17, Alt: 18, Pause: 19, CapsLock: 20, Escape: 27 },
  ...{ PageUp: 33, PageDown: 34, End: 35, Home: 36, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 },
  ...{ PrintScreen: 44, Insert: 45, Delete: 46, Meta: 91, ContextMenu: 93, NumLock: 144, ScrollLock: 145 },
  ...{ AudioVolumeMute: 173, AudioVolumeDown: 174, AudioVolumeUp: 175 },
  ...{ MediaTrackNext: 176, MediaTrackPrevious: 177, MediaStop: 178, MediaPlayPause: 179 },
  ...Object.fromEntries(Array.from({ length: 24 }, (_, index) => [`F${index + 1}`, 112 + index])),
};

const MODIFIERS: Record<ModifierName, Modifier> = { ctrl: 'Control', shift: 'Shift', alt: 'Alt', meta: 'Meta' };

/** Code, key code, and the characters without and with Shift. */
const PRINTING: [string, number, string][] = [
  ['Space', 32, ' '],
  ['Semicolon', 186, ';:'],
  ['Equal', 187, '=+'],
  ['Comma', 188, ',<'],
  ['Minus', 189, '-_'],
  ['Period', 190, '.>'],
  ['Slash', 191, '/?'],
  ['Backquote', 192, '`~'],
  ['BracketLeft', 219, '[{'],
  ['Backslash', 220, '\\|'],
  ['BracketRight', 221, ']}'],
  ['Quote', 222, `'"`],
  ...[...')!@#$%^&*('].map((sign, digit): [string, number, string] => [`Digit${digit}`, 48 + digit, digit + sign]),
  ...[...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].map((capital): [string, number, string] => [
    `Key${capital}`,
    capital.charCodeAt(0),
    capital.toLowerCase() + capital,
  ]),
];

export const modifierBits = (held: Modifier[]) => held.reduce((bits, name) => bits | MODIFIER_BITS[name], 0);

const isModifier = (name: string): name is Modifier => Object.hasOwn(MODIFIER_BITS, name);

/** The key with this name, or the one that types this character. */
export function keyFor(name: string): Key {
  const keyCode = Object.hasOwn(KEY_CODES, name) ? KEY_CODES[name] : undefined;
  if (keyCode)
    return {
      key: name,
      code: isModifier(name) ? `${name}Left` : name,
      keyCode,
      text: name === 'Enter' ? '\r' : undefined,
    };
  const [code = '', printingCode = 0, characters] = PRINTING.find((each) => each[2].includes(name)) ?? [];
  return { key: name, code, keyCode: printingCode, text: name, shifted: characters?.[1] === name };
}

export function modifiersFor(words: string[]): Modifier[] {
  if (words.length === 0) return [];
  const { modifiers, key } = parseChord(
    words.flatMap((word) => word.split(',')),
    'modifiers',
  );
  if (key === undefined) return modifiers.map((name) => MODIFIERS[name]);
  const cause = `${quote(clip(key, 40))} is not a modifier key.`;
  throw new DeskhandError('bad_argument', cause, 'Those are Control, Shift, Alt and Meta.');
}

/** `Enter`, `Control+a`, `ctrl + shift + Tab`, `Control++`. */
export function chordFor(text: string): Chord {
  // A character is itself, even one that no key of this keyboard gives with Shift.
  if (/^\P{C}$/u.test(text)) return { modifiers: [], key: keyFor(text) };
  const chord = parseChord(text, 'key');
  const modifiers = chord.modifiers.map((name) => MODIFIERS[name]);
  const name = chord.key ?? modifiers.pop() ?? '';
  if (!modifiers.includes('Shift') || [...name].length > 1) return { modifiers, key: keyFor(name) };
  const [, , characters] = PRINTING.find((each) => each[2].includes(name)) ?? [];
  const capital = [...name.toUpperCase()].length === 1 ? name.toUpperCase() : name;
  return { modifiers, key: keyFor(characters?.[1] ?? capital) };
}
