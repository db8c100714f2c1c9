import x11 from 'x11';
import type { Modifier } from '../platform.ts';

const UNICODE = 0x1000000;
const F1 = 0xffbe;

const NAMED: Record<string, number> = {
  '\n': 0xff0d,
  '\t': 0xff09,
  Enter: 0xff0d,
  Tab: 0xff09,
  Escape: 0xff1b,
  Backspace: 0xff08,
  Delete: 0xffff,
  Insert: 0xff63,
  Home: 0xff50,
  End: 0xff57,
  PageUp: 0xff55,
  PageDown: 0xff56,
  ArrowLeft: 0xff51,
  ArrowUp: 0xff52,
  ArrowRight: 0xff53,
  ArrowDown: 0xff54,
  CapsLock: 0xffe5,
  NumLock: 0xff7f,
  ScrollLock: 0xff14,
  PrintScreen: 0xff61,
  Pause: 0xff13,
  ContextMenu: 0xff67,
  AudioVolumeDown: 0x1008ff11,
  AudioVolumeMute: 0x1008ff12,
  AudioVolumeUp: 0x1008ff13,
  MediaPlayPause: 0x1008ff14,
  MediaStop: 0x1008ff15,
  MediaTrackPrevious: 0x1008ff16,
  MediaTrackNext: 0x1008ff17,
  ...Object.fromEntries(Array.from({ length: 24 }, (_, index) => [`F${index + 1}`, F1 + index])),
};

/** The left key and the right one. */
export const MODIFIER_KEYSYMS: Record<Modifier, number[]> = {
  shift: [0xffe1, 0xffe2],
  ctrl: [0xffe3, 0xffe4],
  alt: [0xffe9, 0xffea],
  meta: [0xffeb, 0xffec],
};
export const LEVEL_THREE_SHIFT = 0xfe03;

/** The keysym of one character, or of a key's name. */
export function keysymOf(key: string): number {
  const point = key.codePointAt(0) ?? 0;
  return NAMED[key] ?? (point < 0x100 ? point : UNICODE + point);
}

let letters: Map<number, number> | undefined;

/** Converts a legacy keysym, which layouts use for most letters beyond Latin-1, to the one that `keysymOf` returns. */
export function modernKeysym(keysym: number): number {
  if (keysym < 0x100 || keysym > 0x20ff) return keysym;
  // Toolkits agree on the letters, and not on all of the old punctuation.
  letters ??= new Map(
    Object.values(x11.keySyms).flatMap(({ code, description }) => {
      const letter = /^\(([\p{L}€])\)/u.exec(description ?? '')?.[1];
      return letter ? [[code, keysymOf(letter)] as const] : [];
    }),
  );
  return letters.get(keysym) ?? keysym;
}
