import { z } from 'zod';
import { quote } from '../../core/text.ts';
import { chooseWindow, present } from '../../desktop/actions/screenshots.ts';
import { Desktop } from '../../desktop/desktop.ts';
import { defineTool } from '../definition.ts';
import { intentOn } from './intent.ts';
import { region } from './params.ts';

const path = z.string().optional().describe('Save it at full size instead');

export const screenTools = [
  defineTool({
    name: 'desktop_screen_size',
    description: 'The size of the whole desktop, and its displays.',
    params: {},
    writes: false,
    run: (_, app, call) =>
      app.use(Desktop).run(call, async (desktop) => {
        const { width, height, x, y } = await desktop.bounds();
        return { json: { width, height, x, y, displays: await desktop.platform.displays() } };
      }),
  }),
  defineTool({
    name: 'desktop_screenshot',
    description: 'A picture of the desktop, or of a region in desktop pixels.',
    params: { path, region: region.optional() },
    writes: {
      onlyWith: 'path',
      file: true,
      destructive: true,
      intent: (args) => ({ action: `save a picture of the screen as ${quote(args.path ?? '')}` }),
    },
    run: (args, app, call) =>
      app.use(Desktop).run(call, async (desktop) => {
        const file = args.path === undefined ? undefined : await app.files.writable(args.path, args.overwrite);
        return present(desktop, await desktop.capture(args.region), file);
      }),
  }),
  defineTool({
    name: 'desktop_window_screenshot',
    description: 'A picture of one window, also when it is covered.',
    params: { hwnd: z.int().optional(), title: z.string().optional().describe('Part of it'), path },
    writes: {
      onlyWith: 'path',
      file: true,
      destructive: true,
      intent: (args, app, call) =>
        app.use(Desktop).look(call, async (desktop) => {
          const saving = (where: string) => `save a picture of ${where} as ${quote(args.path ?? '')}`;
          // A yes for a window is about input to it, and does not reach to files.
          return { action: intentOn(await chooseWindow(desktop, args), saving).action };
        }),
    },
    run: (args, app, call) =>
      app.use(Desktop).run(call, async (desktop) => {
        const file = args.path === undefined ? undefined : await app.files.writable(args.path, args.overwrite);
        const window = await chooseWindow(desktop, args);
        return present(desktop, await desktop.captureWindow(window), file, window);
      }),
  }),
];
