// Key names and chords, as the keys of a US keyboard. What is typed does not depend on the machine's own layout.
import { DeskhandError } from '../../call/error.ts';
import { clip, quote } from '../../snapshot/line.ts';

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  /** What it types. */
  text?: string;
  /** It is typed with Shift held. */
  shifted?: boolean;
}

export const MODIFIER_BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 } as const;
export type Modifier = keyof typeof MODIFIER_BITS;

export interface Chord {
  modifiers: Modifier[];
  key: Key;
}

const KEY_CODES: Record<string, number> = {
  ...{ Backspace: 8, Tab: 9, Enter: 13, Shift: 16, Control: 17, Alt: 18, Pause: 19, CapsLock: 20, Escape: 27 },
  ...{ PageUp: 33, PageDown: 34, End: 35, Home: 36, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 },
  ...{ PrintScreen: 44, Insert: 45, Delete: 46, Meta: 91, ContextMenu: 93, NumLock: 144, ScrollLock: 145 },
  ...Object.fromEntries(Array.from({ length: 24 }, (_, index) => [`F${index + 1}`, 112 + index])),
};

const SPELLINGS: Record<string, string[]> = {
  Control: ['ctrl', 'ctl', 'controlormeta', 'cmdorctrl', 'mod'],
  Meta: ['cmd', 'command', 'win', 'windows', 'super'],
  Alt: ['option', 'opt'],
  Enter: ['return', 'numpadenter'],
  Escape: ['esc'],
  Delete: ['del'],
  Insert: ['ins'],
  PageUp: ['pgup'],
  PageDown: ['pgdn', 'pgdown'],
  ArrowLeft: ['left'],
  ArrowUp: ['up'],
  ArrowRight: ['right'],
  ArrowDown: ['down'],
  ContextMenu: ['menu', 'apps'],
  ' ': ['space', 'spacebar'],
  '+': ['plus'],
};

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

const NAMES = new Map([
  ...Object.keys(KEY_CODES).map((name) => [name.toLowerCase(), name] as const),
  ...Object.entries(SPELLINGS).flatMap(([name, others]) => others.map((other) => [other, name] as const)),
  ...PRINTING.map(([code, , characters]) => [code.toLowerCase(), characters.charAt(0)] as const),
]);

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

function nameOf(word: string): string | undefined {
  if (/^\P{C}$/u.test(word)) return word;
  return NAMES.get(word.toLowerCase().replace(/[\s_]/g, ''));
}

export function parseModifiers(words: string[]): Modifier[] {
  const modifiers = words
    .flatMap((word) => word.split(/[+,]/))
    .map((word) => {
      const name = nameOf(word.trim()) ?? '';
      if (isModifier(name)) return name;
      throw new DeskhandError(
        'bad_argument',
        `${quote(clip(word, 40))} is not a modifier key.`,
        'Those are Control, Shift, Alt and Meta.',
      );
    });
  return [...new Set(modifiers)];
}

/** `Enter`, `Control+a`, `ctrl + shift + Tab`, `Control++`. */
export function parseChord(chord: string): Chord {
  const text = { ' ': 'Space', '\n': 'Enter', '\t': 'Tab' }[chord] ?? chord.trim();
  const words = text.split(/(?<=[^+\s])\s*\+\s*(?=\S)|(?<=\b(?:ctrl|control|alt|shift|cmd|meta))-(?=\S)/i);
  const last = words.pop() ?? '';
  const name = nameOf(last);
  if (name === undefined) {
    const remedy = 'Give one key or chord, such as Enter, ArrowDown or Control+a. For text, use browser_type.';
    throw new DeskhandError('bad_argument', `${quote(clip(last, 40))} is not a key.`, remedy);
  }
  const modifiers = parseModifiers(words);
  const printing = PRINTING.find((each) => each[2].includes(name))?.[2] ?? '';
  if (modifiers.includes('Shift')) return { modifiers, key: keyFor(printing[1] ?? name) };
  // People write Control+A and mean no Shift.
  return { modifiers, key: keyFor(modifiers.length > 0 && /^[A-Z]$/.test(name) ? name.toLowerCase() : name) };
}
