import { z } from 'zod';
import { DeskhandError } from '../../core/error.ts';
import { parseChord } from '../../core/keys.ts';
import { dragIntent, keysIntent, mouseIntent } from '../../desktop/actions/intents.ts';
import { type Keys, sendKeys } from '../../desktop/actions/keyboard/keys.ts';
import { toTypeable } from '../../desktop/actions/keyboard/type.ts';
import { type DragRequest, drag } from '../../desktop/actions/pointer/drag.ts';
import { mouse, namesPlace } from '../../desktop/actions/pointer/mouse.ts';
import type { Gesture } from '../../desktop/actions/result.ts';
import { runAction } from '../../desktop/actions/run.ts';
import { pointerPosition } from '../../desktop/actions/target.ts';
import { Desktop } from '../../desktop/desktop.ts';
import { type ArgsOf, defineTool, literalText } from '../definition.ts';

const MAX_CLICKS = 10;
const MAX_NOTCHES = 100;
const MAX_TEXT_LENGTH = 50_000;
const MAX_DELAY_MS = 1000;

const space = z.enum(['desktop', 'screenshot']).optional().describe('screenshot: pixels of the last picture');
const button = z.enum(['left', 'middle', 'right']).optional();

const mouseParams = {
  action: z.enum(['click', 'double_click', 'hover', 'move', 'scroll', 'position']),
  x: z.number().optional(),
  y: z.number().optional(),
  space,
  ref: z.string().optional(),
  text: z.string().optional().describe('Text on the screen to aim at'),
  hwnd: z.int().optional().describe('The window meant; raised if covered'),
  button,
  clicks: z.int().min(1).max(MAX_CLICKS).optional(),
  direction: z.enum(['up', 'down', 'left', 'right']).optional(),
  amount: z.int().min(1).max(MAX_NOTCHES).optional().describe('Wheel notches, default 3'),
};

function gestureOf(args: ArgsOf<typeof mouseParams>): Gesture {
  const { action, button = 'left', clicks = 1, direction = 'down', amount = 3 } = args;
  if (action === 'scroll') return { kind: 'scroll', direction, notches: amount };
  if (action === 'click') return { kind: 'click', button, clicks };
  if (action === 'double_click') return { kind: 'click', button, clicks: 2 };
  if (!namesPlace(args)) throw new DeskhandError('bad_argument', `${action}: expected x,y or ref or text.`);
  return { kind: 'move' };
}

const dragParams = {
  start_x: z.number(),
  start_y: z.number(),
  end_x: z.number(),
  end_y: z.number(),
  space,
  hwnd: z.int().optional().describe('The window that it starts in'),
  button,
};

function dragOf({
  start_x,
  start_y,
  end_x,
  end_y,
  space,
  hwnd,
  button = 'left',
}: ArgsOf<typeof dragParams>): DragRequest {
  return { from: { x: start_x, y: start_y, space, hwnd }, to: { x: end_x, y: end_y, space }, button };
}

const inputParams = {
  mode: z.enum(['type', 'hotkey']),
  hwnd: z.int().optional(),
  ref: z.string().optional(),
  text: literalText().max(MAX_TEXT_LENGTH).optional(),
  keys: z.array(z.string()).optional().describe('One chord: ["ctrl","s"]'),
  send: z.string().optional().describe('A key or chord to press after the text, default none'),
  delay_ms: z.int().min(0).max(MAX_DELAY_MS).optional().describe('Between characters, if a program drops some'),
};

function keysOf({ mode, text, keys = [], send = 'none', delay_ms }: ArgsOf<typeof inputParams>): Keys {
  const sent = send.trim().toLowerCase() === 'none' ? undefined : parseChord(send, 'send');
  if (mode === 'hotkey') {
    if (text || sent) throw new DeskhandError('bad_argument', 'mode "hotkey": expected keys, and no text or send.');
    return { chord: parseChord(keys, 'keys') };
  }
  if (text === undefined || keys.length > 0) {
    throw new DeskhandError('bad_argument', 'mode "type": expected text, and no keys.', 'send presses a key after it.');
  }
  return { text: toTypeable(text), chord: sent, delayMs: delay_ms };
}

export const inputTools = [
  defineTool({
    name: 'desktop_mouse',
    description: 'Click, hover or scroll at x,y, on a ref, or on text that it finds on the screen.',
    params: mouseParams,
    writes: {
      except: ({ action }) => action === 'position',
      destructive: true,
      intent: (args, app, call) =>
        app.use(Desktop).inspect(call, (desktop) => mouseIntent(desktop, args, gestureOf(args))),
    },
    run: (args, app, call) =>
      args.action === 'position'
        ? app.use(Desktop).run(call, async (desktop) => ({ json: await pointerPosition(desktop) }))
        : runAction(app, call, (desktop) => mouse(desktop, args, gestureOf(args))),
  }),
  defineTool({
    name: 'desktop_mouse_drag',
    description: 'Drag from one point to another.',
    params: dragParams,
    writes: {
      destructive: true,
      intent: (args, app, call) => app.use(Desktop).inspect(call, (desktop) => dragIntent(desktop, dragOf(args))),
    },
    run: (args, app, call) => runAction(app, call, (desktop) => drag(desktop, dragOf(args))),
  }),
  defineTool({
    name: 'desktop_input',
    description: 'Type any text at the caret, or press a chord. With hwnd or ref it focuses that first.',
    params: inputParams,
    writes: {
      destructive: true,
      intent: (args, app, call) => app.use(Desktop).inspect(call, (desktop) => keysIntent(desktop, args, keysOf(args))),
    },
    run(args, app, call) {
      const keys = keysOf(args);
      return runAction(app, call, (desktop) => sendKeys(desktop, args, keys));
    },
  }),
];
