import { z } from 'zod';
import { quote } from '../../core/text.ts';
import { saveWindowIntent } from '../../desktop/actions/places.ts';
import { runAction } from '../../desktop/actions/run.ts';
import { screenshotScreen, screenshotWindow } from '../../desktop/actions/screenshots.ts';
import { Desktop } from '../../desktop/desktop.ts';
import { screenInfo } from '../../desktop/info.ts';
import { defineTool } from '../definition.ts';
import { region } from './params.ts';

const path = z.string().optional().describe('Saves it at full size');

export const screenTools = [
  defineTool({
    name: 'desktop_screen_size',
    description: 'The size of the whole desktop, and its displays.',
    params: {},
    writes: false,
    run: (_, app, call) => app.use(Desktop).run(call, async (desktop) => ({ json: await screenInfo(desktop) })),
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
    run: (args, app, call) => runAction(app, call, (desktop) => screenshotScreen(desktop, args)),
  }),
  defineTool({
    name: 'desktop_window_screenshot',
    description: 'A picture of one window, also when it is covered.',
    params: { hwnd: z.int().optional(), title: z.string().optional(), path },
    writes: {
      onlyWith: 'path',
      file: true,
      destructive: true,
      intent: (args, app, call) =>
        app.use(Desktop).inspect(call, (desktop) => saveWindowIntent(desktop, args, args.path ?? '')),
    },
    run: (args, app, call) => runAction(app, call, (desktop) => screenshotWindow(desktop, args)),
  }),
];
