// Menus and drop-down lists that a step has opened on its way.
import { codeOf, DeskhandError } from '../../core/error.ts';
import type { Point } from '../../core/geometry.ts';
import { quote } from '../../core/text.ts';
import type { DesktopContext } from '../context.ts';
import type { DesktopWindow } from '../platform/platform.ts';
import { Layers } from '../reading/layers.ts';
import type { Located } from '../reading/located.ts';
import { isInHiddenMenu } from '../reading/tree.ts';
import type { Batch } from './batch/batch.ts';
import { pressChord } from './keyboard/press.ts';
import { focusedControl } from './keyboard/target.ts';
import { type ResolvedTarget, resolveControl } from './target.ts';

/** Escape closes one menu, or in some toolkits all of them. */
const MAX_OPEN_MENUS = 6;
const FOUND_NOTHING = ['not_found', 'ambiguous', 'not_actionable'];

export async function hasOpenMenu(desktop: DesktopContext, window: DesktopWindow | undefined): Promise<boolean> {
  return window !== undefined && (await Layers.of(desktop)).popupsOf(window).length > 0;
}

/** Also where the system does not tell of pop-ups. */
async function hasMenuToClose(desktop: DesktopContext, window: DesktopWindow): Promise<boolean> {
  const { windows, accessibility } = desktop.platform;
  if (!windows.hidesPopups) return hasOpenMenu(desktop, window);
  return (await accessibility.controls(window, desktop.call.deadline))?.some(isInHiddenMenu) ?? false;
}

export async function isInPopup(desktop: DesktopContext, point: Point): Promise<boolean> {
  return (await Layers.of(desktop)).at(point).kind === 'popup';
}

/** The same words elsewhere in the window are something else. A program may also draw its menu inside the window. */
export async function findInOpenMenu(batch: Batch, text: string): Promise<Located> {
  const found = await resolveControl(batch, { text });
  if ((await isInPopup(batch.desktop, found.point)) || !(await hasOpenMenu(batch.desktop, batch.working.current)))
    return found;
  throw new DeskhandError('not_found', `The open menu has no ${quote(text)}.`);
}

export async function closeMenus(batch: Batch, window: DesktopWindow): Promise<void> {
  const { desktop } = batch;
  async function pressEscape() {
    await batch.watch(window);
    await pressChord(batch, { hwnd: window.hwnd, window, takesText: true }, 'Escape');
    await batch.settle();
  }
  let count = 0;
  for (; count < MAX_OPEN_MENUS && (await hasMenuToClose(desktop, window)); count++) await pressEscape();
  // Qt's menu bar keeps the keys until one more Escape.
  const mayKeepKeys = count > 0 && desktop.platform.windows.hidesPopups;
  if (mayKeepKeys && (await focusedControl(desktop, window))?.role === 'menuitem') await pressEscape();
}

/**
 * A menu or a list of completions takes a click that is meant for a control beside it, and only closes. The control
 * that opened it is left to close it.
 */
export async function closeMenusBefore(
  batch: Batch,
  { window, point, role = '', control }: ResolvedTarget,
): Promise<void> {
  const { desktop } = batch;
  const mayBeOpener =
    /^(menuitem.*|combobox|text|)$/.test(role) || control?.states.some((state) => /^(expanded|pressed)$/.test(state));
  if (!window || mayBeOpener) return;
  const hit = await desktop.platform.windows.hitTest(point);
  if (!hit?.grabbed || hit.hwnd !== window.hwnd || !(await hasOpenMenu(desktop, window))) return;
  await batch.beforeInput(window);
  await closeMenus(batch, window);
}

/** The error to throw. With its menus closed again, a step that found no item has done nothing. */
export async function afterClosingMenus(
  batch: Batch,
  window: DesktopWindow | undefined,
  cause: unknown,
): Promise<unknown> {
  const { desktop } = batch;
  if (!(cause instanceof DeskhandError) || !FOUND_NOTHING.includes(codeOf(cause) ?? '')) return cause;
  if (!window || desktop.call.sentInStep === 'no' || !(await hasMenuToClose(desktop, window))) return cause;
  await closeMenus(batch, window);
  return new DeskhandError(cause.code, `${cause.message}\nThe menu was closed again.`, undefined, { sent: 'no' });
}
