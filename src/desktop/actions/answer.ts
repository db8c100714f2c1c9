import type { Answer } from '../../core/call.ts';
import type { Point } from '../../core/geometry.ts';
import { chordName } from '../../core/keys.ts';
import { quote } from '../../core/text.ts';
import { nameOf } from '../context.ts';
import type { DesktopWindow } from '../platform/platform.ts';
import type { ActionResult, BoundsResult, Gesture, KeysResult, PointSubject, Subject } from './result.ts';

const MAX_VALUE_SHOWN = 300;

export function answerFor(result: ActionResult): Answer {
  switch (result.action) {
    case 'mouse':
      return { text: `${gestureVerb(result.gesture).past} ${describePoint(result.subject)}.` };
    case 'drag':
      return { text: `Dragged ${describeDrag(result.from, result.to.point)}.` };
    case 'keys':
      return { text: describeKeys(result) };
    case 'activate':
      return { text: `${nameOf(result.window)} is in front and has the focus.` };
    case 'setBounds':
      return { json: { hwnd: result.window.hwnd, ...result.window.window } };
    case 'setClipboard': {
      const { characters } = result;
      return { text: `The clipboard ${characters === undefined ? 'is empty' : `holds ${characters} characters`}.` };
    }
    case 'screenshot': {
      const { window, output, scale } = result;
      const text = `${window ? `Window ${nameOf(window)}` : 'Screen'}, ${scale}`;
      return 'path' in output ? { text: `Saved ${output.path}\n${text}` } : { text, picture: output.picture };
    }
  }
}

/** The lines that follow the answer. */
export function noticesFor(result: ActionResult): string[] {
  if (result.action === 'setBounds') return boundsNotices(result);
  if (!('unresponsive' in result)) return [];
  const advice =
    result.action === 'keys'
      ? ' since it got the keys. Do not repeat them.'
      : ': it will get the input when it does. Do not repeat it.';
  return result.unresponsive.map((window) => notResponding(window) + advice);
}

/** `present` is for the question to the person, and `past` for the answer. */
export function gestureVerb(gesture: Gesture): { present: string; past: string } {
  if (gesture.kind === 'move') return { present: 'move the pointer to', past: 'Moved the pointer to' };
  if (gesture.kind === 'scroll') {
    const how = `${gesture.direction} by ${gesture.notches} over`;
    return { present: `scroll ${how}`, past: `Scrolled ${how}` };
  }
  const how = [
    gesture.clicks > 1 && `${gesture.clicks} times`,
    gesture.button !== 'left' && `with the ${gesture.button} button`,
  ].filter(Boolean);
  const tail = how.length > 0 ? ` ${how.join(' ')} on` : '';
  return { present: `click${tail}`, past: `Clicked${tail}` };
}

export function describePoint({ point, label, window }: PointSubject): string {
  return [label && `${label} at`, `${point.x},${point.y}`, window && `in ${nameOf(window)}`].filter(Boolean).join(' ');
}

export function describeDrag(from: PointSubject, to: Point): string {
  return `from ${describePoint(from)} to ${to.x},${to.y}`;
}

export function describeSubject({ window, label }: Subject): string {
  return [label, window ? nameOf(window) : 'the desktop'].filter(Boolean).join(' in ');
}

export function notResponding(window: DesktopWindow | undefined): string {
  return `${window ? `The program of ${nameOf(window)}` : 'The program'} is not responding`;
}

function describeKeys({ subject, characters, chord, clearing, value }: KeysResult): string {
  const typed = characters === undefined ? '' : `Typed ${characters} characters`;
  const pressed = chord ? `${typed ? ' and pressed' : 'Pressed'} ${chordName(chord)}` : '';
  const cleared = value ? 'Tried to clear' : 'Cleared';
  const holds = value && value.length <= MAX_VALUE_SHOWN ? ` It now holds ${quote(value)}.` : '';
  return `${clearing ? cleared : `${typed}${pressed} in`} ${describeSubject(subject)}.${holds}`;
}

function boundsNotices({ window: { window: reached }, requested }: BoundsResult): string[] {
  const missed = (['x', 'y', 'width', 'height'] as const)
    .filter((side) => (requested[side] ?? reached[side]) !== reached[side])
    .map((side) => `${side} is ${reached[side]}, not ${requested[side]}`);
  return missed.length > 0 ? [`The program or the system limits this window: ${missed.join(' and ')}.`] : [];
}
