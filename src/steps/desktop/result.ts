// What steps do on the desktop, and what they change there.
import type { Direction, Point } from '../../core/geometry.ts';
import type { ActedOn } from '../acted-on.ts';

export interface WindowName {
  hwnd: number;
  title: string;
}

/** Where input went. With no `window` it is the bare desktop, or something that is not listed. */
export interface Spot {
  window?: WindowName;
  /** For keys to a window that does not tell what has the focus, it has the role `window` and ref 0. */
  target?: ActedOn;
  /** Unset where the pointer was not used. */
  at?: Point;
}

export type Gesture =
  | { kind: 'move' }
  | { kind: 'click'; button: 'left' | 'middle' | 'right'; clicks: number; modifiers?: string[]; holdMs?: number }
  | { kind: 'scroll'; direction: Direction; notches: number };

export interface Typed extends Spot {
  did: 'type';
  characters?: number;
  /** Pressed after the text, `repeat` times. */
  chord?: string;
  repeat?: number;
  /** What the named field holds afterwards, if its program tells. */
  value?: string;
  /** The text is in a cell's editor, and not yet in the cell. */
  editing?: boolean;
}

export interface Filled extends Spot {
  did: 'fill';
  /** What it holds now. Unset for a password. */
  value?: string;
  /** Set if the program shows the value in a form of its own, such as a number with a unit or a formula's result. */
  reformatted?: boolean;
}

type Action =
  | (Spot & { did: 'gesture'; gesture: Gesture })
  | (Spot & { did: 'drag'; destination?: ActedOn; to: Point })
  | Typed
  | Filled
  | { did: 'menu'; window: WindowName; path: string[] }
  | { did: 'launch'; window: WindowName }
  /** `ask`: it was told to close, and has opened a dialog instead. */
  | { did: 'choose' | 'activate' | 'close' | 'ask' | 'maximize' | 'minimize' | 'restore'; window: WindowName }
  | { did: 'pause'; ms: number }
  | { did: 'reach'; state: string; sought: string };

export type DesktopEffect = { kind: 'desktop' } & Action;

/** What goes with the changes of a window's controls. */
export type DesktopChange = { kind: 'desktop' } & (
  | { note: 'heading'; window: WindowName }
  /** These lines changed after the last answer, and before this call's input. */
  | { note: 'late'; lines: string }
  | { note: 'nothing'; painted: boolean }
  | { note: 'busy' }
  | { note: 'unread'; reason: string }
);
