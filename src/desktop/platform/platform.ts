import type { Deadline } from '../../core/deadline.ts';
import type { Point, Rect } from '../../core/geometry.ts';
import type { Chord, Modifier } from '../../core/keys.ts';
import type { Bitmap } from '../../core/pictures/bitmap.ts';

// All geometry is in desktop pixels: one space across all displays, in which a captured pixel and the pointer agree.
// Coordinates can be negative.

export interface Display extends Rect {
  primary: boolean;
  /** Physical pixels per logical pixel, as the person set it. */
  scale: number;
}

export interface DesktopWindow {
  hwnd: number;
  title: string;
  visible: boolean;
  minimized: boolean;
  maximized: boolean;
  /** With its frame. */
  window: Rect;
  client: Rect;
  processId: number;
  processName: string;
  className: string;
  /** The window that a dialog belongs to. */
  ownerHwnd?: number;
  /** Set for a dialog that may belong to no window. */
  dialog?: boolean;
  /** A panel or the desktop's background, which is never the window that a call means by default. */
  shell?: boolean;
}

/** What lies at a point: a listed window, or else a menu or tooltip. */
export interface Hit {
  hwnd?: number;
  processId: number;
  /** Set for a tooltip that would take a click. It goes away once the pointer is on it. */
  tooltip?: boolean;
}

export type Button = 'left' | 'middle' | 'right';
export type Direction = 'up' | 'down' | 'left' | 'right';
export type { Chord, Modifier };

/** A node of a window's accessibility tree, in document order. */
export interface Control {
  /** The same for as long as the control lives, and never another control's. */
  id: string;
  depth: number;
  /** An ARIA role, or `text` for plain text. */
  role: string;
  name: string;
  /** Never set for a password field. */
  value?: string;
  /** About where in a long value the part that is in view begins. */
  inViewFrom?: number;
  /** As in a page's snapshot: checked, selected, expanded, collapsed, disabled, readonly, focused, required. */
  states: string[];
  rect: Rect;
}

export interface Accessibility {
  /** The controls that are showing; undefined where the program has no tree. */
  controls(window: DesktopWindow, deadline: Deadline): Promise<Control[] | undefined>;
  /** That control as it is now; undefined if it is gone or no longer showing. */
  control(window: DesktopWindow, id: string, deadline: Deadline): Promise<Control | undefined>;
  /** Gives that control the keyboard focus without a click; false if it did not take it. */
  focus?(window: DesktopWindow, id: string, deadline: Deadline): Promise<boolean>;
  close(): Promise<void> | void;
}

/**
 * What a system must provide. Focus checks, covering windows, refs, secrets and change reports are built on this, once.
 * Each system's folder exports `connect(): Promise<Platform>` from its `backend.ts`.
 */
export interface Platform {
  /** False once the link to the display is lost; the next call then connects again. */
  readonly alive: boolean;
  /** Something that every answer must say, such as that only X11 programs can be reached under Wayland. */
  readonly caveat?: string;
  readonly accessibility: Accessibility;

  displays(): Promise<Display[]>;
  /** Programs' top-level windows, front to back. */
  windows(): Promise<DesktopWindow[]>;
  /** Where keys go: a listed window, or something that is not listed, such as a launcher or the system's own menu. */
  focusedWindow(): Promise<number | undefined>;
  /** What a click there would reach. */
  windowAt(point: Point): Promise<Hit | undefined>;
  /** The open menus and drop-down lists, which `windows` leaves out, front to back. */
  popups?(): Promise<{ rect: Rect; processId: number }[]>;
  /** This process's parent, its parent, and so on. */
  ancestorProcesses(): Promise<number[]>;
  /** Restores, raises and focuses; the caller checks the outcome. */
  activate(hwnd: number, deadline: Deadline): Promise<void>;
  /** Sets the frame's position or size, and returns once the system has answered. */
  place(hwnd: number, bounds: Partial<Rect>, deadline: Deadline): Promise<void>;

  capture(region: Rect): Promise<Bitmap>;
  /** The window's own pixels, also where it is covered, and the rectangle that they show. */
  captureWindow(hwnd: number, deadline: Deadline): Promise<{ bitmap: Bitmap; rect: Rect }>;

  pointer(): Promise<Point>;
  movePointer(point: Point): Promise<void>;
  /** `click` counts from 1 through a double or triple click. */
  button(button: Button, down: boolean, click: number): Promise<void>;
  scroll(direction: Direction, notches: number): Promise<void>;
  /** Presses and releases the whole chord; nothing stays down, whatever happens. */
  press(chord: Chord, deadline: Deadline): Promise<void>;
  /** Gets the keyboard ready for this piece of text, and gives as much of its start as `type` can then take. */
  prepareTyping?(text: string, deadline: Deadline): Promise<string>;
  /** Types exactly this short piece of text, under any layout and Caps Lock. `\n` is Enter and `\t` is Tab. */
  type(text: string, deadline: Deadline): Promise<void>;
  /** Returns once the window's program has taken the input sent so far; false if it is not responding. */
  inputAcknowledged(hwnd: number, deadline: Deadline): Promise<boolean>;
  /** Runs a check and the input that depends on it while no program can move the focus or raise a window. */
  atomically?<T>(work: () => Promise<T>): Promise<T>;
  /** Runs `work` while no other Deskhand on this desktop sends input. */
  exclusively<T>(deadline: Deadline, work: () => Promise<T>): Promise<T>;

  /** Undefined empties the clipboard. */
  setClipboard(text: string | undefined): Promise<void>;

  /** Releases any key or button that is down, and undoes changes to the keyboard. */
  close(): Promise<void>;
}
