// What the lines that followed a step say about it.
import type { ZonedLine } from '../elements/budget.ts';

/** Without those that have gone. */
export const presentLines = (lines: ZonedLine[]) => lines.filter(({ mark, gap }) => mark !== '-' && !gap);

export const isAlert = ({ role }: ZonedLine) => role === 'alert' || role === 'alertdialog';

export const isInvalid = ({ states = [] }: ZonedLine) => states.some((state) => state.startsWith('invalid'));
