import type { Point } from '../../../core/geometry.ts';
import type { Control } from '../accessibility.ts';
import type { Accessible } from './accessible.ts';

/** A control that is showing. Its `rect` is the part that is in view, in the program's own units. */
export interface Node extends Omit<Control, 'depth'> {
  accessible: Accessible;
  children: Node[];
  /** It is a formula bar or a cell's editor. */
  paragraphField?: boolean;
  /** How far it and its descendants really are from where they say, beyond the shift of its parent. */
  shift?: Point;
}
