import { z } from 'zod';
import type { App } from '../../app/app.ts';
import type { Where } from '../../browser/tabs/choose.ts';
import { LIMITS } from '../../core/limits.ts';
import { quote, withoutCredentials } from '../../core/text.ts';
import { defineTool, literalText, type Tool } from '../definition.ts';
import { browsersOf, discardParam, profileParam, siteIntent, tabParams } from './page-tool.ts';
import { stepTool } from './step-tool.ts';

const tabsOf = async (app: App) => app.use((await import('../../browser/tab-commands.ts')).TabCommands);
const activate = z.boolean().optional();

async function tabIntent(action: string, where: Where & { index?: number }, app: App) {
  const { profile, url } = await (await tabsOf(app)).describe(where);
  return siteIntent(action, url, profile);
}

export const tabTools: Tool[] = [
  stepTool({
    name: 'browser_dialog',
    description: 'Answer an alert, confirm, prompt, sign-in or permission dialog.',
    params: {
      action: z.enum(['accept', 'dismiss']),
      prompt_text: literalText().optional(),
      username: z.string().optional(),
      password: z.string().optional(),
      snapshot: z.boolean().optional(),
    },
    duringDialog: true,
    step: (args) => ({ ...args, op: 'dialog' }),
  }),
  defineTool({
    name: 'browser_new_tab',
    description: 'Open a background tab and select it.',
    params: { url: z.string().optional(), activate, snapshot: z.boolean().optional(), ...profileParam },
    writes: {
      destructive: false,
      intent: async ({ url, profile }, app) =>
        siteIntent(
          `open a tab${url ? ` with ${quote(withoutCredentials(url))}` : ''}`,
          url,
          (await browsersOf(app)).profileOf({ profile }),
        ),
    },
    run: async (args, app, call) => ({ text: await (await tabsOf(app)).open(args, call) }),
  }),
  defineTool({
    name: 'browser_list_tabs',
    description: 'List the tabs.',
    params: profileParam,
    writes: false,
    budget: LIMITS.answerChars,
    run: async (args, app, call) => ({ json: await (await tabsOf(app)).list(args, call) }),
  }),
  defineTool({
    name: 'browser_switch_tab',
    description: 'Select a tab by index or target_id.',
    params: { index: z.int().min(0).optional(), activate, ...tabParams },
    writes: { destructive: false, intent: (args, app) => tabIntent('work in the tab', args, app) },
    run: async (args, app, call) => ({ json: await (await tabsOf(app)).select(args, call) }),
  }),
  defineTool({
    name: 'browser_close',
    description: 'Close the tab target_id, or else the browser; an attached one is only let go.',
    params: { ...tabParams, discard: discardParam },
    writes: {
      destructive: true,
      async intent(args, app) {
        const close = args.discard ? 'discard any unsaved work and close' : 'close';
        return args.target_id === undefined
          ? siteIntent(`${close} the browser`, undefined, (await browsersOf(app)).profileOf(args))
          : tabIntent(`${close} the tab`, args, app);
      },
    },
    async run(args, app, call) {
      const tabs = await tabsOf(app);
      return { text: await (args.target_id === undefined ? tabs.closeBrowser(args, call) : tabs.closeTab(args, call)) };
    },
  }),
  defineTool({
    name: 'browser_list_downloads',
    description: 'List downloads, newest first.',
    params: profileParam,
    writes: false,
    budget: LIMITS.answerChars,
    run: async (args, app, call) => ({ json: await (await tabsOf(app)).downloads(args, call) }),
  }),
];
