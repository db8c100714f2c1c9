import { DeskhandError } from '../../../../core/error.ts';
import { quote } from '../../../../core/text.ts';
import type { Pointer } from '../../native/ffi.ts';
import type { Chord, Modifier } from '../../platform.ts';
import { cg } from '../api.ts';
import { ownOrFail } from '../foundation.ts';
import { requireAccessibility } from '../permissions.ts';
import { flagsOfKey, MODIFIER_KEYS, NAMED_KEYS } from './key-codes.ts';
import { directKeys, type Key, keyFor } from './keyboard-layout.ts';
import { heldModifiers, post } from './post-event.ts';

const KEYS_IN_TEXT: Record<string, string> = { '\n': 'Enter', '\t': 'Tab', ' ': ' ' };

export function press(chord: Chord): void {
  requireAccessibility();
  pressChord(chord);
}

export function type(text: string): void {
  requireAccessibility();
  const keys = directKeys();
  for (const character of text) {
    const key = KEYS_IN_TEXT[character];
    if (key) pressChord({ modifiers: [], key });
    else typeCharacter(character, keys.get(character));
  }
}

export function holdModifiers(modifiers: Modifier[], down: boolean): void {
  if (down) requireAccessibility();
  for (const modifier of modifiers) {
    heldModifiers[down ? 'add' : 'delete'](modifier);
    post(keyEvent(MODIFIER_KEYS[modifier].code, down));
  }
}

function pressChord({ modifiers, key }: Chord): void {
  const found = key === undefined ? undefined : find(key, modifiers.includes('meta'));
  if (key !== undefined && !found) {
    if (modifiers.length > 0 || [...key].length > 1) {
      throw new DeskhandError('bad_argument', `This Mac's keyboard has no key for ${quote(key)}.`);
    }
    typeCharacter(key);
    return;
  }
  // All events are made before any is posted, so that a failure leaves nothing down.
  const downs: [Pointer, number][] = [];
  const ups: [Pointer, number][] = [];
  let flags = 0;
  for (const modifier of new Set([...modifiers, ...(found?.modifiers ?? [])])) {
    const { code, flag } = MODIFIER_KEYS[modifier];
    ups.unshift([keyEvent(code, false), flags]);
    flags |= flag;
    downs.push([keyEvent(code, true), flags]);
  }
  if (found && key) {
    downs.push([keyEvent(found.code, true), flags | flagsOfKey(key)]);
    ups.unshift([keyEvent(found.code, false), flags | flagsOfKey(key)]);
  }
  for (const [event, eventFlags] of [...downs, ...ups]) post(event, eventFlags);
}

function find(key: string, withCommand: boolean): Key | undefined {
  const code = NAMED_KEYS[key];
  return code === undefined ? keyFor(key, withCommand) : { code, modifiers: [] };
}

/**
 * The event carries its own text, so the layout and Caps Lock do not matter. Each event holds one character, since some
 * toolkits read no more, and the character's real key code if it has one, since remote desktops read only that.
 */
function typeCharacter(character: string, { code, shifted } = { code: 0, shifted: false }): void {
  const units = Uint16Array.from(character.split(''), (unit) => unit.charCodeAt(0));
  for (const event of [keyEvent(code, true), keyEvent(code, false)]) {
    cg.CGEventKeyboardSetUnicodeString(event, units.length, units);
    post(event, shifted ? MODIFIER_KEYS.shift.flag : 0);
  }
}

function keyEvent(code: number, down: boolean): Pointer {
  return ownOrFail(cg.CGEventCreateKeyboardEvent(null, code, down), 'a key event');
}
