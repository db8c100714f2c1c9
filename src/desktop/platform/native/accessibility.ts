import type { Deadline } from '../../../core/deadline.ts';
import { type Accessibility, ALL_CAPABILITIES, type ChangeWatcher, type TableCell } from '../accessibility.ts';
import type { SystemChild } from './child.ts';
import type { System } from './system.ts';

/** Each cell costs calls into its program, and a request must end before the child counts as stuck. */
const CELLS_PER_REQUEST = 200;
const POLL_MS = 10;

export function nativeAccessibility(child: SystemChild): Accessibility {
  /** Unlike a write, a read need not be awaited past its deadline. */
  const read = <M extends keyof System>(method: M, args: Parameters<System[M]>, deadline: Deadline) =>
    deadline.race(child.call(method, args, deadline));
  return {
    capabilities: ALL_CAPABILITIES,
    controls: (window, deadline) => read('controls', [window], deadline),
    control: (window, id, deadline) => read('control', [window, id], deadline),
    focused: (window, deadline) => read('focusedControl', [window], deadline),
    remedyForNoTree: async ({ className }) =>
      className.startsWith('SunAwt') ? 'This is a Java program, which has no UI Automation tree.' : undefined,

    focus: (window, id, deadline) => child.call('focusControl', [window, id], deadline),
    invoke: (window, id, deadline) => child.call('invoke', [window, id], deadline),
    setValue: (window, id, value, deadline) => child.call('setValue', [window, id, value], deadline),
    options: (window, id, deadline) => child.call('options', [window, id], deadline),
    menuItems: (window, id, deadline) => read('menuItems', [window, id], deadline),

    text: (window, id, deadline) => read('text', [window, id], deadline),
    textRect: (window, id, span, deadline) => read('textRect', [window, id, span], deadline),

    table: (window, id, deadline) => read('table', [window, id], deadline),
    async cells(window, id, range, formulas, deadline) {
      const step = Math.max(1, Math.floor(CELLS_PER_REQUEST / range.columns));
      const rows: TableCell[][] = [];
      for (let done = 0; done < range.rows; done += step) {
        const part = { ...range, row: range.row + done, rows: Math.min(step, range.rows - done) };
        const cells = await read('cells', [window, id, part, formulas], deadline);
        if (!cells) return undefined;
        rows.push(...cells);
      }
      return rows;
    },
    cellAt: (window, id, row, column, deadline) => read('cellAt', [window, id, row, column], deadline),

    async watch(window, deadline) {
      const counter = await child.call('watch', [window], deadline);
      return counter === undefined ? undefined : pollingWatcher(child, counter);
    },
  };
}

function pollingWatcher(child: SystemChild, counter: number): ChangeWatcher {
  let seen = 0;
  return {
    async changed(ms, deadline) {
      const end = performance.now() + ms;
      for (;;) {
        const before = seen;
        seen = await child.call('changeCount', [counter], deadline);
        if (seen !== before) return true;
        if (performance.now() >= end) return false;
        await deadline.sleep(Math.min(POLL_MS, end - performance.now()));
      }
    },
    // A child that has ended watches nothing.
    [Symbol.dispose]: () => void child.call('unwatch', [counter]).catch(() => {}),
  };
}
