// Real keyboard events.
import type { Protocol } from 'devtools-protocol';
import type { PageAction } from '../page-action.ts';
import { deliver } from './deliver.ts';
import { type Chord, type Key, keyFor, type Modifier, modifierBits } from './keys.ts';

/** On macOS these shortcuts belong to the menu bar, which no key event reaches, so the event names the command. */
const COMMANDS: Record<string, string> = { a: 'selectAll', c: 'copy', v: 'paste', x: 'cut', z: 'undo', Z: 'redo' };

function keyEvent(type: 'keyDown' | 'keyUp', key: Key, held: Modifier[]): Protocol.Input.DispatchKeyEventRequest {
  const types = type === 'keyDown' && held.every((name) => name === 'Shift');
  const modifiers = modifierBits(key.shifted ? [...held, 'Shift'] : held);
  return {
    type,
    key: key.key,
    code: key.code,
    windowsVirtualKeyCode: key.keyCode,
    modifiers,
    text: types ? key.text : undefined,
  };
}

export function chordEvents({ key, modifiers: given }: Chord, mac: boolean): Protocol.Input.DispatchKeyEventRequest[] {
  const edits = Object.hasOwn(COMMANDS, key.key) && !given.includes('Alt') && given.some((name) => name !== 'Shift');
  // Control+a and Meta+a both mean "select all", whichever of them the browser's system uses.
  const primary = mac ? 'Meta' : 'Control';
  const modifiers = edits ? [...new Set(given.map((name) => (name === 'Shift' ? name : primary)))] : given;
  const commands = edits && mac ? [COMMANDS[key.key] ?? ''] : undefined;
  return [
    ...modifiers.map((name, index) => keyEvent('keyDown', keyFor(name), modifiers.slice(0, index + 1))),
    { ...keyEvent('keyDown', key, modifiers), commands },
    keyEvent('keyUp', key, modifiers),
    ...modifiers.map((name, index) => keyEvent('keyUp', keyFor(name), modifiers.slice(0, index))).reverse(),
  ];
}

/** A key event, text to insert, or the start of a composition that the next inserted text replaces. */
export type Keystroke = Protocol.Input.DispatchKeyEventRequest | string | { composing: string };

export function sendKeys(action: PageAction, strokes: Keystroke[]): Promise<boolean> {
  const { session } = action.tab;
  return deliver(action, () =>
    strokes.map((stroke) =>
      typeof stroke === 'string'
        ? session.send('Input.insertText', { text: stroke })
        : 'composing' in stroke
          ? session.send('Input.imeSetComposition', { text: stroke.composing, selectionStart: 1, selectionEnd: 1 })
          : session.send('Input.dispatchKeyEvent', stroke),
    ),
  );
}
