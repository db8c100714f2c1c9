import type { Modifier } from '../../platform.ts';

/** The left-hand keys, and their CGEventFlags with the bit that says which side is down. */
export const MODIFIER_KEYS: Record<Modifier, { code: number; flag: number }> = {
  shift: { code: 0x38, flag: 0x20002 },
  ctrl: { code: 0x3b, flag: 0x40001 },
  alt: { code: 0x3a, flag: 0x80020 },
  meta: { code: 0x37, flag: 0x100008 },
};

const FUNCTION_KEYS = [
  0x7a, 0x78, 0x63, 0x76, 0x60, 0x61, 0x62, 0x64, 0x65, 0x6d, 0x67, 0x6f, 0x69, 0x6b, 0x71, 0x6a, 0x40, 0x4f, 0x50,
  0x5a,
];

/** The key codes that are the same under every layout. A Mac keyboard has none for the other named keys. */
export const NAMED_KEYS: Record<string, number> = {
  Enter: 0x24,
  Tab: 0x30,
  ' ': 0x31,
  Backspace: 0x33,
  Escape: 0x35,
  ContextMenu: 0x6e,
  Insert: 0x72,
  Home: 0x73,
  PageUp: 0x74,
  Delete: 0x75,
  End: 0x77,
  PageDown: 0x79,
  ArrowLeft: 0x7b,
  ArrowRight: 0x7c,
  ArrowDown: 0x7d,
  ArrowUp: 0x7e,
  ...Object.fromEntries(FUNCTION_KEYS.map((code, index) => [`F${index + 1}`, code])),
};

const kCGEventFlagMaskNumericPad = 0x200000;
const kCGEventFlagMaskSecondaryFn = 0x800000;

/** What a real keyboard sends with this key. The system's own shortcuts, such as ctrl+ArrowUp, match only with it. */
export function flagsOfKey(key: string): number {
  if (key.startsWith('Arrow')) return kCGEventFlagMaskNumericPad | kCGEventFlagMaskSecondaryFn;
  return /^(F\d+|Insert|Home|End|Page\w+|Delete)$/.test(key) ? kCGEventFlagMaskSecondaryFn : 0;
}
