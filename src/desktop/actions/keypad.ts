import { contains, type Point, type Rect } from '../../core/geometry.ts';
import type { DesktopContext } from '../context.ts';
import type { DesktopWindow } from '../platform/platform.ts';

/** Toolkits draw a key down for 100 ms, on a timer that nothing outside can observe. */
const DOWN_MS = 130;
/** What could be meant for a calculator or a dial pad. Anything longer is data. */
const KEYPAD_TEXT = /^[\d .,+\-*/×÷^%()=#]{1,100}\n?$/;
const LONGEST_KEY_LABEL = 3;

/** Calculators and dial pads press a button for each key or click, and ignore another until that button is up again. */
export class Keypad {
  /** When each key was last taken, and by which window. */
  readonly #pressed = new Map<string | undefined, { hwnd: number; at: number }>();
  #seen: { text: string; rect: Rect }[] = [];

  /** Notes where keys were seen, for clicks that give only a place. */
  saw(elements: { text: string; rect: Rect }[]): void {
    this.#seen = elements.filter(({ text }) => isKeyLabel(text)).map(({ text, rect }) => ({ text, rect }));
  }

  /** The key that a click presses, as far as is known. */
  keyAt({ point, name }: { point: Point; name?: string }): string | undefined {
    const label = name ?? this.#seen.find(({ rect }) => contains(rect, point))?.text;
    return label && isKeyLabel(label) ? label : undefined;
  }

  /** Whether this text must be typed a key at a time. A field that has the focus takes it at any speed. */
  async paces(desktop: DesktopContext, window: DesktopWindow, text: string): Promise<boolean> {
    if (!KEYPAD_TEXT.test(text)) return false;
    const keys = [...text];
    if (new Set(keys).size === keys.length) return true;
    const controls = await desktop.platform.accessibility
      .controls(window, desktop.call.deadline)
      .catch(() => undefined);
    return !controls?.some(
      ({ role, states }) => role === 'textbox' && states.includes('focused') && !states.includes('readonly'),
    );
  }

  /** Waits until that key is up again. */
  up(desktop: DesktopContext, key: string | undefined): Promise<void> {
    return desktop.after(this.#pressed.get(key), DOWN_MS);
  }

  /** Notes that the window has just taken that key. */
  down(hwnd: number, key: string): void {
    const now = performance.now();
    for (const [other, { at }] of this.#pressed) if (now - at > DOWN_MS) this.#pressed.delete(other);
    this.#pressed.set(key, { hwnd, at: now });
  }
}

export function isKeyLabel(text: string): boolean {
  return text.length <= LONGEST_KEY_LABEL && /^[^\p{L}\s]+$/u.test(text);
}
