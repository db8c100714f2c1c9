// Takes out of a snapshot what says nothing of its own, once an element's content is known.
import { centerOf, contains } from '../../core/geometry.ts';
import { closestItem } from '../dom/items.ts';
import { CONTROLS, FIELDS } from '../dom/roles.ts';
import type { Entry } from './entry.ts';

/** Roles that are worth a line with no name and no content. */
const MEDIA = new Set(['iframe', 'canvas', 'video', 'audio', 'progressbar', 'meter']);
const SHOW_A_VALUE = new Set(['combobox', 'textbox', 'searchbox', 'spinbutton']);
const GROUPS = new Set(['group', 'radiogroup']);

const MOST_LINES_IN_A_CELL = 6;
/** Controls whose names are the cell's data as well. */
const DATA = new Set(['link', 'clickable', 'columnheader', 'rowheader']);

const isText = ({ role, gap }: Entry) => !role && !gap;

/** The lines that stand for an element, given its own and those of its content. A row comes with its cells. */
export function distill(own: Entry, content: Entry[], cells: Entry[][] | undefined): Entry[] | undefined {
  const { role = '', name } = own;
  const rest = cells?.length ? foldRow(own, cells) : undefined;
  if (rest) return [own, ...rest];
  const [only] = content.length === 1 ? content : [];
  if (role === 'gridcell' && only && CONTROLS.has(only.role ?? '') && (only.name === name || !name)) {
    return [{ ...only, states: [...new Set([...(only.states ?? []), ...(own.states ?? [])])], depth: own.depth }];
  }
  // The title of one card among many.
  if (role === 'heading' && only?.role === 'link' && only.name === name && closestItem(own.node)) {
    const levels = own.states?.map((state) => state.replace('level', 'heading')) ?? [];
    return [{ ...only, states: [...(only.states ?? []), ...levels], depth: own.depth }];
  }
  if (role === 'combobox' && !name && content.some((line) => line.role === role)) {
    return content.map((line) => ({ ...line, depth: line.depth - 1 }));
  }
  // A field that the page draws itself shows its value as text.
  if (SHOW_A_VALUE.has(role) && !own.value && content.length > 0 && content.every(isText)) {
    return [{ ...own, value: content.map((line) => line.name).join(' ') }];
  }
  if (content.length > 0 || own.value !== undefined || MEDIA.has(role)) return undefined;
  const isEmptyList = role === 'listbox' && own.node.localName !== 'select';
  return !isEmptyList && (name || CONTROLS.has(role)) ? undefined : [];
}

/** A label as a name has it, without the marks around it. */
export const stripLabelMarks = (text: string) => text.replace(/^[\s*]+|[\s*:]+$/g, '');

/** A picture that is named as the words after it, or that links to where they do. */
function illustrates(picture: Entry | undefined, words: Entry): boolean {
  if (!picture?.name || picture.name !== words.name) return false;
  if (picture.role === 'img') return picture.depth === words.depth;
  const linkOf = ({ node }: Entry) => (node.localName === 'a' ? node : node.querySelector('a'))?.getAttribute('href');
  const isBare = picture.role === 'link' && !picture.node.textContent.trim() && linkOf(picture) !== '#';
  return isBare && Boolean(words.role) && linkOf(picture) === linkOf(words);
}

/** The box that is drawn for a check box or a radio button, which lies unseen over it. */
function standsFor(box: Entry | undefined, { role, node }: Entry): boolean {
  if (box?.role !== 'clickable' || box.name || (role !== 'checkbox' && role !== 'radio')) return false;
  return contains(node.getBoundingClientRect(), centerOf(box.node.getBoundingClientRect()));
}

/** Without the label or picture before an element that only says the element's name. */
export function withoutEchoes(entries: Entry[]): Entry[] {
  const kept: Entry[] = [];
  for (const entry of entries) {
    const { role = '', name, depth, node } = entry;
    const isLabel = (line: Entry) =>
      isText(line) ||
      (line.role === 'clickable' &&
        (line.node.localName.endsWith('label') || node.ariaLabelledByElements?.includes(line.node)));
    const labels = (line: Entry | undefined) =>
      line && isLabel(line) && line.depth === depth && stripLabelMarks(line.name) === stripLabelMarks(name);
    if (FIELDS.has(role) || GROUPS.has(role)) while (labels(kept.at(-1))) kept.pop();
    if (illustrates(kept.at(-1), entry) || standsFor(kept.at(-1), entry)) kept.pop();
    kept.push(entry);
  }
  return kept;
}

/**
 * Moves the text of a row's cells into its name, as `a | b | c`, and gives the lines that still go under it.
 * A row that lays out more than data is left alone.
 */
function foldRow(row: Entry, cells: Entry[][]): Entry[] | undefined {
  const laysOut = (cell: Entry[]) =>
    cell.length > MOST_LINES_IN_A_CELL || cell.some((entry) => entry.role === 'row' || entry.gap);
  if (cells.some(laysOut)) return undefined;
  const isData = (entry: Entry) => isText(entry) && entry.depth === row.depth + 1;
  const lines = cells.flat();
  if (!lines.some(isData)) return undefined;
  const texts = cells.map((cell) =>
    cell
      .filter((entry) => isData(entry) || DATA.has(entry.role ?? ''))
      .map((entry) => entry.name)
      .join(' '),
  );
  while (texts.at(-1) === '') texts.pop();
  row.name = texts.join(' | ').trim();
  return lines.filter((entry) => !isData(entry));
}
