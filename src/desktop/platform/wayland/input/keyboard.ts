import { DeskhandError } from '../../../../core/error.ts';
import { chordName } from '../../../../core/keys.ts';
import type { Chord } from '../../platform.ts';
import { type Devices, MODIFIER_CODES } from './devices.ts';
import type { Keystroke } from './keymap.ts';

/** Sends the text as keys if the keyboard has them all, and pastes it if not. */
export async function typeText(devices: Devices, text: string, paste: () => Promise<void>): Promise<void> {
  const keystrokes = await devices.keystrokes([...text], 'text');
  if (!keystrokes.every((each) => each !== undefined)) return paste();
  for (const keystroke of keystrokes) tap(devices, keystroke);
}

/** The start of the text that can be sent in one way: all as keys, or as one paste. */
export async function sendablePrefix(devices: Devices, text: string): Promise<string> {
  const keys = [...text];
  const firstMissing = (await devices.keystrokes(keys, 'text')).indexOf(undefined);
  return firstMissing > 0 ? keys.slice(0, firstMissing).join('') : text;
}

export async function pressChord(devices: Devices, chord: Chord): Promise<void> {
  const modifiers = chord.modifiers.map((name) => MODIFIER_CODES[name]);
  const use = chord.modifiers.length === 0 && [...(chord.key ?? '')].length === 1 ? 'text' : 'shortcut';
  const [keystroke] =
    chord.key === undefined ? [{ code: modifiers.pop() ?? 0, held: [] }] : await keystrokeOf(devices, chord.key, use);
  if (!keystroke) {
    const cause = `No key is known to give ${chordName(chord)} in the keyboard layout that is in use.`;
    throw new DeskhandError('unavailable', cause, 'To enter a character, type it as text.', { sent: 'no' });
  }
  tap(devices, { ...keystroke, held: [...new Set([...modifiers, ...keystroke.held])] });
}

/** A character alone is pressed so as to give that character, if the keyboard's state is known. */
async function keystrokeOf(devices: Devices, key: string, use: 'text' | 'shortcut') {
  const found = await devices.keystrokes([key], use);
  return found[0] || use === 'shortcut' || key > '\x7f' ? found : devices.keystrokes([key], 'shortcut');
}

export function tap(devices: Devices, { code, held, group }: Keystroke): void {
  for (const each of held) devices.key(each, true);
  devices.key(code, true, group);
  devices.key(code, false);
  for (const each of held.toReversed()) devices.key(each, false);
}
