import type { Point, Rect } from '../../../../core/geometry.ts';
import type { Control } from '../../accessibility.ts';
import type { Accessible } from '../accessible.ts';

/** A control that is showing. Its `rect` is the part that is in view, in the program's own units. */
export interface Node extends Omit<Control, 'depth'> {
  accessible: Accessible;
  children: Node[];
  /** It is a formula bar or a cell's editor. */
  paragraphField?: boolean;
  /** How far it and its descendants really are from where they say, beyond the shift of its parent. */
  shift?: Point;
}

/** What a walk knows of the place that it has come to. */
export interface WalkContext {
  view: Rect;
  parent?: { id: string; role: string; number: number };
  /** It lies in a document that has only what is in view as its children. */
  listsOnlyInView?: boolean;
  /** Its parent's extents, if that is a plain box with no other child. */
  box?: Rect;
  /** The role of the nearest document around it. */
  document?: number;
  /** It is a cell or header of a Qt table, which may be a new object each time that it is asked for. */
  qtCell?: boolean;
  /** The id of the GTK tree view that it lies in. */
  treeView?: string;
  /** Set to read only one control: its id and those of its ancestors. */
  route?: ReadonlySet<string>;
}
