import type { Intent } from '../../core/call.ts';
import { chordName } from '../../core/keys.ts';
import { clip, quote } from '../../core/text.ts';
import type { DesktopContext } from '../context.ts';
import type { DesktopWindow } from '../platform/platform.ts';
import { gestureVerb } from './answer.ts';
import type { Keys } from './keyboard/keys.ts';
import { type KeyboardQuery, resolveKeyboardTarget } from './keyboard/target.ts';
import type { DragRequest } from './pointer/drag.ts';
import { checkHitTarget } from './pointer/hit-target.ts';
import { resolveMouseTarget } from './pointer/mouse.ts';
import type { Gesture } from './result.ts';
import { resolveTarget, type TargetQuery } from './target.ts';
import { findWindow, type WindowQuery } from './windows.ts';

// What each action is about to do, for the person who is asked to confirm it. None of these sends input.

const MAX_TEXT_SHOWN = 500;

export async function mouseIntent(desktop: DesktopContext, query: TargetQuery, gesture: Gesture): Promise<Intent> {
  const target = await resolveMouseTarget(desktop, query, gesture);
  // The ref is left out: it means nothing to the person, and is new at each search.
  const what = target.label?.replace(/^@\d+ /, '') ?? `${target.point.x},${target.point.y}`;
  const window = target.window ?? (await checkHitTarget(desktop, target));
  return intentOn(window, (where) => `${gestureVerb(gesture).present} ${what} in ${where}`);
}

export async function dragIntent(desktop: DesktopContext, { from, to }: DragRequest): Promise<Intent> {
  const describeEnd = async (query: TargetQuery) => {
    const target = await resolveTarget(desktop, query);
    const window = target.window ?? (await checkHitTarget(desktop, target));
    return intentOn(window, (where) => `${target.point.x},${target.point.y} in ${where}`);
  };
  const start = await describeEnd(from);
  const end = await describeEnd(to);
  const scope = start.scope?.key === end.scope?.key ? start.scope : undefined;
  return { action: `drag from ${start.action} to ${end.action}`, scope };
}

export async function keysIntent(
  desktop: DesktopContext,
  query: KeyboardQuery,
  { text, chord }: Keys,
): Promise<Intent> {
  const { window } = await resolveKeyboardTarget(desktop, query);
  const steps = [
    text !== undefined && `type ${quote(clip(text, MAX_TEXT_SHOWN))}`,
    chord && `press ${chordName(chord)}`,
  ];
  return intentOn(window, (where) => `${steps.filter(Boolean).join(' and ')} in ${where}`);
}

export async function windowIntent(
  desktop: DesktopContext,
  hwnd: number,
  action: (where: string) => string,
): Promise<Intent> {
  return intentOn(await desktop.window(hwnd), action);
}

export async function saveWindowIntent(desktop: DesktopContext, query: WindowQuery, path: string): Promise<Intent> {
  const { action } = intentOn(
    await findWindow(desktop, query),
    (where) => `save a picture of ${where} as ${quote(path)}`,
  );
  // No scope: a remembered yes for a window covers input to it, and not the writing of files.
  return { action };
}

/** `action` gets the window's name as the person knows it. The scope lets a yes be remembered for that window. */
function intentOn(window: DesktopWindow | undefined, action: (where: string) => string): Intent {
  if (!window) return { action: action('the desktop') };
  const label = `the window ${quote(clip(window.title, 120))}`;
  // The system may reuse a closed window's hwnd for another program's window.
  const key = `window ${window.hwnd} of ${window.processId}`;
  return {
    action: action(window.processName ? `${label} of ${quote(window.processName)}` : label),
    scope: { key, label },
  };
}
