import type { Deadline } from '../../core/deadline.ts';
import type { Point, Rect } from '../../core/geometry.ts';
import type { Chord, Modifier } from '../../core/keys.ts';
import type { Bitmap } from '../../core/pictures/bitmap.ts';
import type { Accessibility } from './accessibility.ts';
import type { Capability } from './capability.ts';
import type { DesktopWindow } from './window.ts';

// All geometry is in desktop pixels: one space across all displays, in which a captured pixel and the pointer agree.
// Coordinates can be negative.

export interface Display extends Rect {
  primary: boolean;
  /** Physical pixels per logical pixel, as the person set it. */
  scale: number;
}

/** The result of a hit test: a listed window, or a menu or tooltip, which has no `hwnd`. */
export interface Hit {
  hwnd?: number;
  processId: number;
  /** A tooltip that would intercept a click. It closes when the pointer moves onto it. */
  tooltip?: boolean;
  /** The pointer is grabbed, as by an open menu. A click outside that menu would only close it. */
  grabbed?: boolean;
}

export type Button = 'left' | 'middle' | 'right';
export type Direction = 'up' | 'down' | 'left' | 'right';
export type { Chord, DesktopWindow, Modifier };

/** An open menu or drop-down list. */
export interface Popup {
  rect: Rect;
  processId: number;
}

/** A bitmap, and the rectangle of the desktop that it shows. */
export interface Screenshot {
  bitmap: Bitmap;
  rect: Rect;
}

export type WindowAction = 'close' | 'maximize' | 'minimize' | 'restore';

/** An installed application that the system's menu shows. */
export interface Application {
  /** What `launch` takes. */
  id: string;
  /** As in the menu. */
  name: string;
  /** What else it is known by: its untranslated name, its program's name. */
  otherNames: string[];
}

/** At least one is set. `path` is absolute, and has been checked to be an allowed document or folder. */
export interface Launch {
  application?: string;
  path?: string;
}

export interface Launched {
  /** Unset where the system does not say. The window may belong to a child of it, or to a running instance. */
  processId?: number;
}

/**
 * What each system provides. Focus checks, hit tests, refs, secrets and change reports are written once, above this.
 *
 * Callers read `capabilities` at each use and do not call what is unsupported, so a capability may change while the
 * platform is connected. Where the person must consent first, `input.withLock` and the capture methods ask for that
 * under their deadline, and throw `unavailable` while the answer is pending or after it was no.
 */
export interface Platform {
  /** False once the connection is lost. The next call then connects again. */
  readonly alive: boolean;
  readonly windows: Windows;
  readonly capture: Capture;
  readonly input: Input;
  readonly accessibility: Accessibility;
  /** Releases any key or button that is down, and undoes changes to the keymap. */
  close(): Promise<void>;
}

export interface Windows {
  readonly capabilities: {
    /** `list` has every program's windows. If it has not, every answer gives the reason. */
    listAll: Capability;
    setBounds: Capability;
    setState: Capability;
    /** `applications` and `launch`. */
    launch: Capability;
    /** `eventCount`. Without it, callers compare one `list` with the next. */
    events: Capability;
  };
  displays(): Promise<Display[]>;
  /** Programs' top-level windows, front to back. */
  list(): Promise<DesktopWindow[]>;
  /** The open pop-ups, which `list` leaves out, front to back. */
  popups(): Promise<Popup[]>;
  /** Set where `popups` is always empty. Only a program's tree then tells that it has a menu open. */
  readonly hidesPopups?: boolean;
  /** The hwnd that gets keys. It may be one that is not listed, such as a launcher or the system's own menu. */
  focused(): Promise<number | undefined>;
  /** What a click at that point would reach. */
  hitTest(point: Point): Promise<Hit | undefined>;
  /** The ids of a process's parent, its parent, and so on. By default of this one: their windows are the MCP client's. */
  ancestorProcesses(processId?: number): Promise<number[]>;
  /** Restores, raises and focuses the window. The caller checks the outcome. */
  activate(hwnd: number, deadline: Deadline): Promise<void>;
  /** Sets the frame's position or size, and returns once the system has answered. */
  setBounds(hwnd: number, bounds: Partial<Rect>, deadline: Deadline): Promise<void>;
  /** Does what that button of the title bar does, so a program may ask before it closes. The caller checks the outcome. */
  setState(hwnd: number, action: WindowAction, deadline: Deadline): Promise<void>;

  /** A number that changes whenever a window or pop-up opens, closes or moves, or the focus moves. It is polled. */
  eventCount(): Promise<number>;
  /** Whether that process, or one that it started, is computing now; false if that cannot be seen. It is polled. */
  isBusy(processId: number): Promise<boolean>;

  applications(): Promise<Application[]>;
  /**
   * Starts an application with its accessibility on, or the one that the system has for `path`, with no other argument.
   * The program outlives this process. It does not wait for a window.
   */
  launch(request: Launch, deadline: Deadline): Promise<Launched>;
}

export interface Capture {
  readonly capabilities: {
    /** `window` also gives the pixels that other windows cover. */
    coveredWindows: Capability;
    paintCount: Capability;
  };
  /** Set while a picture would open the system's consent dialog. */
  readonly asksFirst?: boolean;
  screen(region: Rect, deadline: Deadline): Promise<Bitmap>;
  window(hwnd: number, deadline: Deadline): Promise<Screenshot>;
  /** A number that changes whenever the window paints more than a caret; any number if it has closed. It is polled. */
  paintCount(hwnd: number): Promise<number>;
}

export interface Input {
  readonly capabilities: {
    pointerPosition: Capability;
    /** Input reaches what `Windows` does not know of, such as the bare desktop or a shell's launcher. */
    outsideWindows: Capability;
    clipboard: Capability;
    personIdle: Capability;
    holdModifiers: Capability;
  };
  /** Runs `work` while no other Deskhand on this desktop sends input. Every action sends its input inside this. */
  withLock<T>(deadline: Deadline, work: () => Promise<T>): Promise<T>;
  /** Runs a check and the input that depends on it. Where the system allows, no window can change in between. */
  atomically<T>(work: () => Promise<T>): Promise<T>;

  pointerPosition(): Promise<Point>;
  /** With no button down, it throws if it finds that something unknown to `hitTest` takes the input there. */
  movePointer(point: Point): Promise<void>;
  /** `clickCount` counts from 1 through a double or triple click. */
  button(button: Button, down: boolean, clickCount: number): Promise<void>;
  scroll(direction: Direction, notches: number): Promise<void>;
  /** Presses or releases modifier keys, for the pointer's input in between. `close` releases those that are held. */
  holdModifiers(modifiers: Modifier[], down: boolean): Promise<void>;
  /** The time since the person last pressed a key or button or moved the pointer. No Deskhand's input counts. */
  personIdleMs(): Promise<number>;

  /** Gets the keyboard ready for this text, and returns the longest prefix of it that `type` can then send. */
  prepareKeyboard(text: string, deadline: Deadline): Promise<string>;
  /** Types exactly this short text, under any layout and Caps Lock. `\n` is Enter and `\t` is Tab. */
  type(text: string, deadline: Deadline): Promise<void>;
  /** Presses and releases the whole chord. No key stays down, whatever happens. */
  press(chord: Chord, deadline: Deadline): Promise<void>;

  /** Returns once the system has received the input sent so far. */
  flush(): Promise<void>;
  /** Returns once the window's program has read the input sent so far; false if it is not responding. */
  acknowledged(hwnd: number, deadline: Deadline): Promise<boolean>;

  /** Undefined empties the clipboard. */
  setClipboard(text: string | undefined): Promise<void>;
}
