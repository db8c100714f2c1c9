import { z } from 'zod';
import { discardParam } from '../browser/page-tool.ts';
import { defineTool, type Tool } from '../definition.ts';
import { inTurn, nameParam, profileIntent, shownProxy } from './profile-tool.ts';

export const runningTools: Tool[] = [
  defineTool({
    name: 'profile_start',
    description:
      "Start a profile's browser, unless it is running. Then use session_* with its name, or any browser tool with profile.",
    params: { ...nameParam, headless: z.boolean().optional() },
    writes: { destructive: false, intent: ({ name }) => profileIntent('start', name, ', with its logins') },
    run: ({ name, headless }, app, call) =>
      inTurn(name, app, call, async (profiles) => {
        const { statusOf } = await import('../../profiles/status.ts');
        return { json: await statusOf(await profiles.start(name, headless, call), call.deadline) };
      }),
  }),
  defineTool({
    name: 'profile_stop',
    description: "Close a profile's browser, if it is running. Its logins are kept.",
    params: { ...nameParam, discard: discardParam },
    writes: {
      destructive: true,
      intent: ({ name, discard }) =>
        profileIntent('close the browser of', name, discard ? ', discarding any unsaved work' : undefined),
    },
    run: ({ name, discard }, app, call) =>
      inTurn(name, app, call, async (profiles) => ({ json: await profiles.stop(name, call, discard) })),
  }),
  defineTool({
    name: 'profile_checkup',
    description:
      "Check a profile. With live, measure what pages, frames, workers and sites really see, and the proxy's exit, against its frozen identity.",
    params: { ...nameParam, live: z.boolean().optional() },
    writes: {
      onlyWith: 'live',
      destructive: false,
      intent: ({ name }) => profileIntent('measure', name, " in its browser, and look up its proxy's exit"),
    },
    run: ({ name, live = false }, app, call) =>
      inTurn(name, app, call, async (profiles) => {
        const { checkUp } = await import('../../profiles/checkup/checkup.ts');
        return { json: await checkUp(profiles, name, live, call) };
      }),
  }),
  defineTool({
    name: 'proxy_check',
    description: 'Try a proxy, and tell its exit address, country and latency.',
    params: { url: z.string().describe('http, https or socks5 URL, or host:port:user:pass') },
    writes: {
      destructive: false,
      intent: async ({ url }) => ({ action: `send a request through the proxy ${await shownProxy(url)}` }),
    },
    run: async ({ url }, app, call) => ({
      json: await (await import('../../profiles/checkup/proxy.ts')).checkProxy(url, app.settings, call),
    }),
  }),
];
