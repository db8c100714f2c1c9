import { DeskhandError } from '../../../../core/error.ts';
import { keysymOf } from '../../freedesktop/keysyms.ts';
import { int, library, none, type Pointer, pointer, uint, utf8 } from '../../native/ffi.ts';

const xkb = library('libxkbcommon.so.0', {
  xkb_context_new: [pointer, int],
  xkb_context_unref: [none, pointer],
  xkb_keymap_new_from_string: [pointer, pointer, utf8, int, int],
  xkb_keymap_num_layouts: [uint, pointer],
  xkb_keymap_unref: [none, pointer],
  xkb_state_new: [pointer, pointer],
  xkb_state_unref: [none, pointer],
  xkb_state_update_mask: [int, pointer, uint, uint, uint, uint, uint, uint],
  xkb_state_key_get_one_sym: [uint, pointer, uint],
  xkb_keysym_to_utf32: [uint, uint],
});

const TEXT_FORMAT = 1;
/** XKB's key codes are evdev's plus this. X11 programs take none above 255. */
const XKB_OFFSET = 8;
const CODES = Array.from({ length: 255 - XKB_OFFSET }, (_, index) => index + 1);
/** The yen key. */
const LAST_TEXT_KEY = 124;
export const MASKS = { shift: 1, capsLock: 2, ctrl: 4, alt: 8, meta: 64, levelThree: 128 };
const [SHIFT, LEVEL_THREE] = [0xffe1, 0xfe03];
const isKeypad = (keysym: number) => keysym >= 0xff80 && keysym <= 0xffbd;

/** A key, and the keys to hold for it, as evdev codes. */
export interface Keystroke {
  code: number;
  held: number[];
  /** Set where the layout is ours to choose. */
  group?: number;
}

/** The locked modifiers, and which of the keymap's layouts is in use. */
export interface KeyboardState {
  locked: number;
  group: number;
}

/** Finds the keys that give a character under an XKB keymap. */
export class Keymap {
  readonly #text: string;
  readonly #tables = new Map<string, Map<number, Keystroke>>();
  #layouts = 0;

  constructor(text: string) {
    this.#text = text;
  }

  get layouts(): number {
    this.#layouts ||= this.#compiled(xkb.xkb_keymap_num_layouts);
    return this.#layouts;
  }

  /** `key` is a character, a key's name, or a keysym. */
  find(key: string | number, state: KeyboardState): Keystroke | undefined {
    const name = `${state.locked} ${state.group}`;
    const table = this.#tables.get(name) ?? this.#compiled((keymap) => tableOf(keymap, state));
    this.#tables.set(name, table);
    return table.get(typeof key === 'string' ? keysymOf(key) : key);
  }

  #compiled<T>(read: (keymap: Pointer) => T): T {
    const context = xkb.xkb_context_new(0);
    const keymap = context && xkb.xkb_keymap_new_from_string(context, this.#text, TEXT_FORMAT, 0);
    try {
      if (!keymap) throw new DeskhandError('unavailable', 'libxkbcommon cannot read the keyboard layout.');
      return read(keymap);
    } finally {
      xkb.xkb_keymap_unref(keymap);
      xkb.xkb_context_unref(context);
    }
  }
}

/** By keysym, the keystroke with the fewest modifiers. */
function tableOf(keymap: Pointer, { locked, group }: KeyboardState): Map<number, Keystroke> {
  const table = new Map<number, Keystroke>();
  const state = xkb.xkb_state_new(keymap);
  function add(mask: number, modifiers: number[]): void {
    const held = modifiers.flatMap((keysym) => table.get(keysym)?.code ?? []);
    if (held.length < modifiers.length) return;
    xkb.xkb_state_update_mask(state, mask, 0, locked, 0, 0, group);
    for (const code of CODES) {
      const given = xkb.xkb_state_key_get_one_sym(state, code + XKB_OFFSET);
      const point = xkb.xkb_keysym_to_utf32(given);
      const isText = point >= 0x20 && point !== 0x7f;
      // Keys beyond the main block, such as a keypad's brackets, have codes that browsers do not know.
      if (isKeypad(given) || (isText && code > LAST_TEXT_KEY)) continue;
      const keysym = isText ? keysymOf(String.fromCodePoint(point)) : given;
      if (!table.has(keysym)) table.set(keysym, { code, held });
    }
  }
  add(0, []);
  add(MASKS.shift, [SHIFT]);
  add(MASKS.levelThree, [LEVEL_THREE]);
  add(MASKS.shift | MASKS.levelThree, [LEVEL_THREE, SHIFT]);
  xkb.xkb_state_unref(state);
  return table;
}
