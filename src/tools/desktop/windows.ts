import { z } from 'zod';
import { LIMITS } from '../../core/limits.ts';
import { clip } from '../../core/text.ts';
import { activate } from '../../desktop/actions/guards.ts';
import { place } from '../../desktop/actions/placing.ts';
import { nameOf } from '../../desktop/context.ts';
import { Desktop } from '../../desktop/desktop.ts';
import { defineTool } from '../definition.ts';
import { intentOnHwnd } from './intent.ts';

/** X11 counts pixels in 16 bits. */
const FURTHEST = 32_767;
const LARGEST = 16_384;
const LONGEST_TITLE = 500;

const hwnd = z.int();
const position = z.int().min(-FURTHEST).max(FURTHEST);
const length = z.int().min(1).max(LARGEST);

export const windowTools = [
  defineTool({
    name: 'desktop_windows_list',
    description: 'The windows, front to back.',
    params: {},
    writes: false,
    budget: LIMITS.answerChars,
    run: (_, app, call) =>
      app.use(Desktop).run(call, async (desktop) => {
        const [windows, focused] = await Promise.all([desktop.windows(), desktop.platform.focusedWindow()]);
        const json = windows.map((each) => ({
          hwnd: each.hwnd,
          title: clip(each.title, LONGEST_TITLE),
          ...each.window,
          visible: each.visible,
          process_id: each.processId,
          process_name: each.processName,
          ...(each.hwnd === focused && { focused: true }),
          ...(desktop.isOwn(each) && { own: true }),
        }));
        return { json };
      }),
  }),
  defineTool({
    name: 'desktop_window_info',
    description: "A window's state, geometry and program.",
    params: { hwnd },
    writes: false,
    run: (args, app, call) =>
      app.use(Desktop).run(call, async (desktop) => {
        const found = await desktop.window(args.hwnd);
        const { visible, minimized, maximized, window, client } = found;
        const state = { hwnd: args.hwnd, title: clip(found.title, LONGEST_TITLE), visible, minimized, maximized };
        const program = { process_id: found.processId, process_name: found.processName, class_name: found.className };
        return { json: { ...state, window, client, ...program, dialog_of: found.ownerHwnd } };
      }),
  }),
  defineTool({
    name: 'desktop_window_activate',
    description: 'Restore, raise and focus a window.',
    params: { hwnd },
    writes: {
      destructive: false,
      intent: (args, app, call) => intentOnHwnd(app, call, args.hwnd, (where) => `bring ${where} to the front`),
    },
    run: (args, app, call) =>
      app.use(Desktop).run(call, async (desktop) => {
        const window = await desktop.window(args.hwnd);
        call.recordTarget(nameOf(window));
        await desktop.exclusively(() => activate(desktop, window));
        desktop.changed(window.hwnd);
        return { text: `${nameOf(window)} is in front and has the focus.` };
      }),
  }),
  defineTool({
    name: 'desktop_window_move',
    description: "Move a window's top left corner to x,y.",
    params: { hwnd, x: position, y: position },
    writes: {
      destructive: false,
      intent: ({ hwnd, x, y }, app, call) => intentOnHwnd(app, call, hwnd, (where) => `move ${where} to ${x},${y}`),
    },
    run: ({ hwnd, x, y }, app, call) =>
      app.use(Desktop).run(call, async (desktop) => ({ json: await place(desktop, hwnd, { x, y }) })),
  }),
  defineTool({
    name: 'desktop_window_resize',
    description: 'Resize a window, its frame included.',
    params: { hwnd, width: length, height: length },
    writes: {
      destructive: false,
      intent: ({ hwnd, width, height }, app, call) =>
        intentOnHwnd(app, call, hwnd, (where) => `resize ${where} to ${width}x${height}`),
    },
    run: ({ hwnd, width, height }, app, call) =>
      app.use(Desktop).run(call, async (desktop) => ({ json: await place(desktop, hwnd, { width, height }) })),
  }),
];
