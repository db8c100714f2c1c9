// The `menu` step: a command by its path, such as "Data > Sort".
import { DeskhandError } from '../../core/error.ts';
import { centerOf } from '../../core/geometry.ts';
import { quote } from '../../core/text.ts';
import type { DesktopEffect } from '../../steps/desktop/result.ts';
import type { Step } from '../../steps/step.ts';
import { nameOf } from '../context.ts';
import type { Item } from '../platform/accessibility.ts';
import type { DesktopWindow } from '../platform/platform.ts';
import { hasPlace } from '../reading/targets/candidates.ts';
import { invokeControl } from './background.ts';
import type { Batch } from './batch/batch.ts';
import { itemNamed } from './fields/choice.ts';
import { refuseBlocked } from './guards.ts';
import { afterClosingMenus, closeMenus, findInOpenMenu, hasOpenMenu, isInPopup } from './open-menus.ts';
import { clickOn } from './pointer/click.ts';
import { type ResolvedTarget, resolveControl } from './target.ts';

export function pathOf({ text = '' }: Step): string[] {
  const path = text.split(/\s*(?:->|[>›→])\s*/).map((part) => part.trim());
  if (path.every(Boolean)) return path;
  throw new DeskhandError('bad_argument', 'menu needs text, a path such as "File > Save As".');
}

export async function chooseFromMenu(batch: Batch, step: Step): Promise<DesktopEffect> {
  const { desktop } = batch;
  const path = pathOf(step);
  const window = await batch.window();
  if (!window) throw new DeskhandError('not_found', 'No window has the focus.', 'Pass hwnd.');
  desktop.call.recordTarget(`${quote(path.join(' > '))} in ${nameOf(window)}`);
  await refuseBlocked(desktop, window);
  if (batch.options.background) await invokeItem(batch, window, path);
  else {
    try {
      await clickThrough(batch, window, path);
    } catch (cause) {
      throw await afterClosingMenus(batch, window, cause);
    }
  }
  return { kind: 'desktop', did: 'menu', window, path };
}

async function itemsOf({ desktop }: Batch, window: DesktopWindow, menu: Item | undefined): Promise<Item[] | undefined> {
  const { accessibility } = desktop.platform;
  if (!accessibility.capabilities.menus.supported) return undefined;
  const items = await accessibility.menuItems(window, menu?.id, desktop.call.deadline);
  return items?.length ? items : undefined;
}

function itemAt(items: Item[], path: string[], level: number): Item {
  const holder = level === 0 ? 'The menu bar' : `The menu ${quote(path.slice(0, level).join(' > '))}`;
  const item = itemNamed(items, path[level] ?? '', holder);
  if (item.submenu || level === path.length - 1) return item;
  throw new DeskhandError('not_found', `${quote(item.name)} is a command, and opens no menu.`);
}

async function invokeItem(batch: Batch, window: DesktopWindow, path: string[]): Promise<void> {
  const what = `Choosing ${quote(path.join(' > '))}`;
  let item: Item | undefined;
  for (const level of path.keys()) {
    const items = await itemsOf(batch, window, item);
    item = items && itemAt(items, path, level);
    if (!item) break;
  }
  // An open menu takes the keyboard.
  await invokeControl(batch, window, item?.submenu ? undefined : item?.id, what);
}

/** As a person does it, since programs fill a menu, and turn its items on and off, only as it opens. */
async function clickThrough(batch: Batch, window: DesktopWindow, path: string[]): Promise<void> {
  const { desktop } = batch;
  // A path may begin in a menu that is open already, such as a context menu.
  const beginsOpen = await hasOpenMenu(desktop, window);
  let menu: Item | undefined;
  for (const [level, text] of path.entries()) {
    const isTold = level === 0 ? !beginsOpen : menu !== undefined;
    const find = async () => (isTold ? showingItem(batch, window, menu, path, level) : undefined);
    // Most often the menu is there as soon as the program has read the click.
    let found = level === 0 ? await find() : await find().catch(() => undefined);
    if (level > 0 && !(found?.target && (await isInPopup(desktop, found.target.point)))) {
      await batch.settle();
      found = await find();
    }
    menu = found?.item;
    // macOS shows its menus outside the window, and a long menu scrolls.
    if (found && !found.target) return invokeOrRefuse(batch, window, path);
    if (found?.target) await clickOn(batch, found.target);
    else if (level === 0 && !beginsOpen) await clickOn(batch, await resolveControl(batch, { text }));
    else await clickByName(batch, window, text, level === path.length - 1);
  }
}

/** Undefined if the program does not tell of its menus. `target` is unset for an item that is not showing, or not known where. */
async function showingItem(
  batch: Batch,
  window: DesktopWindow,
  menu: Item | undefined,
  path: string[],
  level: number,
): Promise<{ item: Item; target?: ResolvedTarget } | undefined> {
  const { platform, call } = batch.desktop;
  const items = await itemsOf(batch, window, menu);
  if (!items) return undefined;
  const item = itemAt(items, path, level);
  const control = await platform.accessibility.control(window, item.id, call.deadline);
  if (!control || !hasPlace(control)) return { item };
  return { item, target: { point: centerOf(control.rect), window, control: { ...control, role: 'menuitem' } } };
}

/** Pixels do not tell that an item is disabled, but a click on one leaves the menus as they were. */
async function clickByName(batch: Batch, window: DesktopWindow, text: string, isLast: boolean): Promise<void> {
  const found = await findInOpenMenu(batch, text);
  const menus = async () => JSON.stringify(await batch.desktop.popups());
  const before = isLast && !found.control && (await hasOpenMenu(batch.desktop, window)) && (await menus());
  await clickOn(batch, { ...found, window });
  if (!before) return;
  await batch.settle();
  if ((await menus()) === before)
    throw new DeskhandError(
      'not_actionable',
      `The menu stayed open after a click on ${quote(text)}, which may be disabled.`,
    );
}

async function invokeOrRefuse(batch: Batch, window: DesktopWindow, path: string[]): Promise<void> {
  await closeMenus(batch, window);
  await invokeItem(batch, window, path);
}
