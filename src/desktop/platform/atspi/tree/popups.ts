// On Wayland a program gives the controls of a menu or drop-down list from the corner of that pop-up.
import { centerOf, type Point, type Rect } from '../../../../core/geometry.ts';
import { around } from '../../../../perception/layout/boxes.ts';
import type { Control } from '../../accessibility.ts';

/** The most that a pop-up's border and padding add to the size of its items. */
const MAX_PADDING = 24;
const LIST_ROLES = ['menu', 'list', 'listbox'];

/**
 * Moves such controls to the pop-up that is of their size. With none, or several, their place is unknown.
 * `ownWindows` has the ids of the controls that the program lists as windows of their own.
 */
export function placeInPopups<T extends Control>(controls: T[], popups: Rect[], ownWindows: string[]): T[] {
  const placed = [...controls];
  const below = (at: number) => {
    const end = controls.findIndex(({ depth }, index) => index > at && depth <= (controls[at]?.depth ?? 0));
    return end < 0 ? controls.length : end;
  };
  const ancestors: T[] = [];
  for (const [at, control] of controls.entries()) {
    ancestors.length = control.depth;
    const parent = ancestors.at(-1);
    const inPage = ancestors.some(({ role }) => role === 'document');
    ancestors.push(control);
    const isList = control.role === 'menu' || (parent?.role === 'combobox' && LIST_ROLES.includes(control.role));
    const isPopup = isList || ownWindows.includes(control.id);
    if (inPage || !(isPopup || control.role === 'menuitem')) continue;
    // In GTK 3 the item that opens a menu is the parent of that menu's items.
    const end = below(at);
    const items = controls
      .slice(at, end)
      .filter(({ depth, role }) => depth === control.depth + 1 && role === 'menuitem');
    if (!isPopup && items.length === 0) continue;
    const shift = shiftOnto(around((isPopup ? [control] : items).map(({ rect }) => rect)), popups);
    for (const [index, each] of controls.slice(0, end).entries()) {
      if (index < (isPopup ? at : at + 1)) continue;
      const { rect } = each;
      placed[index] = shift
        ? { ...each, rect: { ...rect, x: rect.x + shift.x, y: rect.y + shift.y } }
        : { ...each, placeUnknown: true };
    }
  }
  return placed;
}

function shiftOnto(box: Rect, popups: Rect[]): Point | undefined {
  const [popup, another] = popups.filter(({ width, height }) =>
    [width - box.width, height - box.height].every((more) => Math.abs(more) <= MAX_PADDING),
  );
  if (!popup || another) return undefined;
  const [from, to] = [centerOf(box), centerOf(popup)];
  return { x: to.x - from.x, y: to.y - from.y };
}
