// What steps do on a page, and what they change there.
import type { Direction, Point } from '../../core/geometry.ts';
import type { ZonedLine } from '../../elements/budget.ts';
import type { ActedOn } from '../acted-on.ts';

export interface Scrolled {
  kind: 'scrolled';
  direction: Direction;
  scroller: ActedOn | 'page' | 'frame';
  moved: number;
  position: number;
  end: number;
  target?: ActedOn;
}

export type PageEffect =
  | { kind: 'clicked' | 'hovered' | 'typed' | 'set'; target: ActedOn }
  /** `chord` is unset for a character, which may be part of a password. */
  | { kind: 'pressed'; chord?: string; times: number; target?: ActedOn }
  | { kind: 'dragged'; target: ActedOn; destination: ActedOn; dx: number; dy: number }
  | { kind: 'uploaded' | 'dropped'; target: ActedOn; fileNames: string[] }
  | { kind: 'clicked-at' | 'moved-to'; at: Point; target?: ActedOn }
  | Scrolled
  | { kind: 'nothing-scrolls'; direction: Direction }
  | { kind: 'wheel'; direction: Direction; at: Point; target?: ActedOn }
  /** `stayed` says why the tab still shows `url`; `blocked` that a dialog keeps the new page from being read. */
  | { kind: 'navigated'; url: string; status?: number; stayed?: 'download' | 'no-content'; blocked?: boolean }
  | { kind: 'dialog-answered'; accepted: boolean; dialog: string }
  | { kind: 'paused'; ms: number }
  /** `sought` describes the target, and `found` is its snapshot lines. */
  | { kind: 'reached'; state: string; sought: string; found: string };

/** How the page differs from before the first step. Each `lines` and `snapshot` is in the snapshot format. */
export type PageChange =
  | { kind: 'closed' }
  | { kind: 'new-page'; url: string; title: string; status?: number; snapshot?: string; all?: ZonedLine[] }
  | { kind: 'address'; url: string }
  /** Only parts that were changing before the step have changed. */
  | { kind: 'background'; lines: string }
  | { kind: 'transient'; texts: string[] }
  /** No line has changed. `moved` and `restyled` name the elements that look different all the same. */
  | { kind: 'nothing'; canvas: boolean; moved: string[]; restyled: string[] }
  | { kind: 'requests'; requests: RequestState[]; socketMessages: number };

export interface RequestState {
  method: string;
  address: string;
  status?: number;
  /** It ended with no response. */
  failed?: boolean;
  underWay: boolean;
}
