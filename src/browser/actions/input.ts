// Real input events. Those of one gesture are sent together, so that nothing can come between a press and its release.
import type { Protocol } from 'devtools-protocol';
import { DeskhandError } from '../../core/error.ts';
import type { Point } from '../../core/geometry.ts';
import { type Chord, type Key, keyFor, MODIFIER_BITS, type Modifier } from './keys.ts';
import type { Action } from './page-action.ts';

export type Button = 'left' | 'right' | 'middle';

export interface Press {
  button?: Button;
  clicks?: number;
  modifiers?: Modifier[];
}

const BUTTON_BITS = { left: 1, right: 2, middle: 4 };
/** A page that has not taken its input by then is stuck in a script. */
const RECEIPT_MS = 15_000;
/** On macOS these shortcuts are the menu's, which no key event reaches, so the command is named. */
const COMMANDS: Record<string, string> = { a: 'selectAll', c: 'copy', v: 'paste', x: 'cut', z: 'undo', Z: 'redo' };

const bitsOf = (modifiers: Modifier[]) => modifiers.reduce((bits, name) => bits | MODIFIER_BITS[name], 0);

/** Resolves once the page has handled the input: true, or false if a dialog or the tab's closing has cut that short. */
export async function deliver(action: Action, send: () => Promise<unknown>[]): Promise<boolean> {
  const { call } = action;
  call.deadline.check();
  call.recordInput('unknown');
  try {
    const handled = await call.deadline.atMost(RECEIPT_MS, Promise.all(send()));
    if (!handled)
      throw new DeskhandError('timeout', 'The page does not respond to the input.', 'browser_close ends a stuck tab.');
    call.recordInput('yes');
    return true;
  } catch (error) {
    action.endedBy(error);
    call.recordInput('yes');
    return false;
  }
}

export function mouse(action: Action, ...events: Protocol.Input.DispatchMouseEventRequest[]): Promise<boolean> {
  for (const event of events) action.tab.pointer.movedTo(event);
  return deliver(action, () => events.map((event) => action.tab.session.send('Input.dispatchMouseEvent', event)));
}

export function clickAt(action: Action, { x, y }: Point, { button = 'left', clicks = 1, modifiers = [] }: Press) {
  const at = { x, y, modifiers: bitsOf(modifiers) };
  const presses = Array.from({ length: clicks }, (_, index) => [
    { ...at, type: 'mousePressed', button, buttons: BUTTON_BITS[button], clickCount: index + 1, force: 0.5 } as const,
    { ...at, type: 'mouseReleased', button, clickCount: index + 1 } as const,
  ]);
  return mouse(action, { ...at, type: 'mouseMoved' }, ...presses.flat());
}

function keyEvent(type: 'keyDown' | 'keyUp', key: Key, held: Modifier[]): Protocol.Input.DispatchKeyEventRequest {
  const types = type === 'keyDown' && held.every((name) => name === 'Shift');
  const modifiers = bitsOf(key.shifted ? [...held, 'Shift'] : held);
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

/** A key event, text that goes in at once, or a stand-in that such text then replaces. */
export type Stroke = Protocol.Input.DispatchKeyEventRequest | string | { composing: string };

export function keyboard(action: Action, strokes: Stroke[]): Promise<boolean> {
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
