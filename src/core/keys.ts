import { DeskhandError } from './error.ts';
import { clip, quote } from './text.ts';

export type Modifier = 'ctrl' | 'shift' | 'alt' | 'meta';

/** `key` is one lower-case character, or a name from the DOM's `KeyboardEvent.key` (`Enter`, `ArrowUp`, `F5`). */
export interface Chord {
  modifiers: Modifier[];
  key?: string;
}

const MAX_CHORD_LENGTH = 100;
const SHORTCUT_MODIFIER: Modifier = process.platform === 'darwin' ? 'meta' : 'ctrl';

const MODIFIERS = aliasMap<Modifier>([
  ['ctrl', 'control ctl strg'],
  ['shift', ''],
  ['alt', 'option opt'],
  ['meta', 'cmd command win windows super os'],
  [SHORTCUT_MODIFIER, 'mod primary controlormeta cmdorctrl commandorcontrol'],
]);

const KEYS = aliasMap<string>([
  ['Enter', 'return kpenter numpadenter'],
  ['Tab', ''],
  ['Escape', 'esc'],
  ['Backspace', 'bksp'],
  ['Delete', 'del'],
  ['Insert', 'ins'],
  ['Home', ''],
  ['End', ''],
  ['PageUp', 'pgup prior'],
  ['PageDown', 'pgdn pgdown next'],
  ['ArrowUp', 'up uparrow'],
  ['ArrowDown', 'down downarrow'],
  ['ArrowLeft', 'left leftarrow'],
  ['ArrowRight', 'right rightarrow'],
  ['CapsLock', 'caps'],
  ['NumLock', ''],
  ['ScrollLock', ''],
  ['PrintScreen', 'print prtsc prtscr'],
  ['Pause', 'break'],
  ['ContextMenu', 'menu apps'],
  ['AudioVolumeUp', 'volumeup'],
  ['AudioVolumeDown', 'volumedown'],
  ['AudioVolumeMute', 'volumemute mute'],
  ['MediaPlayPause', 'playpause'],
  ['MediaTrackNext', 'nexttrack'],
  ['MediaTrackPrevious', 'prevtrack'],
  ['MediaStop', ''],
  ...Array.from({ length: 24 }, (_, index): [string, string] => [`F${index + 1}`, '']),
  [' ', 'space spacebar'],
  ['+', 'plus'],
  ['-', 'minus dash'],
  ['=', 'equal equals'],
  [',', 'comma'],
  ['.', 'period dot'],
  ['/', 'slash'],
  ['\\', 'backslash'],
  [';', 'semicolon'],
  ["'", 'quote apostrophe'],
  ['`', 'backquote grave'],
  ['[', 'bracketleft'],
  [']', 'bracketright'],
]);

function aliasMap<T extends string>(entries: [T, string][]): Map<string, T> {
  return new Map(
    entries.flatMap(([name, others]) =>
      [name.toLowerCase(), ...others.split(' ').filter(Boolean)].map((each) => [each, name] as const),
    ),
  );
}

/** Reads `"ctrl+s"`, `["Control", "S"]`, `"ctrl++"` or `"Page_Down"`. `parameter` names it in an error. */
export function parseChord(given: string | string[], parameter: string): Chord {
  const refuse = (expected: string) =>
    new DeskhandError(
      'bad_argument',
      `${parameter}: expected ${expected}, got ${quote(clip([given].flat().join(', '), 80))}.`,
      'A chord is any of ctrl, shift, alt and meta, and one key: a character, Enter, Tab, Escape, ArrowUp, F5…',
    );
  if ([given].flat().join().length > MAX_CHORD_LENGTH) throw refuse(`at most ${MAX_CHORD_LENGTH} characters`);
  const modifiers = new Set<Modifier>();
  const keys: string[] = [];
  for (const word of [given].flat().flatMap(splitChord)) {
    const name = word.toLowerCase().replace(/(?<=.)[\s_-](?=.)/g, '');
    const modifier = MODIFIERS.get(name) ?? MODIFIERS.get(name.replace(/^(left|right)|(left|right|l|r)$/, ''));
    const key = /^\P{C}$/u.test(word) ? word : (KEYS.get(name) ?? /^(?:key(?=[a-z])|digit(?=\d))(.)$/.exec(name)?.[1]);
    if (modifier) modifiers.add(modifier);
    else if (key !== undefined) keys.push(key);
    else throw refuse(`a key's name in place of ${quote(clip(word, 40))}`);
  }
  const [key] = keys;
  if (keys.length > 1) throw refuse('one key besides the modifiers');
  if (key === undefined) {
    if (modifiers.size === 0) throw refuse('a key');
    return { modifiers: [...modifiers] };
  }
  const lower = [...key.toLowerCase()].length === 1 ? key.toLowerCase() : key;
  // Menus write Ctrl+S without meaning Shift, so a capital adds Shift only when there is no modifier.
  if (lower !== key && modifiers.size === 0) modifiers.add('shift');
  return { modifiers: [...modifiers], key: lower };
}

function splitChord(item: string): string[] {
  const whitespaceKey = { ' ': 'space', '\n': 'Enter', '\t': 'Tab' }[item];
  if (typeof whitespaceKey === 'string') return [whitespaceKey];
  const text = item.normalize().trim();
  // A hyphen or space is a separator only after a modifier: "ctrl-c" is two keys, and "page-down" is one.
  const [, first = '', rest = ''] = /^(\w+)\s*[+\s-]\s*(.+)$/s.exec(text) ?? [];
  if (MODIFIERS.has(first.toLowerCase())) return [first, ...splitChord(rest)];
  return text.split(/(?<=[^+])\+(?=.)/s).map((word) => word.trim());
}

export function chordName({ modifiers, key }: Chord): string {
  return [...modifiers, ...(key === undefined ? [] : [key === ' ' ? 'Space' : key])].join('+');
}
