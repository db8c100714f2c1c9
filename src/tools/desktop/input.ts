import { z } from 'zod';
import { DeskhandError } from '../../core/error.ts';
import { chordName, parseChord } from '../../core/keys.ts';
import { clip, quote } from '../../core/text.ts';
import { type Aim, aimAt, intoWindow, receiverAt } from '../../desktop/actions/aim.ts';
import { drag, type Gesture, point } from '../../desktop/actions/pointing.ts';
import {
  clears,
  describeRecipient,
  type Keys,
  recipientOf,
  sendKeys,
  typeable,
  valueIn,
} from '../../desktop/actions/typing.ts';
import type { DesktopContext } from '../../desktop/context.ts';
import { Desktop } from '../../desktop/desktop.ts';
import { type ArgsOf, defineTool, literalText } from '../definition.ts';
import { intentOn } from './intent.ts';

const MOST_CLICKS = 10;
const MOST_NOTCHES = 100;
const MOST_TYPED = 50_000;
const LONGEST_DELAY_MS = 1000;
const SHOWN_TO_PERSON = 500;
const LONGEST_VALUE_TOLD = 300;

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
  clicks: z.int().min(1).max(MOST_CLICKS).optional(),
  direction: z.enum(['up', 'down', 'left', 'right']).optional(),
  amount: z.int().min(1).max(MOST_NOTCHES).optional().describe('Wheel notches, default 3'),
};
type MouseArgs = ArgsOf<typeof mouseParams>;

function gestureOf({ action, button = 'left', clicks = 1, direction = 'down', amount = 3 }: MouseArgs): Gesture {
  if (action === 'scroll') return { kind: 'scroll', direction, notches: amount };
  if (action === 'click') return { kind: 'click', button, clicks };
  return action === 'double_click' ? { kind: 'click', button, clicks: 2 } : { kind: 'move' };
}

/** What a gesture is called before it is made, and after. */
function wordsFor(gesture: Gesture): [string, string] {
  if (gesture.kind === 'move') return ['move the pointer to', 'Moved the pointer to'];
  if (gesture.kind === 'scroll') {
    const how = `${gesture.direction} by ${gesture.notches} over`;
    return [`scroll ${how}`, `Scrolled ${how}`];
  }
  const how = [
    gesture.clicks > 1 && `${gesture.clicks} times`,
    gesture.button !== 'left' && `with the ${gesture.button} button`,
  ];
  const tail = how.some(Boolean) ? ` ${how.filter(Boolean).join(' ')} on` : '';
  return [`click${tail}`, `Clicked${tail}`];
}

async function aimOf(desktop: DesktopContext, args: MouseArgs): Promise<Aim> {
  const placed = (args.x ?? args.y ?? args.ref ?? args.text) !== undefined;
  if (!placed && (args.action === 'move' || args.action === 'hover')) {
    throw new DeskhandError('bad_argument', `${args.action}: expected x,y or ref or text.`);
  }
  const aim = await aimAt(desktop, args);
  return !placed && args.action === 'scroll' ? intoWindow(aim) : aim;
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

async function endsOf(desktop: DesktopContext, args: ArgsOf<typeof dragParams>): Promise<[Aim, Aim]> {
  return [
    await aimAt(desktop, { x: args.start_x, y: args.start_y, space: args.space, hwnd: args.hwnd }),
    await aimAt(desktop, { x: args.end_x, y: args.end_y, space: args.space }),
  ];
}

const inputParams = {
  mode: z.enum(['type', 'hotkey']),
  hwnd: z.int().optional(),
  ref: z.string().optional(),
  text: literalText().max(MOST_TYPED).optional(),
  keys: z.array(z.string()).optional().describe('One chord: ["ctrl","s"]'),
  send: z.string().optional().describe('A key or chord to press after the text, default none'),
  delay_ms: z.int().min(0).max(LONGEST_DELAY_MS).optional().describe('Between characters, if a program drops some'),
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
  return { text: typeable(text), chord: sent, delayMs: delay_ms };
}

function keysInWords({ text, chord }: Keys): string {
  const typed = text === undefined ? '' : `Typed ${[...text].length} characters`;
  const pressed = chord ? `${typed ? ' and pressed' : 'Pressed'} ${chordName(chord)}` : '';
  return `${typed}${pressed} in`;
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
        app.use(Desktop).look(call, async (desktop) => {
          const aim = await aimOf(desktop, args);
          // Without its ref, which means nothing to the person and is new at each search.
          const what = aim.label?.replace(/^@\d+ /, '') ?? `${aim.point.x},${aim.point.y}`;
          const window = aim.window ?? (await receiverAt(desktop, aim));
          return intentOn(window, (where) => `${wordsFor(gestureOf(args))[0]} ${what} in ${where}`);
        }),
    },
    run: (args, app, call) =>
      app.use(Desktop).run(call, async (desktop) => {
        if (args.action === 'position') return { json: await desktop.platform.pointer() };
        const gesture = gestureOf(args);
        if (gesture.kind === 'click') await desktop.confirmable();
        const place = await desktop.exclusively(async () => point(desktop, await aimOf(desktop, args), gesture));
        return { text: `${wordsFor(gesture)[1]} ${place}.` };
      }),
  }),
  defineTool({
    name: 'desktop_mouse_drag',
    description: 'Drag from one point to another.',
    params: dragParams,
    writes: {
      destructive: true,
      intent: (args, app, call) =>
        app.use(Desktop).look(call, async (desktop) => {
          const [from, to] = await endsOf(desktop, args);
          const start = intentOn(
            from.window ?? (await receiverAt(desktop, from)),
            (where) => `${from.point.x},${from.point.y} in ${where}`,
          );
          const end = intentOn(
            to.window ?? (await receiverAt(desktop, to)),
            (where) => `${to.point.x},${to.point.y} in ${where}`,
          );
          const scope = start.scope?.key === end.scope?.key ? start.scope : undefined;
          return { action: `drag from ${start.action} to ${end.action}`, scope };
        }),
    },
    run: (args, app, call) =>
      app.use(Desktop).run(call, (desktop) =>
        desktop.exclusively(async () => {
          const [from, to] = await endsOf(desktop, args);
          return { text: `Dragged ${await drag(desktop, from, to.point, args.button ?? 'left')}.` };
        }),
      ),
  }),
  defineTool({
    name: 'desktop_input',
    description: 'Type any text at the caret, or press a chord. With hwnd or ref it focuses that first.',
    params: inputParams,
    writes: {
      destructive: true,
      intent: (args, app, call) =>
        app.use(Desktop).look(call, async (desktop) => {
          const { text, chord } = keysOf(args);
          const { window } = await recipientOf(desktop, args);
          const steps = [
            text !== undefined && `type ${quote(clip(text, SHOWN_TO_PERSON))}`,
            chord && `press ${chordName(chord)}`,
          ];
          return intentOn(window, (where) => `${steps.filter(Boolean).join(' and ')} in ${where}`);
        }),
    },
    run(args, app, call) {
      const keys = keysOf(args);
      return app.use(Desktop).run(call, async (desktop) => {
        const recipient = await desktop.exclusively(async () => {
          const found = await recipientOf(desktop, args);
          await sendKeys(desktop, found, keys);
          return found;
        });
        const value = await valueIn(desktop, recipient);
        const holds = value && value.length <= LONGEST_VALUE_TOLD ? ` It now holds ${quote(value)}.` : '';
        const done = clears(recipient, keys) ? (value ? 'Tried to clear' : 'Cleared') : keysInWords(keys);
        return { text: `${done} ${describeRecipient(recipient)}.${holds}` };
      });
    },
  }),
];
