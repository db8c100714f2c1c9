import { z } from 'zod';
import { clip, quote } from '../../core/text.ts';
import { actions, button, direction } from '../browser/page.ts';
import { pageTool } from '../browser/page-tool.ts';
import type { Tool } from '../definition.ts';

const dragTool = pageTool({
  name: 'browser_drag',
  description: 'Drag one element onto another; each is a ref or CSS selector.',
  params: { from: z.string(), to: z.string() },
  refs: ({ from, to }) => [from, to],
  writes: {
    destructive: true,
    async action({ from, to }, tab, call) {
      const { elementInWords } = await actions();
      return `drag ${await elementInWords(tab, { selector: from }, call)} to ${await elementInWords(tab, { selector: to }, call)}`;
    },
  },
  async run({ from, to }, tab, call) {
    const { act, drag } = await actions();
    return { text: await act(tab, call, {}, (action) => drag(action, from, to)) };
  },
});

const mouseTool = pageTool({
  name: 'browser_mouse',
  description: "For canvases: use the mouse at x,y, on a ref, or on text that is read off the page's picture.",
  params: {
    action: z.enum(['click', 'double_click', 'hover', 'move', 'scroll', 'position']),
    x: z.number().optional(),
    y: z.number().optional(),
    space: z.enum(['page', 'screenshot']).optional(),
    ref: z.string().optional(),
    text: z.string().optional(),
    button,
    clicks: z.int().min(1).max(3).optional(),
    direction: direction.optional(),
    amount: z.number().min(0).max(1000).optional().describe('Wheel notches (3)'),
  },
  writes: {
    destructive: true,
    except: ({ action }) => action === 'position',
    async action({ action, x, y, ref, text }, tab, call) {
      const place = text
        ? `the text ${quote(clip(text, 100))}`
        : ref
          ? await (await actions()).elementInWords(tab, { ref }, call)
          : `${x},${y}`;
      return `${action.replace('_', '-')} at ${place}`;
    },
  },
  async run(args, tab, call) {
    const { act, useMouse } = await actions();
    if (args.action !== 'position') return { text: await act(tab, call, {}, (action) => useMouse(action, args)) };
    const { x, y } = tab.pointer.position;
    return { json: { x: Math.round(x), y: Math.round(y) } };
  },
});

export const pointerTools: Tool[] = [dragTool, mouseTool];
