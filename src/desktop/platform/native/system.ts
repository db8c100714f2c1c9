import type { Point, Rect } from '../../../core/geometry.ts';
import type { Bitmap } from '../../../core/pictures/bitmap.ts';
import type { Span } from '../../../elements/matching.ts';
import type { CellRange, Control, ControlText, ControlValue, Item, TableCell, TableInfo } from '../accessibility.ts';
import type {
  Application,
  Button,
  Chord,
  DesktopWindow,
  Direction,
  Display,
  Launch,
  Launched,
  Modifier,
  WindowAction,
} from '../platform.ts';

/**
 * What Windows and macOS each provide, inside a child process. The calls block, and run one at a time.
 * See `Platform` for what each must do.
 */
export interface System {
  displays(): Display[];
  windows(): DesktopWindow[];
  focusedWindow(): number | undefined;
  windowAt(point: Point): { hwnd?: number; processId: number } | undefined;
  popups(): { rect: Rect; processId: number }[];
  ancestorsOf(processId: number): number[];
  activate(hwnd: number): void;
  place(hwnd: number, bounds: Partial<Rect>): void;
  setState(hwnd: number, action: WindowAction): void;
  /** A text that changes with the open windows and pop-ups, their places and the focus. Cheaper than `windows`. */
  windowStack(): string;
  isBusy(processId: number): boolean;
  /** These two get a process of their own, whose environment and COM apartment they may change. */
  applications(): Application[];
  launch(request: Launch): Launched;

  capture(region: Rect): Bitmap;
  captureWindow(hwnd: number): { bitmap: Bitmap; rect: Rect };

  pointer(): Point;
  movePointer(point: Point): void;
  button(button: Button, down: boolean, click: number): void;
  scroll(direction: Direction, notches: number): void;
  holdModifiers(modifiers: Modifier[], down: boolean): void;
  personIdleMs(): number;
  press(chord: Chord): void;
  type(text: string): void;
  inputAcknowledged(hwnd: number): boolean;
  /** Releases these, whichever process pressed them. */
  releaseButtons(buttons: Button[]): void;
  /** Waits briefly for the desktop's input lock, which the system frees if this process ends. */
  tryLock(): boolean;
  unlock(): void;

  setClipboard(text: string | undefined): void;

  controls(window: DesktopWindow): Control[] | undefined;
  control(window: DesktopWindow, id: string): Control | undefined;
  focusedControl(window: DesktopWindow): Control | undefined;
  focusControl(window: DesktopWindow, id: string): boolean;
  invoke(window: DesktopWindow, id: string): boolean;
  setValue(window: DesktopWindow, id: string, value: ControlValue): boolean;
  options(window: DesktopWindow, id: string): Item[] | undefined;
  menuItems(window: DesktopWindow, id: string | undefined): Item[] | undefined;
  text(window: DesktopWindow, id: string): ControlText | undefined;
  textRect(window: DesktopWindow, id: string, span: Span): Rect | undefined;
  table(window: DesktopWindow, id: string): TableInfo | undefined;
  cells(window: DesktopWindow, id: string, range: CellRange, formulas: boolean): TableCell[][] | undefined;
  cellAt(window: DesktopWindow, id: string, row: number, column: number): Control | undefined;

  /** Starts to count the accessibility events of the window's program, and gives the counter's id. */
  watch(window: DesktopWindow): number | undefined;
  changeCount(counter: number): number;
  unwatch(counter: number): void;
}

/** What the child answers: the system's calls, and one that is built on them. */
export interface Service extends System {
  cancelInput(held: Held): void;
}

/** What is down, and where the pointer was when the first button went down. */
export interface Held {
  buttons: Button[];
  modifiers: Modifier[];
  origin?: Point;
}

export interface Request {
  method: keyof Service;
  args: unknown[];
}
