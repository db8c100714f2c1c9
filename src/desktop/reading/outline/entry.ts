import type { Control } from '../../platform/accessibility.ts';

/** A control that is worth a line, as the agent is shown it. */
export interface Entry {
  control: Control;
  role: string;
  name: string;
  children: Entry[];
  /** What tells it from others of its role and name, innermost first. */
  within?: string[];
  /** For a cell, the title of its column. */
  column?: string;
  /** Its column's title is its locator's name, since it has no text, or the same as another cell of its row. */
  byColumn?: boolean;
  /** Its place in the lines does not tell its column, since it is empty or follows an empty cell. */
  outOfPlace?: boolean;
  /** For a sheet that is split or has frozen rows or columns, the ids of all its parts. */
  panes?: string[];
  /** A table's empty cells. They have no lines, and are targets by their column and row. */
  blanks?: Entry[];
}
