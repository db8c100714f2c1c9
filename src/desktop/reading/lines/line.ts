import type { ZonedLine } from '../../../elements/budget.ts';

export interface WindowLine extends ZonedLine {
  /** Equal for the same control, or the same place, in two readings. */
  identity: string;
  /** It is a button or menu of a tool bar or menu bar. */
  inBar?: boolean;
  /** It begins a row of a table. */
  startsRow?: boolean;
  recognised?: boolean;
}
