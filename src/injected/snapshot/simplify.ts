// Removes and merges redundant snapshot lines, once an element's content is known.
import { centerOf, contains } from '../../core/geometry.ts';
import { normalizeWhiteSpace } from '../../elements/text.ts';
import { closestItem } from '../dom/items.ts';
import { CONTROLS, FIELDS } from '../dom/roles.ts';
import { boxesOf } from '../dom/visibility.ts';
import { withHint } from './describe.ts';
import type { Entry } from './entry.ts';
import { collapseRow, type RowCell } from './tables/rows.ts';

/** Roles that are worth a line with no name and no content. */
const KEPT_WHEN_EMPTY = new Set(['iframe', 'canvas', 'video', 'audio', 'img', 'progressbar', 'meter']);
/** Roles that say nothing without content, whatever their name. */
const CONTAINERS = new Set(['toolbar', 'tablist', 'navigation', 'complementary', 'list']);
const VALUE_ROLES = new Set(['combobox', 'textbox', 'searchbox', 'spinbutton']);
const GROUPS = new Set(['group', 'radiogroup']);

/** Of a run of controls that have no name and the same hint, such as a heat map's squares, this many are listed. */
const MAX_NAMELESS_RUN = 8;

const isText = ({ role, gap }: Entry) => !role && !gap;

/** Simpler lines for an element and its content, or undefined to keep them as they are. `cells` is given for a row. */
export function simplifyLines(own: Entry, content: Entry[], cells: RowCell[] | undefined): Entry[] | undefined {
  const { role = '', name } = own;
  const rest = cells?.length ? collapseRow(own, cells) : undefined;
  if (rest) return [own, ...rest];
  if (role === 'table' && isWrapperTable(own, content))
    return content.slice(1).map((line) => ({ ...line, depth: line.depth - 2 }));
  const [only] = content.length === 1 ? content : [];
  if (
    (role === 'gridcell' || role === 'columnheader') &&
    only &&
    CONTROLS.has(only.role ?? '') &&
    (only.name === name || !name)
  ) {
    return [{ ...only, states: [...new Set([...(only.states ?? []), ...(own.states ?? [])])], depth: own.depth }];
  }
  // A card's heading that is just a link becomes one line.
  if (role === 'heading' && only?.role === 'link' && only.name === name && closestItem(own.node)) {
    const levels = own.states?.map((state) => state.replace('level', 'heading')) ?? [];
    return [{ ...only, states: [...(only.states ?? []), ...levels], depth: own.depth }];
  }
  // A heading that is also a toolbar would say each of its buttons twice.
  const controls = role === 'heading' ? content.filter((line) => line.name && CONTROLS.has(line.role ?? '')) : [];
  if (controls.length > 2) {
    const words = controls.reduce((rest, control) => rest.replace(control.name, ''), name);
    return [{ ...own, name: normalizeWhiteSpace(words) }, ...content];
  }
  if (role === 'combobox' && !name && content.some((line) => line.role === role)) {
    return content.map((line) => ({ ...line, depth: line.depth - 1 }));
  }
  // A custom field shows its value as text content.
  if (VALUE_ROLES.has(role) && !own.value && content.length > 0 && content.every(isText)) {
    return [{ ...own, value: content.map((line) => line.name).join(' ') }];
  }
  if (content.length > 0 || own.value !== undefined || KEPT_WHEN_EMPTY.has(role)) return undefined;
  // A closed menu may be its own button, with only an icon.
  if (
    role === 'menu' &&
    own.node.matches('[tabindex="0"],[aria-expanded],[aria-haspopup]') &&
    boxesOf(own.node).length > 0
  )
    return [withHint(own, own.node)];
  const isEmptyList = role === 'listbox' && own.node.localName !== 'select';
  return !isEmptyList && !CONTAINERS.has(role) && (name || CONTROLS.has(role)) ? undefined : [];
}

/** A table with no headings whose one row has no text of its own only lays out its controls. */
function isWrapperTable({ name, states, node }: Entry, [row, ...rest]: Entry[]): boolean {
  if (name || states?.length || row?.role !== 'row' || row.name || !node.matches('table:not([role])')) return false;
  return rest.length > 0 && rest.every(({ depth }) => depth > row.depth) && !node.querySelector('th');
}

/** Strips the asterisks, colons and spaces around a label. */
export const stripLabelMarks = (text: string) => text.replace(/^[\s*]+|[\s*:]+$/g, '');

/** An image with the same name as the next line, or an image link with the same name and URL. */
function isRedundantImage(image: Entry | undefined, next: Entry): boolean {
  if (!image?.name || image.name !== next.name) return false;
  if (image.role === 'img') return image.depth === next.depth;
  const linkOf = ({ node }: Entry) => (node.localName === 'a' ? node : node.querySelector('a'))?.getAttribute('href');
  const isImageLink = image.role === 'link' && !image.node.textContent.trim() && linkOf(image) !== '#';
  return isImageLink && Boolean(next.role) && linkOf(image) === linkOf(next);
}

/** The styled box under an invisible native checkbox or radio button. */
function isStyledBoxOf(box: Entry | undefined, { role, node }: Entry): boolean {
  if (box?.role !== 'clickable' || box.name || (role !== 'checkbox' && role !== 'radio')) return false;
  return contains(node.getBoundingClientRect(), centerOf(box.node.getBoundingClientRect()));
}

/** Drops a label or an image that only repeats the name of the element after it. */
export function dropRepeatedLabels(entries: Entry[]): Entry[] {
  const kept: Entry[] = [];
  for (const entry of entries) {
    const { role = '', name, depth, node } = entry;
    const isLabel = (line: Entry) =>
      isText(line) ||
      (line.role === 'clickable' &&
        (line.node.localName.endsWith('label') || node.ariaLabelledByElements?.includes(line.node)));
    const repeatsName = (line: Entry | undefined) =>
      line && isLabel(line) && line.depth === depth && stripLabelMarks(line.name) === stripLabelMarks(name);
    if (FIELDS.has(role) || GROUPS.has(role)) while (repeatsName(kept.at(-1))) kept.pop();
    if (isRedundantImage(kept.at(-1), entry) || isStyledBoxOf(kept.at(-1), entry)) kept.pop();
    kept.push(entry);
  }
  return kept;
}

/** Replaces each long run of nameless clickables that look alike with its first, which counts the others. */
export function foldNamelessRuns(entries: Entry[]): Entry[] {
  const kept: Entry[] = [];
  for (let at = 0; at < entries.length; ) {
    const first = entries[at] as Entry;
    const isAlike = (entry: Entry | undefined) =>
      entry?.role === 'clickable' &&
      !entry.name &&
      entry.node.localName === first.node.localName &&
      `${entry.states}` === `${first.states}`;
    let length = 0;
    while (isAlike(entries[at + length])) length++;
    const folds = length > MAX_NAMELESS_RUN;
    kept.push(folds ? { ...first, states: [...(first.states ?? []), `alike=${length}`] } : first);
    at += folds ? length : 1;
  }
  return kept;
}
