// The `menu` step: a command by its path, such as "Data > Sort".
import { DeskhandError } from '../../core/error.ts';
import { centerOf } from '../../core/geometry.ts';
import { quote } from '../../core/text.ts';
import type { DesktopEffect } from '../../steps/desktop/result.ts';
import type { Step } from '../../steps/step.ts';
import { nameOf } from '../context.ts';
import type { Item } from '../platform/accessibility.ts';
import type { DesktopWindow } from '../platform/platform.ts';
import { invokeControl } from './background.ts';
import type { Batch } from './batch/batch.ts';
import { itemNamed } from './fields/choice.ts';
import { refuseBlocked } from './guards.ts';
import { afterClosingMenus, closeMenus, findInOpenMenu, hasOpenMenu } from './open-menus.ts';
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
  const { platform, call } = batch.desktop;
  let item: Item | undefined;
  for (const [level, name] of path.entries()) {
    const items = level === 0 || item ? await itemsOf(batch, window, item) : undefined;
    const isOpen = level === 0 && (await hasOpenMenu(batch.desktop, window));
    // A path may begin in a menu that is open already, such as a context menu.
    item = items && !isOpen ? itemAt(items, path, level) : undefined;
    const control = item && (await platform.accessibility.control(window, item.id, call.deadline));
    // macOS shows its menus outside the window, and a long menu scrolls.
    if (item && !control) return invokeOrRefuse(batch, window, path);
    const target: ResolvedTarget = control
      ? { point: centerOf(control.rect), window, control: { ...control, role: 'menuitem' } }
      : {
          ...(await (level > 0 || isOpen ? findInOpenMenu(batch, name) : resolveControl(batch, { text: name }))),
          window,
        };
    await clickOn(batch, target);
    if (level < path.length - 1) await batch.settle();
  }
}

async function invokeOrRefuse(batch: Batch, window: DesktopWindow, path: string[]): Promise<void> {
  await closeMenus(batch, window);
  await invokeItem(batch, window, path);
}
