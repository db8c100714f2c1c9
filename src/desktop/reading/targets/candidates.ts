// All that a text or label could name in a window: its controls, and the text that it does not describe.
import { centerOf, contains, type Rect } from '../../../core/geometry.ts';
import type { Span } from '../../../elements/matching.ts';
import { holdsText } from '../../../elements/search.ts';
import type { ScreenText } from '../../../perception/match.ts';
import type { DesktopContext } from '../../context.ts';
import type { Control } from '../../platform/accessibility.ts';
import type { DesktopWindow } from '../../platform/platform.ts';
import { fingerprinter } from '../fingerprint.ts';
import type { Layers } from '../layers.ts';
import { type Entry, everyEntry, isTarget } from '../outline.ts';
import { type OcrElement, recogniseInView, recogniseWindow } from '../recognition.ts';
import { DesktopRefs } from '../refs.ts';
import { LISTS, OCR_ROLES, PLAIN_TEXT } from '../roles.ts';
import { addCell, readTree } from '../tree.ts';
import type { Group } from './containers.ts';

/** These are found by their value as well as by their name. */
const SHOW_THEIR_VALUE = new Set(['cell', 'gridcell', 'combobox']);

export interface Candidate extends ScreenText {
  role: string;
  window?: DesktopWindow;
  control?: Control;
  inMenu: boolean;
  /** `text` is its value, and not its name. */
  isValue?: boolean;
  /** For a cell, the title of its column. */
  column?: string;
  /** A table, list or document: its title is no label to click, so it is found only by `label` or `role`. */
  holdsOthers?: boolean;
  /** Makes a ref to that part of it. Called only for what the answer mentions. */
  ref(part: Rect, words?: { text: string; span?: Span }): number;
}

export interface WindowCandidates {
  groups: Group[];
  described: Candidate[];
  recognised: OcrElement[];
  hasTree: boolean;
}

export interface Scope {
  /** The window was named, so what is covered counts too. */
  given: boolean;
  /** Recognise nothing in a window that has a tree. */
  quick?: boolean;
  /** If this is a spreadsheet's address, that cell counts even if it is empty. */
  wanted: string;
}

export async function readCandidates(
  desktop: DesktopContext,
  layers: Layers,
  window: DesktopWindow,
  { given, quick, wanted }: Scope,
): Promise<WindowCandidates> {
  const inView = ({ rect }: { rect: Rect }) => given || layers.shows(window, layers.middleOf(rect));
  const tree = await readTree(desktop, layers, window);
  await addCell(desktop, window, tree, wanted);
  const hasTree = tree.entries.length > 0;
  const unread = quick && hasTree ? { popups: [] } : tree.unread;
  const ocrElements = given
    ? (await recogniseWindow(desktop, layers, window, unread)).ocrElements
    : await recogniseInView(desktop, layers, unread);
  const entries = everyEntry(tree.entries);
  const described = [...entries, ...entries.flatMap(({ blanks = [] }) => blanks)]
    .filter(
      (entry) =>
        (isTarget(entry) || LISTS.has(entry.role) || entry.role === 'document') && !tree.covered.has(entry.control.id),
    )
    .filter(({ control }) => hasPlace(control))
    .flatMap((entry) => candidatesOf(desktop, window, entry, tree.inPopup.has(entry.control.id)));
  const groups: Group[] = [
    { role: 'window', text: window.title, rect: window.window, window },
    ...entries
      .filter((entry) => !isTarget(entry) || entry.control.role === 'status')
      .map(({ name, control }) => ({ role: control.role, text: name, rect: control.rect, window })),
  ];
  return { groups, described: described.filter(inView), recognised: ocrElements.filter(inView), hasTree };
}

/** Whether it can be pointed at. */
export function hasPlace({ placeUnknown, rect }: Control): boolean {
  return !placeUnknown && rect.width > 0;
}

function candidatesOf(desktop: DesktopContext, window: DesktopWindow, entry: Entry, inMenu: boolean): Candidate[] {
  const { control, role, name } = entry;
  const named: Candidate = {
    text: name,
    rect: control.rect,
    kind: /^(button|menuitem)/.test(role) ? 'button' : PLAIN_TEXT.has(role) ? undefined : 'control',
    // A tab or a line break separates a label from its shortcut or its description.
    pieces: control.name.split(/[\t\n]/),
    certain: true,
    inMenu,
    role,
    window,
    control,
    column: entry.column,
    holdsOthers: !isTarget(entry),
    ref: (_, words) => desktop.app.use(DesktopRefs).forControl(window, entry, words),
  };
  const { value } = control;
  const showsValue = value && value !== name && SHOW_THEIR_VALUE.has(role);
  return showsValue
    ? [named, { ...named, text: value, pieces: [], isValue: true, certain: !control.valueDrawn }]
    : [named];
}

/** The recognised elements that are not the label of a control already listed. */
export function recognisedCandidates(
  desktop: DesktopContext,
  ocrElements: OcrElement[],
  controls: Candidate[],
): Candidate[] {
  const fingerprintOf = fingerprinter(ocrElements);
  const isPartOf = ({ text, rect }: OcrElement, control: Candidate) => {
    if (control.holdsOthers || !contains(control.rect, centerOf(rect))) return false;
    // A button's icon may be read as a letter or two, by itself or with the label.
    const withIcon = control.kind === 'button' && (text.length <= 2 || holdsText(text, control.text));
    return text === '' || withIcon || holdsText(control.text, text);
  };
  return ocrElements
    .filter((each) => each.kind !== 'icon' && !controls.some((control) => isPartOf(each, control)))
    .map((each) => ({
      ...each,
      // The items of a menu are commands, like buttons.
      kind: each.layer.kind === 'popup' ? 'button' : each.kind,
      inMenu: each.layer.kind === 'popup',
      isValue: each.kind === 'input',
      role: OCR_ROLES[each.kind],
      window: each.layer.window,
      ref: (part, words) => desktop.app.use(DesktopRefs).forOcrElement(each, fingerprintOf(each), part, words?.text),
    }));
}

/** A menu is read once for each window of its program, and belongs to the front one. */
export function withoutRepeats<T extends ScreenText & { role?: string }>(items: T[]): T[] {
  const alike = Map.groupBy(items, ({ rect, role, text }) => `${rect.x},${rect.y},${role},${text}`);
  return [...alike.values()].flatMap((each) => each.slice(0, 1));
}
