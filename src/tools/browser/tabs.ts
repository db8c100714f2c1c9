import { z } from 'zod';
import type { App } from '../../app/app.ts';
import type { Where } from '../../browser/tabs/choose.ts';
import { LIMITS } from '../../core/limits.ts';
import { clip, quote } from '../../core/text.ts';
import { defineTool, literalText, type Tool } from '../definition.ts';
import { actions } from './page.ts';
import { browsersOf, pageTool, profileParam, siteIntent, tabParams } from './page-tool.ts';

const tabList = () => import('../../browser/tabs/list.ts');
const activate = z.boolean().optional().describe('Bring it to the front');

async function tabIntent(action: string, where: Where & { index?: number }, app: App) {
  const browsers = await browsersOf(app);
  const profile = browsers.profileOf(where);
  const named = where.target_id !== undefined || where.index === undefined;
  const browser = browsers.running(profile);
  const tab = named ? browsers.peek(where) : browser?.tabs[where.index ?? 0];
  return siteIntent(action, browser && tab && (await (await tabList()).entryOf(browser, tab))?.url, profile);
}

export const tabTools: Tool[] = [
  pageTool({
    name: 'browser_dialog',
    description: 'Answer the open alert, confirm, prompt, sign-in or permission dialog.',
    params: {
      action: z.enum(['accept', 'dismiss']),
      prompt_text: literalText().optional(),
      username: z.string().optional(),
      password: z.string().optional(),
      snapshot: z.boolean().optional(),
    },
    duringDialog: true,
    writes: {
      destructive: true,
      action: ({ action }, tab) => `${action} the dialog ${quote(clip(tab?.dialogs.next?.message ?? '', 200))}`,
    },
    async run({ action, prompt_text, username, password, snapshot }, tab, call) {
      const reply = { accept: action === 'accept', text: prompt_text, username, password };
      return { text: await (await actions()).resolveDialog(tab, reply, { snapshot }, call) };
    },
  }),
  defineTool({
    name: 'browser_new_tab',
    description: 'Open a background tab and select it.',
    params: { url: z.string().optional(), activate, snapshot: z.boolean().optional(), ...profileParam },
    writes: {
      destructive: false,
      intent: async ({ url, profile }, app) =>
        siteIntent('open a tab', url, (await browsersOf(app)).profileOf({ profile })),
    },
    async run({ url, activate, snapshot, profile }, app, call) {
      const browsers = await browsersOf(app);
      return browsers.withTab({ profile, newTab: { url } }, call, async (tab, inner) => {
        if (activate) await tab.bringToFront();
        const opened = `Opened and selected the tab with target_id ${tab.id}.`;
        if (url === undefined) return { text: opened };
        const page = await (await actions()).go(tab, url, { snapshot }, inner).catch((error: unknown) => {
          inner.notices.push(opened);
          throw error;
        });
        return { text: `${opened}\n${page}` };
      });
    },
  }),
  defineTool({
    name: 'browser_list_tabs',
    description: 'List the tabs.',
    params: profileParam,
    writes: false,
    budget: LIMITS.answerChars,
    async run({ profile }, app, call) {
      const browsers = await browsersOf(app);
      return {
        json: await browsers.withBrowser({ profile }, call, async (browser) => (await tabList()).listTabs(browser)),
      };
    },
  }),
  defineTool({
    name: 'browser_switch_tab',
    description: 'Select a tab by index or target_id.',
    params: { index: z.int().min(0).optional(), activate, ...tabParams },
    writes: { destructive: false, intent: (args, app) => tabIntent('work in the tab', args, app) },
    async run(args, app, call) {
      const browsers = await browsersOf(app);
      return browsers.withBrowser(args, call, async (browser) => {
        const { findTab, switchTab } = await tabList();
        return { json: await switchTab(browser, findTab(browser, args), args.activate) };
      });
    },
  }),
  defineTool({
    name: 'browser_close',
    description: 'Close the tab target_id, or else the browser; an attached browser is only let go.',
    params: tabParams,
    writes: {
      destructive: true,
      intent: async (args, app) =>
        args.target_id === undefined
          ? siteIntent('close the browser', undefined, (await browsersOf(app)).profileOf(args))
          : tabIntent('close the tab', args, app),
    },
    async run(args, app, call) {
      const browsers = await browsersOf(app);
      if (args.target_id !== undefined) {
        return browsers.withBrowser(args, call, async (browser) => {
          const { closeTab, findTab } = await tabList();
          const tab = findTab(browser, args);
          await closeTab(tab, call);
          return { text: `Closed the tab.${tab === browser.selected ? ' No tab is selected now.' : ''}` };
        });
      }
      return browsers.inTurn(args, call, async (profile) => {
        const browser = browsers.running(profile);
        await (await tabList()).waitForEarlierCalls(browser?.tabs ?? [], call);
        if (!(await browsers.stop(profile))) return { text: 'No browser is running.' };
        const attached = browser?.capabilities.shared;
        return {
          text: attached ? 'Let go of the attached browser; it and its tabs stay open.' : 'Closed the browser.',
        };
      });
    },
  }),
  defineTool({
    name: 'browser_list_downloads',
    description: 'List downloads, newest first.',
    params: profileParam,
    writes: false,
    budget: LIMITS.answerChars,
    async run({ profile }, app, call) {
      const browsers = await browsersOf(app);
      return browsers.inTurn({ profile }, call, async (name) => {
        const { listDownloads } = await import('../../browser/network/downloads.ts');
        return { json: await listDownloads(app.settings, name, browsers.running(name)?.downloads) };
      });
    },
  }),
];
