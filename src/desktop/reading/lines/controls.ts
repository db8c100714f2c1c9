// The lines for a window's controls: an open menu first, then the content, and the bars around it last.
import { clip, quote } from '../../../core/text.ts';
import { parseAddress } from '../../../elements/address.ts';
import type { Zone } from '../../../elements/budget.ts';
import { holdsText } from '../../../elements/search.ts';
import type { Control } from '../../platform/accessibility.ts';
import { type Entry, everyEntry, isRow } from '../outline.ts';
import { TABLES } from '../roles.ts';
import type { Tree } from '../tree.ts';
import type { WindowLine } from './line.ts';
import { sheetLines } from './sheet.ts';

const POPUPS = new Set(['dialog', 'alertdialog', 'alert', 'menu']);
const BARS = new Set(['menubar', 'toolbar', 'status']);

export interface LineOptions {
  refOf(entry: Entry): number;
  /** The most characters of one name or value. */
  maxChars: number;
  find?: string;
  /** Leave out all but the open menus and the items that opened them. */
  menusOnly?: boolean;
}

interface Place {
  depth: number;
  zone: Zone;
  inMatch: boolean;
  parentRole: string;
}

export function controlLines({ entries, inPopup }: Tree, options: LineOptions): WindowLine[] {
  const { refOf, maxChars, find, menusOnly } = options;
  const isWanted = (text = '') => find === undefined || holdsText(text, find, true);
  const holdsPopup = (entry: Entry) => everyEntry([entry]).some(({ control }) => inPopup.has(control.id));

  const lineOf = (entry: Entry, depth: number, zone: Zone): WindowLine => {
    const { control, role, name } = entry;
    const matchingLines = find !== undefined && control.value?.split('\n').filter(isWanted).join('\n');
    return {
      identity: control.id,
      depth,
      zone,
      ref: role === 'text' ? undefined : refOf(entry),
      role: role === 'text' ? undefined : role,
      name: clip(name, maxChars),
      value: clip(matchingLines || fromView(control, maxChars), maxChars) || undefined,
      states:
        entry.column && entry.outOfPlace
          ? [...control.states, `column=${quote(clip(entry.column, 60))}`]
          : control.states,
    };
  };

  const linesOf = (entry: Entry, { depth, zone: outer, inMatch, parentRole }: Place): WindowLine[] => {
    const { control, role, name, children } = entry;
    if (menusOnly && !holdsPopup(entry)) return [];
    const zone = POPUPS.has(role) || inPopup.has(control.id) ? 'dialog' : outer;
    const matches =
      inMatch || ((isWanted(name) || isWanted(control.value)) && !(control.sheet && find && parseAddress(find)));
    // A row is shown whole if any of its cells matches.
    const whole = matches || (isRow(role, parentRole) && children.some((child) => isWanted(child.name)));
    const inside = control.sheet
      ? sheetLines(entry, depth + 1, matches ? undefined : find, (cell) => lineOf(cell, depth + 1, zone), maxChars)
      : children.flatMap((child) => linesOf(child, { depth: depth + 1, zone, inMatch: whole, parentRole: role }));
    if (!matches && inside.length === 0) return [];
    const inBar = BARS.has(parentRole) && /^(button|menuitem|checkbox)$/.test(role);
    const startsRow = TABLES.has(parentRole) && !/^(columnheader|textbox)$/.test(role);
    return [{ ...lineOf(entry, depth, zone), inBar, startsRow }, ...inside];
  };

  const rank = (entry: Entry) => (inPopup.size > 0 && holdsPopup(entry) ? 0 : BARS.has(entry.role) ? 2 : 1);
  return [0, 1, 2]
    .flatMap((wanted) => entries.filter((entry) => rank(entry) === wanted))
    .flatMap((entry) => linesOf(entry, { depth: 0, zone: 'view', inMatch: false, parentRole: '' }));
}

/** A value that is too long to show whole loses what has scrolled out of view first. */
function fromView({ value = '', inViewFrom = 0 }: Control, maxChars: number): string {
  if (value.length <= maxChars || inViewFrom === 0) return value;
  return `…${value.slice(Math.min(inViewFrom, value.length - maxChars + 1))}`;
}
