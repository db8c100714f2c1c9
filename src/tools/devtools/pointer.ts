import { z } from 'zod';
import { pickParams } from '../../steps/step.ts';
import { pageTool } from '../browser/page-tool.ts';
import { actions, stepTool } from '../browser/step-tool.ts';
import type { Tool } from '../definition.ts';

const dragTool = stepTool({
  name: 'browser_drag',
  description:
    "Drag one element onto another; each is a ref, CSS selector or text. dx,dy: px from the latter's centre.",
  params: { from: z.string(), to: z.string().optional(), ...pickParams('dx', 'dy') },
  refs: ({ from, to }) => [from, to],
  step: (args) => ({ ...args, op: 'drag' }),
});

const mouseTool = pageTool({
  name: 'browser_mouse',
  description: "For canvases: use the mouse at x,y, on a ref, or on text that is read off the page's picture.",
  params: {
    action: z.enum(['click', 'double_click', 'hover', 'move', 'scroll', 'position']),
    ...pickParams('x', 'y'),
    space: z.enum(['page', 'screenshot']).optional(),
    ...pickParams('ref'),
    text: z.string().optional(),
    ...pickParams('button', 'clicks', 'direction'),
    amount: z.number().min(0).max(1000).optional().describe('Wheel notches (3)'),
  },
  writes: {
    destructive: true,
    except: ({ action }) => action === 'position',
    action: async (args, tab, call) => (await actions()).describeSteps(tab, [{ ...args, op: 'mouse' }], call),
  },
  async run(args, tab, call) {
    if (args.action !== 'position') return (await actions()).runStep(tab, { ...args, op: 'mouse' }, call);
    const { x, y } = tab.pointer.position;
    return { json: { x: Math.round(x), y: Math.round(y) } };
  },
});

export const pointerTools: Tool[] = [dragTool, mouseTool];
