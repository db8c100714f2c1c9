import { LEVEL_THREE_SHIFT, MODIFIER_KEYSYMS, modernKeysym } from '../../freedesktop/keysyms.ts';
import type { Key, Keymap, KeyType } from './keymap.ts';

/**
 * An XKB groupInfo of one group with "redirect to the first". No real layout uses it, so it marks the spare keys that
 * this or another Deskhand has mapped.
 */
const SPARE_KEY_MARK = 0x81;
/** Keycodes up to the space bar are preferred, since programs handle them most reliably. */
const LAST_MAIN_KEY = 65;
/** Toolkits take this keycode for "no key". */
const NO_KEY = 8;

/** Keycodes to press in order: modifiers, and last the key. */
export type Stroke = number[];

interface Shift {
  mask: number;
  codes: number[];
}

/** Which keys give which keysym, in one group of one keymap; and spare keys for those that none gives. */
export class Layout {
  readonly keymap: Keymap;
  readonly #modifierKeys: number[][];
  /** No modifier, Shift, AltGr, and both. */
  readonly #shifts: Shift[] = [{ mask: 0, codes: [] }];
  readonly #strokes = new Map<number, Stroke>();
  readonly #remapped: Set<number>;

  constructor(keymap: Keymap, modifierKeys: number[][], group: number, locked: number) {
    this.keymap = keymap;
    this.#modifierKeys = modifierKeys;
    for (const keysyms of [MODIFIER_KEYSYMS.shift, [LEVEL_THREE_SHIFT]]) {
      const found = this.modifier(keysyms, group);
      if (!found) continue;
      this.#shifts.push(
        ...this.#shifts.map(({ mask, codes }) => ({ mask: mask | found.mask, codes: [...codes, found.code] })),
      );
    }
    const main = keymap.keys.filter(({ code }) => code <= LAST_MAIN_KEY);
    const remapped = keymap.keys.filter(({ groupInfo }) => groupInfo === SPARE_KEY_MARK);
    this.#remapped = new Set(remapped.map(({ code }) => code));
    const others = keymap.keys.slice(main.length).filter(({ groupInfo }) => groupInfo !== SPARE_KEY_MARK);
    for (const keys of [main, others, remapped]) {
      for (const { mask, codes } of this.#shifts) {
        for (const key of keys) {
          const keysym = modernKeysym(this.#keysymAt(key, group, mask | locked));
          if (keysym !== 0 && !this.#strokes.has(keysym)) this.#strokes.set(keysym, [...codes, key.code]);
        }
      }
    }
  }

  stroke(keysym: number): Stroke | undefined {
    return this.#strokes.get(keysym);
  }

  /** As `stroke`, if the layout itself has that keysym. */
  ownStroke(keysym: number): Stroke | undefined {
    const stroke = this.#strokes.get(keysym);
    return this.#remapped.has(stroke?.at(-1) ?? 0) ? undefined : stroke;
  }

  /** A key that has one of these keysyms and really acts as a modifier. */
  modifier(keysyms: number[], group: number): { code: number; mask: number } | undefined {
    for (const key of this.keymap.keys) {
      if (!keysyms.includes(this.#keysymAt(key, group, 0))) continue;
      const index = this.#modifierKeys.findIndex((codes) => codes.includes(key.code));
      if (index >= 0) return { code: key.code, mask: 1 << index };
    }
    return undefined;
  }

  /**
   * The keymap with as many of `wanted`, from the start, as fit on the spare keys. Older bindings stay if there is
   * room.
   */
  binding(wanted: number[]): Keymap {
    const { index, type, levels } = this.#typeWithMostLevels();
    const spare = this.keymap.keys.filter((key) => this.#isSpare(key));
    const bound = new Set(spare.flatMap(({ keysyms }) => keysyms).filter((keysym) => keysym !== 0));
    const needed = wanted.filter((keysym) => !this.ownStroke(keysym));
    const kept = [...new Set([...needed, ...bound])];
    const rebound = new Map(
      spare.map((key, nth) => {
        const keysyms = new Array<number>(type.width).fill(0);
        // A program whose look-up finds nothing on a key's first level ignores the key.
        for (const [slot, level] of levels.entries()) keysyms[level] = kept[slot * spare.length + nth] ?? 0;
        return [
          key,
          { code: key.code, types: [index, 0, 0, 0], groupInfo: SPARE_KEY_MARK, width: type.width, keysyms },
        ];
      }),
    );
    return { ...this.keymap, keys: this.keymap.keys.map((key) => rebound.get(key) ?? key) };
  }

  /** The keymap as it was before any binding; undefined if it has none. */
  unbound(): Keymap | undefined {
    const { keys } = this.keymap;
    if (this.#remapped.size === 0) return undefined;
    const blank = { types: [0, 0, 0, 0], groupInfo: 0, width: 0, keysyms: [] };
    return { ...this.keymap, keys: keys.map((key) => (key.groupInfo === SPARE_KEY_MARK ? { ...key, ...blank } : key)) };
  }

  #isSpare({ code, groupInfo, keysyms }: Key): boolean {
    if (groupInfo === SPARE_KEY_MARK) return true;
    const unused = keysyms.every((keysym) => keysym === 0) && !this.#modifierKeys.some((codes) => codes.includes(code));
    return unused && code !== NO_KEY;
  }

  /** The key type with the most levels that Shift and AltGr can reach, among those that use no other modifier. */
  #typeWithMostLevels(): { index: number; type: KeyType; levels: number[] } {
    const reachable = this.#shifts.at(-1)?.mask ?? 0;
    return this.keymap.types
      .map((type, index) => ({
        index,
        type,
        levels: [...new Set(this.#shifts.map(({ mask }) => levelOf(type, mask)))],
      }))
      .filter(({ type }) => (type.mask & ~reachable) === 0)
      .reduce((best, each) => (each.levels.length > best.levels.length ? each : best));
  }

  #keysymAt(key: Key, group: number, modifiers: number): number {
    const groups = key.groupInfo & 0xf;
    if (groups === 0) return 0;
    const redirected = key.groupInfo & 0x80 ? ((key.groupInfo >> 4) & 3) % groups : undefined;
    const clamped = key.groupInfo & 0x40 ? groups - 1 : undefined;
    const own = group < groups ? group : (redirected ?? clamped ?? group % groups);
    const type = this.keymap.types[key.types[own] ?? 0];
    return (type && key.keysyms[own * key.width + levelOf(type, modifiers)]) ?? 0;
  }
}

function levelOf(type: KeyType, modifiers: number): number {
  return type.levels.get(modifiers & type.mask) ?? 0;
}
