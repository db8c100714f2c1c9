import { z } from 'zod';
import { quote } from '../../core/text.ts';
import { pageTool } from '../browser/page-tool.ts';
import { literalText, type Tool } from '../definition.ts';

const side = z.int().min(0).max(10_000);
const headers = z.array(z.object({ name: z.string(), value: literalText() })).optional();
const commands = () => import('../../browser/devtools/commands.ts');

export const overrideTools: Tool[] = [
  pageTool({
    name: 'browser_emulate',
    description:
      "Set the tab's device, viewport, colour scheme, connection or extra request headers, until changed again.",
    params: {
      viewport: z.object({ width: side, height: side }).optional().describe("0 by 0 gives back the window's size"),
      color_scheme: z.enum(['light', 'dark', 'default']).optional(),
      offline: z.boolean().optional(),
      device: z.string().optional().describe('phone, tablet, a model such as iPhone 15, Pixel 7 or iPad, or default'),
      network: z.string().optional().describe('slow, 3G, fast 4G or default'),
      headers: headers.describe('Sent to one origin only; [] removes them'),
      origin: z.string().optional().describe("For headers; default the page's, or in a blank tab the next page's"),
    },
    opensTab: true,
    writes: {
      destructive: false,
      action: ({ headers }) =>
        headers?.length
          ? `add the headers ${headers.map(({ name }) => quote(name)).join(', ')} to requests`
          : 'change the device, viewport, colour scheme or connection',
      url: ({ origin }) => origin,
    },
    run: async (args, tab) => ({ json: await (await commands()).emulate(tab, args) }),
  }),
  pageTool({
    name: 'browser_route',
    description:
      "Answer the tab's matching requests with a mock response, or fail them. Returns the tab's routes and their hits.",
    params: {
      pattern: z.string().max(2000).optional().describe('Part of the URL, or a whole one with * for any text'),
      status: z.int().min(200).max(599).optional().describe('Default 200'),
      body: literalText().optional(),
      headers,
      abort: z.boolean().optional(),
      remove: z.boolean().optional().describe('That route, or with no pattern all'),
    },
    opensTab: true,
    writes: {
      destructive: false,
      action({ pattern, abort, remove, body }) {
        if (remove || pattern === undefined) return "list or remove the tab's routes";
        const how = abort ? 'fail' : `answer with a made-up response of ${body?.length ?? 0} characters`;
        return `${how} each request of the tab that matches ${quote(pattern)}, on any site`;
      },
      // A route outlasts the page, so "always allow" for the page's site does not cover it.
      url: () => 'about:blank',
    },
    run: async (args, tab) => ({ json: await (await commands()).route(tab, args) }),
  }),
];
