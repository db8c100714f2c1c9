import { z } from 'zod';
import { LIMITS } from '../../core/limits.ts';
import { windowIntent } from '../../desktop/actions/places.ts';
import { runAction } from '../../desktop/actions/run.ts';
import { setWindowBounds } from '../../desktop/actions/windows.ts';
import { Desktop } from '../../desktop/desktop.ts';
import { windowInfo, windowList } from '../../desktop/info.ts';
import { defineTool } from '../definition.ts';
import { stepTool } from './step-tool.ts';

/** The narrowest range among the platforms: X11 coordinates are 16 bits. */
const MAX_POSITION = 32_767;
const MAX_SIZE = 16_384;

const hwnd = z.int();
const position = z.int().min(-MAX_POSITION).max(MAX_POSITION);
const length = z.int().min(1).max(MAX_SIZE);

export const windowTools = [
  defineTool({
    name: 'desktop_windows_list',
    description: 'The windows, front to back.',
    params: {},
    writes: false,
    budget: LIMITS.answerChars,
    run: (_, app, call) => app.use(Desktop).run(call, async (desktop) => ({ json: await windowList(desktop) })),
  }),
  defineTool({
    name: 'desktop_window_info',
    description: "A window's state, geometry and program.",
    params: { hwnd },
    writes: false,
    run: ({ hwnd }, app, call) =>
      app.use(Desktop).run(call, async (desktop) => ({ json: await windowInfo(desktop, hwnd) })),
  }),
  stepTool({
    name: 'desktop_window_activate',
    description: 'Restore, raise and focus a window.',
    params: { hwnd },
    destructive: false,
    step: () => ({ op: 'window', action: 'activate' }),
  }),
  defineTool({
    name: 'desktop_window_move',
    description: "Move a window's top left corner to x,y.",
    params: { hwnd, x: position, y: position },
    writes: {
      destructive: false,
      intent: ({ hwnd, x, y }, app, call) =>
        app
          .use(Desktop)
          .inspect(call, (desktop) => windowIntent(desktop, hwnd, (where) => `move ${where} to ${x},${y}`)),
    },
    run: ({ hwnd, x, y }, app, call) => runAction(app, call, (desktop) => setWindowBounds(desktop, hwnd, { x, y })),
  }),
  defineTool({
    name: 'desktop_window_resize',
    description: 'Resize a window, its frame included.',
    params: { hwnd, width: length, height: length },
    writes: {
      destructive: false,
      intent: ({ hwnd, width, height }, app, call) =>
        app
          .use(Desktop)
          .inspect(call, (desktop) => windowIntent(desktop, hwnd, (where) => `resize ${where} to ${width}x${height}`)),
    },
    run: ({ hwnd, width, height }, app, call) =>
      runAction(app, call, (desktop) => setWindowBounds(desktop, hwnd, { width, height })),
  }),
];
