import { z } from 'zod';
import { DeskhandError } from '../../core/error.ts';
import { chordName, parseChord } from '../../core/keys.ts';
import { LIMITS } from '../../core/limits.ts';
import { Desktop } from '../../desktop/desktop.ts';
import { pointerPosition } from '../../desktop/info.ts';
import { DESKTOP_STEPS, MAX_NOTCHES } from '../../steps/desktop/language.ts';
import { MAX_STEPS, pickParams, type Step, stepSchema } from '../../steps/step.ts';
import { type ArgsOf, defineTool, literalText, type Tool } from '../definition.ts';
import { actions, stepTool } from './step-tool.ts';

const MAX_CLICKS = 10;
const MAX_TEXT_LENGTH = 50_000;

const space = z.enum(['desktop', 'screenshot']).optional().describe('screenshot: pixels of the last picture');
const button = z.enum(['left', 'middle', 'right']).optional();
const snapshot = z.boolean().optional();

const mouseParams = {
  action: z.enum(['click', 'double_click', 'hover', 'move', 'scroll', 'position']),
  ...pickParams('x', 'y'),
  space,
  ...pickParams('ref'),
  text: z.string().optional(),
  ...pickParams('within'),
  hwnd: z.int().optional().describe('The window meant; raised if covered'),
  button,
  clicks: z.int().min(1).max(MAX_CLICKS).optional(),
  ...pickParams('modifiers', 'hold_ms', 'direction'),
  amount: z.int().min(1).max(MAX_NOTCHES).optional().describe('Wheel notches, default 3'),
  snapshot,
};

function mouseStep(args: ArgsOf<typeof mouseParams>): Step {
  const { action, x, y, space, ref, text, within, button, clicks, modifiers, hold_ms, direction, amount } = args;
  const target = { x, y, space, ref, text, within };
  if (action === 'scroll') return { op: 'scroll', ...target, direction, amount };
  if (action === 'hover' || action === 'move') return { op: 'click', ...target, hover: true };
  return { op: 'click', ...target, button, clicks: action === 'double_click' ? 2 : clicks, modifiers, hold_ms };
}

const mouseSteps = stepTool({
  name: 'desktop_mouse',
  description: 'Click, hover or scroll at x,y, on a ref, or on text on the screen.',
  params: mouseParams,
  step: mouseStep,
});

const mouseTool: Tool = {
  ...mouseSteps,
  writes: mouseSteps.writes && { ...mouseSteps.writes, except: ({ action }) => action === 'position' },
  run: (args, app, call) =>
    args.action === 'position'
      ? app.use(Desktop).run(call, async (desktop) => ({ json: await pointerPosition(desktop) }))
      : mouseSteps.run(args, app, call),
};

const coordinate = z.number().optional();

const dragTool = stepTool({
  name: 'desktop_mouse_drag',
  description: 'Drag from one point to another, or from and to a ref or text.',
  params: {
    start_x: coordinate,
    start_y: coordinate,
    end_x: coordinate,
    end_y: coordinate,
    ...pickParams('from', 'to'),
    space,
    hwnd: z.int().optional(),
    button,
  },
  step: ({ start_x, start_y, end_x, end_y, from, to, space, button }) => {
    return { op: 'drag', x: start_x, y: start_y, to_x: end_x, to_y: end_y, from, to, space, button };
  },
});

const inputTool = stepTool({
  name: 'desktop_input',
  description:
    "Type any text at the caret, or press a chord. With hwnd or ref it focuses that first; a one-line field's text is replaced.",
  params: {
    mode: z.enum(['type', 'hotkey']),
    ...pickParams('hwnd', 'ref'),
    text: literalText().max(MAX_TEXT_LENGTH).optional(),
    keys: z.array(z.string()).optional().describe('One chord: ["ctrl","s"]'),
    send: z.string().optional().describe('A key to press after the text'),
    delay_ms: pickParams('delay_ms').delay_ms,
    snapshot,
  },
  step({ mode, ref, text, keys = [], send = 'none', delay_ms }) {
    const key = send.trim().toLowerCase() === 'none' ? undefined : chordName(parseChord(send, 'send'));
    if (mode === 'hotkey') {
      if (text || key) throw new DeskhandError('bad_argument', 'mode "hotkey": expected keys, and no text or send.');
      return { op: 'press', ref, key: chordName(parseChord(keys, 'keys')) };
    }
    if (text !== undefined && keys.length === 0) return { op: 'type', ref, text, key, delay_ms };
    throw new DeskhandError('bad_argument', 'mode "type": expected text, and no keys.', 'send presses a key after it.');
  },
});

const execTool = defineTool({
  name: 'desktop_exec',
  description:
    'Run steps until one fails, in one window and its dialogs. launch takes app ' +
    'and/or path; menu text "File > Save"; fill label and text; window a part of a title and action (activate, close, ' +
    'maximize, minimize, restore). Or a script that awaits h.OP(…). background leaves pointer and focus alone.',
  params: {
    steps: z.array(stepSchema(DESKTOP_STEPS)).min(1).max(MAX_STEPS).optional(),
    ...pickParams('script', 'hwnd'),
    background: z.boolean().optional(),
    snapshot,
  },
  budget: 2 * LIMITS.answerChars,
  writes: { destructive: true, intent: async (args, app, call) => (await actions()).intentOf(app, call, args) },
  run: async (args, app, call) => (await actions()).runBatch(app, call, args),
});

export const inputTools = [mouseTool, dragTool, inputTool, execTool];
