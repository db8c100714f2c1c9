// Windows as the places of `--confirm ask`.
import type { Intent } from '../../core/call.ts';
import { clip, quote } from '../../core/text.ts';
import type { Place } from '../../policy/approval.ts';
import type { DesktopContext } from '../context.ts';
import type { DesktopWindow } from '../platform/platform.ts';
import { findWindow, type WindowQuery } from './windows.ts';

/** Identifies a window in the person's approvals. Undefined is the bare desktop, or something that is not listed. */
export function windowKey(window: DesktopWindow | undefined): string {
  return window ? `window ${window.hwnd} of ${window.processId}` : 'desktop';
}

/** Stands in the person's approvals for a window that was not open when they were asked. */
export function titleKey(title: string): string {
  return `title ${title}`;
}

/** Stands for the window that a launch opens, by the step's own words. */
export function launchKey({ app, path }: { app?: string; path?: string }): string {
  return `launch ${app ?? path}`;
}

/** Stands for all the windows of a program, as a flow is shown. */
export function programKey(name: string): string {
  return `program ${name}`;
}

export function dragKey(from: string, to: string): string {
  return `drag from ${from} to ${to}`;
}

/** The scope lets a yes be remembered for that window. */
export function placeOf(window: DesktopWindow | undefined): Place {
  if (!window) return { key: windowKey(window), where: 'in the desktop' };
  const label = `the window ${quote(clip(window.title, 120))}`;
  const program = window.processName && ` of ${quote(window.processName)}`;
  return { key: windowKey(window), where: `in ${label}${program}`, label };
}

export async function windowIntent(
  desktop: DesktopContext,
  hwnd: number,
  action: (window: string) => string,
): Promise<Intent> {
  const { key, where, label = '' } = placeOf(await desktop.window(hwnd));
  return { action: action(where.slice('in '.length)), scope: { key, label } };
}

/** No scope: a remembered yes for a window covers input to it, and not the writing of files. */
export async function saveWindowIntent(desktop: DesktopContext, query: WindowQuery, path: string): Promise<Intent> {
  const { action } = await windowIntent(desktop, (await findWindow(desktop, query)).hwnd, (window) => window);
  return { action: `save a picture of ${action} as ${quote(path)}` };
}
