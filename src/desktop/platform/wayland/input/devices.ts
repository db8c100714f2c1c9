import type { Point } from '../../../../core/geometry.ts';
import type { Keystroke } from './keymap.ts';

/** The evdev codes of the left modifier keys. */
export const MODIFIER_CODES = { ctrl: 29, shift: 42, alt: 56, meta: 125 };

/** A pointer and a keyboard of ours. What is sent is queued, and `flush` returns once the compositor has it. */
export interface Devices {
  /** To an eighth of a pixel. */
  move(point: Point): Promise<void>;
  /** Takes an evdev code. */
  button(code: number, down: boolean): void;
  /** In notches of the wheel. */
  scroll(by: Point): void;
  /**
   * How to send each of these characters or named keys; undefined for one that the keyboard lacks. As `text` the result
   * must be that very character. A shortcut's key is found whatever Caps Lock says.
   */
  keystrokes(keys: string[], use: 'text' | 'shortcut'): Promise<(Keystroke | undefined)[]>;
  key(code: number, down: boolean, group?: number): void;
  /** Sends the window that has the keys an event that changes nothing. Set where a menu can hold them unseen. */
  nudgeKeyboard?(): void;
  flush(): Promise<void>;
}
