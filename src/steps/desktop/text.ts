import type { Point } from '../../core/geometry.ts';
import { clip, quote } from '../../core/text.ts';
import { describeElement } from '../acted-on.ts';
import type { DesktopChange, DesktopEffect, Filled, Gesture, Spot, Typed, WindowName } from './result.ts';

const MAX_VALUE_SHOWN = 300;
const WINDOW_VERBS = {
  choose: 'Working in',
  close: 'Closed',
  maximize: 'Maximized',
  minimize: 'Minimized',
  restore: 'Restored',
  launch: 'Opened',
};

/** A window as answers and errors name it. */
export function nameOf({ hwnd, title }: WindowName): string {
  return `${quote(clip(title, 120))} (hwnd ${hwnd})`;
}

export function describeDesktopEffect(effect: DesktopEffect): string {
  switch (effect.did) {
    case 'gesture':
      return `${gestureVerb(effect.gesture).past} ${describeSpot(effect)}.`;
    case 'drag': {
      const to = describeSpot({ target: effect.destination, at: effect.to });
      return `Dragged from ${describeSpot(effect)} to ${to}.`;
    }
    case 'type':
      return describeTyped(effect);
    case 'fill':
      return `${effect.value === '' ? 'Cleared' : 'Filled'} ${describeSpot(effect)}.${describeValue(effect)}`;
    case 'menu':
      return `Chose ${quote(effect.path.join(' > '))} in ${nameOf(effect.window)}.`;
    case 'activate':
      return `${nameOf(effect.window)} is in front and has the focus.`;
    case 'ask':
      return `${nameOf(effect.window)} is still open: its program asks something first.`;
    case 'pause':
      return `Waited ${effect.ms} ms`;
    case 'reach':
      return `Now ${effect.state}: ${effect.sought}`;
    default:
      return `${WINDOW_VERBS[effect.did]} ${nameOf(effect.window)}.`;
  }
}

/** What a batch says of a step after its name: the ref that it acted on, or what the agent would not expect. */
export function abbreviateDesktopEffect(effect: DesktopEffect): string | undefined {
  if (effect.did === 'launch') return `hwnd ${effect.window.hwnd}`;
  if (effect.did === 'ask') return '(still open: it asks first)';
  const ref = 'target' in effect && effect.target?.ref ? `@${effect.target.ref}` : undefined;
  const shown = effect.did === 'fill' && effect.reformatted && clip(effect.value ?? '', MAX_VALUE_SHOWN);
  return shown ? `${ref} (shows ${shown})` : ref;
}

export function describeDesktopChange(change: DesktopChange): string {
  switch (change.note) {
    case 'heading':
      return `In ${nameOf(change.window)}:`;
    case 'late':
      return `Changed since the last answer:\n${change.lines}\nThen:`;
    case 'nothing':
      return change.painted
        ? 'The window was redrawn; no control or text was seen to change.'
        : 'No change has shown yet.';
    case 'busy':
      return 'The program is still working, so more may change.';
    case 'unread':
      return `What changed could not be read. ${change.reason}`;
  }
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
    gesture.modifiers?.length && `with ${gesture.modifiers.join('+')}`,
    gesture.holdMs && `for ${gesture.holdMs} ms`,
  ].filter(Boolean);
  const tail = how.length > 0 ? ` ${how.join(' ')} on` : '';
  return { present: `click${tail}`, past: `Clicked${tail}` };
}

/** `@12 [button] "Save" at 40,60 in "Editor" (hwnd 7)` */
export function describeSpot({ target, at, window }: Spot): string {
  const control = target?.ref ? describeElement(target) : undefined;
  const place = [control, at && describePoint(at)].filter(Boolean).join(' at ');
  return [place, window && nameOf(window)].filter(Boolean).join(' in ') || 'the desktop';
}

export function describePoint({ x, y }: Point): string {
  return `${x},${y}`;
}

function describeTyped(effect: Typed): string {
  const { characters, chord, repeat = 1, editing } = effect;
  const typed = characters === undefined ? '' : `Typed ${characters} characters`;
  const pressed = chord ? `${typed ? ' and pressed' : 'Pressed'} ${chord}${repeat > 1 ? ` ${repeat} times` : ''}` : '';
  const after = editing ? ' The cell is being edited; Enter puts the text in.' : describeValue(effect);
  return `${typed}${pressed} in ${describeSpot(effect)}.${after}`;
}

function describeValue({ value }: Typed | Filled): string {
  return value && value.length <= MAX_VALUE_SHOWN ? ` It now holds ${quote(value)}.` : '';
}
