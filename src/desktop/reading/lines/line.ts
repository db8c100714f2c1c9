import type { Point } from '../../../core/geometry.ts';
import { renderZoned, type ZonedLine } from '../../../elements/budget.ts';

export interface WindowLine extends ZonedLine {
  /** Equal for the same control, or the same place, in two readings. */
  identity: string;
  /** It is a button or menu of a tool bar or menu bar. */
  inBar?: boolean;
  /** It begins a row of a table. */
  startsRow?: boolean;
  /** Set for what was recognised: where. */
  recognised?: Point;
}

export const OCR_HEADING = 'By text recognition:';

/** With `headed`, a heading comes before the first line that was recognised. */
export function renderLines(lines: (WindowLine | ZonedLine)[], headed: boolean): string[] {
  const first = headed && lines.find((line) => 'recognised' in line && line.mark !== '-');
  return lines.flatMap((line) => [...(line === first ? [OCR_HEADING] : []), renderZoned(line)]);
}
