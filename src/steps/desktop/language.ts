import type { StepLanguage } from '../step.ts';

export const MAX_NOTCHES = 100;

/** What `desktop_exec` takes. */
export const DESKTOP_STEPS: StepLanguage = {
  ops: ['click', 'fill', 'type', 'press', 'menu', 'launch', 'window', 'wait', 'scroll', 'drag', 'snapshot', 'extract'],
  params: [
    ...(['ref', 'text', 'label', 'within', 'role', 'x', 'y', 'space', 'values', 'submit', 'key', 'repeat'] as const),
    ...(['app', 'path', 'window', 'action', 'ms', 'timeout_ms', 'state', 'direction', 'amount'] as const),
    ...(['button', 'clicks', 'modifiers', 'hover', 'hold_ms', 'from', 'to', 'dx', 'dy'] as const),
    ...(['find', 'range', 'formulas', 'format', 'max_chars', 'as'] as const),
  ],
  selectors: false,
};
