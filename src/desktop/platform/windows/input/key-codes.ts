import type { Modifier } from '../../platform.ts';

export const MODIFIER_KEYS: Record<Modifier, number> = { shift: 0xa0, ctrl: 0xa2, alt: 0xa4, meta: 0x5b };
/** The left and right Shift, Ctrl, Alt and Windows keys. */
export const ALL_MODIFIER_KEYS = [0xa0, 0xa1, 0xa2, 0xa3, 0xa4, 0xa5, 0x5b, 0x5c];

/** Virtual-key codes. */
export const NAMED_KEYS: Record<string, number> = {
  Backspace: 0x08,
  Tab: 0x09,
  Enter: 0x0d,
  Pause: 0x13,
  CapsLock: 0x14,
  Escape: 0x1b,
  ' ': 0x20,
  PageUp: 0x21,
  PageDown: 0x22,
  End: 0x23,
  Home: 0x24,
  ArrowLeft: 0x25,
  ArrowUp: 0x26,
  ArrowRight: 0x27,
  ArrowDown: 0x28,
  PrintScreen: 0x2c,
  Insert: 0x2d,
  Delete: 0x2e,
  ContextMenu: 0x5d,
  ...Object.fromEntries(Array.from({ length: 24 }, (_, index) => [`F${index + 1}`, 0x70 + index])),
  NumLock: 0x90,
  ScrollLock: 0x91,
  AudioVolumeMute: 0xad,
  AudioVolumeDown: 0xae,
  AudioVolumeUp: 0xaf,
  MediaTrackNext: 0xb0,
  MediaTrackPrevious: 0xb1,
  MediaStop: 0xb2,
  MediaPlayPause: 0xb3,
};

const EXTENDED_RANGES = [
  [0x21, 0x28],
  [0x2c, 0x2e],
  [0x5b, 0x5d],
  [0x90, 0x90],
  [0xa3, 0xa3],
  [0xa5, 0xa5],
  [0xad, 0xb3],
] as const;

/** Without its extended flag an arrow is the number pad's, and Shift with it selects nothing. */
export function isExtended(virtualKey: number): boolean {
  return EXTENDED_RANGES.some(([first, last]) => virtualKey >= first && virtualKey <= last);
}
