// The items of menus and the options of lists.
import type { Item } from '../../accessibility.ts';
import type { DesktopWindow } from '../../window.ts';
import type { ComObject } from '../com.ts';
import { automation, childrenOf, ignoreComErrors, propertiesOf } from './client.ts';
import { controlOf, type Properties, TITLE_BAR } from './controls.ts';
import { remember } from './elements.ts';
import { find, openMenus } from './tree.ts';

/** ExpandCollapseState */
export const COLLAPSED = 0;
const LEAF_NODE = 3;

export function isExpandable({ ExpandCollapseExpandCollapseState: state }: Properties): boolean {
  return state !== undefined && state !== LEAF_NODE;
}

export function menuItems(window: DesktopWindow, id: string | undefined): Item[] | undefined {
  const { hwnd } = window;
  if (id === undefined) return ignoreComErrors(hwnd, () => menuBarItems(hwnd));
  const found = find(window, id);
  if (!found) return undefined;
  const isOpen = found.properties.ExpandCollapseExpandCollapseState !== COLLAPSED;
  return ignoreComErrors(hwnd, () => {
    const inside = itemsIn(found.element, 'menuitem');
    const [menu] = inside.length === 0 && isOpen ? openMenus(hwnd) : [];
    using popup = menu === undefined ? undefined : automation().elementOf(menu);
    return popup ? itemsIn(popup, 'menuitem') : inside;
  });
}

/** The outermost elements of that role inside `container`, shown or not. */
export function itemsIn(container: ComObject, role: string): Item[] {
  using tree = automation().read(container, 'subtree');
  return tree ? collect(tree, role) : [];
}

/** The title bar has a menu bar too, which holds only the system menu. */
function menuBarItems(hwnd: number): Item[] | undefined {
  function search(parent: ComObject): Item[] {
    return childrenOf(parent).flatMap((child) => {
      using element = child;
      const properties = propertiesOf(element);
      if (properties.ControlType === TITLE_BAR) return [];
      return controlOf(properties, 0).role === 'menubar' ? collect(element, 'menuitem') : search(element);
    });
  }
  using window = automation().elementOf(hwnd);
  using tree = automation().read(window, 'shownSubtree');
  const items = tree ? search(tree) : [];
  return items.length > 0 ? items : undefined;
}

function collect(parent: ComObject, wanted: string): Item[] {
  return childrenOf(parent).flatMap((element) => {
    const properties = propertiesOf(element);
    const control = controlOf(properties, 0);
    if (control.role !== wanted) {
      using container = element;
      return collect(container, wanted);
    }
    remember(control, element);
    const { id, role, name, states } = control;
    return { id, role, name, states, ...(isExpandable(properties) && { submenu: true }) };
  });
}
