// What a program tells of its controls, and what it lets be done to them without the pointer or the keyboard.
import type { Deadline } from '../../core/deadline.ts';
import type { Rect } from '../../core/geometry.ts';
import type { Span } from '../../elements/matching.ts';
import { type Capability, SUPPORTED } from './capability.ts';
import type { DesktopWindow } from './window.ts';

/** A node of a window's accessibility tree, in document order. */
export interface Control {
  /** Stable for the life of the control, and never reused. */
  id: string;
  depth: number;
  /** An ARIA role, or `text` for plain text. */
  role: string;
  /** A spreadsheet's cell is named by its address, and has what it shows as its value. */
  name: string;
  /** Never set for a password field. A long one is cut, with `…` at the cut; `Accessibility.text` has all of it. */
  value?: string;
  /** For a long value, the approximate offset of the first visible character. */
  inViewFrom?: number;
  /** For a field that has the focus, the offset of its caret, where the system tells it. */
  caret?: number;
  /** As in a page's snapshot: checked, selected, expanded, collapsed, disabled, readonly, focused, password. */
  states: string[];
  /** Set for a field in which Enter starts a new line, and for a terminal. */
  multiline?: boolean;
  /** Set for the table of a spreadsheet. */
  sheet?: boolean;
  /** Set for a field whose value the program draws and does not tell. */
  valueDrawn?: boolean;
  /** Set for a cell whose name its toolkit keeps a copy of, which may be out of date: the id of its table. */
  cachedBy?: string;
  /** It is in view, and the program does not tell where. `rect` is then that of what it lies in. */
  placeUnknown?: boolean;
  rect: Rect;
}

export type ControlValue =
  | { kind: 'text'; text: string }
  | { kind: 'number'; number: number }
  | { kind: 'checked'; checked: boolean }
  /** The `id` of one of the control's `options`. */
  | { kind: 'option'; id: string }
  /** The `id`s of the only `options` of a list that are to be selected. */
  | { kind: 'selection'; ids: string[] };

/** An item of a menu, or an option of a drop-down list or list. It need not be showing. */
export interface Item extends Pick<Control, 'id' | 'role' | 'name' | 'states'> {
  /** It opens a menu of its own. */
  submenu?: boolean;
  /** Set for a selected cell of a list with columns, which is selected with the others of its row. */
  row?: number;
}

export interface TableInfo {
  /** Without the headers and hidden columns. A spreadsheet gives its whole grid, however little of it is used. */
  rows: number;
  columns: number;
  /** The columns' titles, if it has any. A spreadsheet's letters are not titles. */
  headers?: string[];
}

/** Counted from 0. */
export interface CellRange {
  row: number;
  column: number;
  rows: number;
  columns: number;
}

export interface TableCell {
  /** As it is shown; empty for an empty cell. */
  text: string;
  /** With its `=`. Set only if it was asked for. */
  formula?: string;
  /** The program gave only the start of the formula. */
  cut?: boolean;
}

/** Counts the changes that one program reports. A system without events may feed it by polling. */
export interface ChangeWatcher extends Disposable {
  /** True as soon as there has been a change since the last call, or since watching began; false after `ms` without. */
  changed(ms: number, deadline: Deadline): Promise<boolean>;
}

/**
 * Arguments and results are plain data, but for `watch`. An `id` is that of a `Control` or `Item` of the same window.
 * A read gives undefined, and a write false, if the control is gone or does not offer that; nothing was then done.
 * True says only that the program took the request, so the caller reads the outcome back.
 */
export interface Accessibility {
  readonly capabilities: {
    focus: Capability;
    /** `invoke`, `setValue` and `options`. */
    actions: Capability;
    /** `text` and `textRect`. */
    text: Capability;
    /** `table`, `cells` and `cellAt`. */
    tables: Capability;
    menus: Capability;
    events: Capability;
  };
  /** The controls that are showing, in desktop pixels; undefined if the program has no tree. */
  controls(window: DesktopWindow, deadline: Deadline): Promise<Control[] | undefined>;
  /** That control as it is now; undefined if it is gone or no longer showing. */
  control(window: DesktopWindow, id: string, deadline: Deadline): Promise<Control | undefined>;
  /** The innermost control that has the keyboard focus in that window. */
  focused(window: DesktopWindow, deadline: Deadline): Promise<Control | undefined>;
  /** For a window without a tree: how its program can be made to give one, if that is known. */
  remedyForNoTree(window: DesktopWindow, deadline: Deadline): Promise<string | undefined>;

  /** Gives that control the keyboard focus without a click; false if it did not take it. It may raise the window. */
  focus(window: DesktopWindow, id: string, deadline: Deadline): Promise<boolean>;
  /** Does what a click would: presses, toggles, selects or opens. It does not wait for a dialog that this opens. */
  invoke(window: DesktopWindow, id: string, deadline: Deadline): Promise<boolean>;
  /** Replaces the whole value. */
  setValue(window: DesktopWindow, id: string, value: ControlValue, deadline: Deadline): Promise<boolean>;
  /** The options of a drop-down list, open or not, or of a list. */
  options(window: DesktopWindow, id: string, deadline: Deadline): Promise<Item[] | undefined>;
  /**
   * The items of the menu that the item `id` opens, or with no `id` those of the menu bar. Some programs fill a menu
   * only as it opens, so it may be empty or out of date until then.
   */
  menuItems(window: DesktopWindow, id: string | undefined, deadline: Deadline): Promise<Item[] | undefined>;

  /** All the text of a field, terminal or document, exactly, also beyond the view. Never that of a password field. */
  text(window: DesktopWindow, id: string, deadline: Deadline): Promise<ControlText | undefined>;
  /** Where a span of the control's `text` is, in desktop pixels. Of a span that wraps, the part on its first line. */
  textRect(window: DesktopWindow, id: string, span: Span, deadline: Deadline): Promise<Rect | undefined>;

  table(window: DesktopWindow, id: string, deadline: Deadline): Promise<TableInfo | undefined>;
  /** Row by row, each `range.columns` long, also beyond the view. */
  cells(
    window: DesktopWindow,
    id: string,
    range: CellRange,
    formulas: boolean,
    deadline: Deadline,
  ): Promise<TableCell[][] | undefined>;
  /**
   * For a system whose programs cut formulas: completes those of `rows`, which is `range`, in place. It moves the
   * sheet's cursor, and puts it back.
   */
  completeFormulas?(
    window: DesktopWindow,
    id: string,
    range: CellRange,
    rows: TableCell[][],
    deadline: Deadline,
  ): Promise<void>;
  /** A spreadsheet's cell, empty or not; undefined if it is not showing. */
  cellAt(
    window: DesktopWindow,
    id: string,
    row: number,
    column: number,
    deadline: Deadline,
  ): Promise<Control | undefined>;

  /** Starts to watch the window's program; undefined if it has no tree. Programs are slower while they are watched. */
  watch(window: DesktopWindow, deadline: Deadline): Promise<ChangeWatcher | undefined>;
}

export const ALL_CAPABILITIES: Accessibility['capabilities'] = {
  focus: SUPPORTED,
  actions: SUPPORTED,
  text: SUPPORTED,
  tables: SUPPORTED,
  menus: SUPPORTED,
  events: SUPPORTED,
};

export interface ControlText {
  text: string;
  /** Set if the program gave only a part: which. */
  partial?: string;
}
