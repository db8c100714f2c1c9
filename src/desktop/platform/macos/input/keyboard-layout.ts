import type { Pointer } from '../../native/ffi.ts';
import type { Modifier } from '../../platform.ts';
import { CARBON, carbon, cf, coreServices } from '../api.ts';
import { constant, own } from '../foundation.ts';

const kUCKeyActionDown = 0;
const kUCKeyTranslateNoDeadKeysMask = 1;
/** Carbon's modifier bits, shifted as UCKeyTranslate takes them. */
const STATES = { meta: 0x1, shift: 0x2, alt: 0x8 };
const LEVELS: ('shift' | 'alt')[][] = [[], ['shift'], ['alt'], ['shift', 'alt']];
/** The main block of keys, with the two that Japanese keyboards add, and without the number pad. */
const CODES = [...Array(0x33).keys(), 0x5d, 0x5e];

export interface Key {
  code: number;
  modifiers: Modifier[];
}

/**
 * The key that writes this character under the person's layout, or under their Latin one if that has none.
 * Some layouts move their keys while Command is down.
 */
export function keyFor(character: string, withCommand: boolean): Key | undefined {
  const sources = [
    carbon.TISCopyCurrentKeyboardLayoutInputSource(),
    carbon.TISCopyCurrentASCIICapableKeyboardLayoutInputSource(),
  ];
  for (const layout of sources.map(layoutOf)) {
    for (const modifiers of layout ? LEVELS : []) {
      const state = modifiers.reduce((bits, modifier) => bits | STATES[modifier], 0);
      const writes = (bits: number) =>
        CODES.find((code) => translateKey(layout, code, bits, kUCKeyTranslateNoDeadKeysMask) === character);
      const code = (withCommand ? writes(state | STATES.meta) : undefined) ?? writes(state);
      if (code !== undefined) return { code, modifiers };
    }
  }
  return undefined;
}

/** The keys that write a character at once, alone or with Shift, under the person's layout. */
export function directKeys(): Map<string, { code: number; shifted: boolean }> {
  const layout = layoutOf(carbon.TISCopyCurrentKeyboardLayoutInputSource());
  const keys = layout ? [true, false].flatMap((shifted) => CODES.map((code) => ({ code, shifted }))) : [];
  return new Map(keys.map((key) => [translateKey(layout, key.code, key.shifted ? STATES.shift : 0, 0), key]));
}

function layoutOf(source: Pointer | null): Pointer | null {
  const data =
    own(source) && carbon.TISGetInputSourceProperty(source, constant(CARBON, 'kTISPropertyUnicodeKeyLayoutData'));
  return data ? cf.CFDataGetBytePtr(data) : null;
}

function translateKey(layout: Pointer | null, code: number, state: number, options: number): string {
  const [deadKeys, text] = [new Uint32Array(1), new Uint16Array(4)];
  const length: [number] = [0];
  const keyboard = carbon.LMGetKbdType();
  const status = coreServices.UCKeyTranslate(
    layout,
    code,
    kUCKeyActionDown,
    state,
    keyboard,
    options,
    deadKeys,
    text.length,
    length,
    text,
  );
  return status === 0 ? String.fromCharCode(...text.subarray(0, length[0])) : '';
}
