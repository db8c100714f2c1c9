import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import type { App } from '../../app/app.ts';
import type { TabEntry } from '../../browser/tabs/list.ts';
import type { Answer, Call } from '../../core/call.ts';
import { withoutCredentials } from '../../core/text.ts';
import { clickTool, evaluateTool, navigateTool, pressTool, typeTool } from '../browser/page.ts';
import { browsersOf, discardParam } from '../browser/page-tool.ts';
import { snapshotTool } from '../browser/reading.ts';
import { tabTools } from '../browser/tabs.ts';
import { type ArgsOf, defineTool, literalText, type Tool } from '../definition.ts';
import { inTurn, nameParam } from './profile-tool.ts';

interface SessionDefinition<Shape extends z.ZodRawShape> {
  name: string;
  description: string;
  params: Shape;
  /** The browser tool that does the work. */
  browserTool: Tool;
  /** The arguments that the browser tool knows under other names. */
  renamed?(args: ArgsOf<Shape>): object;
  /** Puts the browser tool's answer into this tool's form. It is called first, and starts the browser tool with `run`. */
  answer?(
    run: () => Promise<Answer>,
    context: { args: ArgsOf<Shape>; profile: string; app: App; call: Call },
  ): Promise<Answer>;
}

/** A browser tool under another name, for the started profile `name`. */
function sessionTool<Shape extends z.ZodRawShape>(definition: SessionDefinition<Shape>): Tool {
  const { browserTool, renamed, answer = (run) => run() } = definition;
  const { writes } = browserTool;

  async function inProfile<T>(
    given: ArgsOf<z.ZodRawShape>,
    app: App,
    call: Call,
    work: (args: typeof given, profile: string) => Promise<T>,
  ) {
    const { working } = await inTurn(String(given.name), app, call, async (profiles) => {
      const profile = profiles.started(String(given.name));
      const working = work({ ...given, ...renamed?.(given as ArgsOf<Shape>), profile }, profile);
      // Hold the profile's queue only until the call is queued on its tab: a page that hangs must not block a stop.
      await Promise.race([working, setImmediate()]);
      return { working };
    });
    return working;
  }

  return defineTool<z.ZodRawShape>({
    name: definition.name,
    description: definition.description,
    params: { ...nameParam, ...definition.params },
    budget: browserTool.budget,
    writes: writes && {
      destructive: writes.destructive,
      intent: (given, app, call) => inProfile(given, app, call, async (args) => writes.intent(args, app, call)),
    },
    run: (given, app, call) =>
      inProfile(given, app, call, (args, profile) =>
        answer(() => browserTool.run(args, app, call), { args: given as ArgsOf<Shape>, profile, app, call }),
      ),
  });
}

const tabTool = (name: string) => tabTools.find((tool) => tool.name === name) as Tool;
const textOf = (answer: Answer) => ('text' in answer ? answer.text : '');
const jsonOf = (answer: Answer) => ('json' in answer ? answer.json : undefined);
const snapshot = z.boolean().optional();
const selector = z.string().describe('CSS, or a ref');

export const sessionTools: Tool[] = [
  sessionTool({
    name: 'session_goto',
    description: 'Open a URL in a started profile.',
    params: { url: z.string(), snapshot, discard: discardParam },
    browserTool: navigateTool,
    async answer(run, { profile, app, call }) {
      const page = textOf(await run());
      call.notices.unshift(page);
      return { json: { url: withoutCredentials((await browsersOf(app)).peek({ profile })?.url ?? '') } };
    },
  }),
  sessionTool({
    name: 'session_snapshot',
    description: 'A started profile\'s page as @ref [role] "name" lines; find gives the rows with some text.',
    params: { find: z.string().optional() },
    browserTool: snapshotTool,
    // browser_snapshot has paged it already, and only a text answer can be marked `paged`.
    answer: async (run, { app }) => ({
      text: JSON.stringify({ snapshot: app.secrets.redact(textOf(await run())) }),
      paged: true,
    }),
  }),
  sessionTool({
    name: 'session_click_selector',
    description: 'Click an element in a started profile.',
    params: { selector, snapshot },
    browserTool: clickTool,
  }),
  sessionTool({
    name: 'session_fill_selector',
    description: "Replace a field's value in a started profile.",
    params: { selector, text: literalText(), snapshot },
    browserTool: typeTool,
  }),
  sessionTool({
    name: 'session_press',
    description: 'Press a key or chord in a started profile.',
    params: { key: z.string(), snapshot },
    browserTool: pressTool,
  }),
  sessionTool({
    name: 'session_eval',
    description: "Run JavaScript in a started profile's page. Its own exception comes back as ok:false.",
    params: { expr: z.string() },
    browserTool: evaluateTool,
    renamed: ({ expr }) => ({ script: expr }),
    async answer(run) {
      try {
        return { json: { ok: true, result: jsonOf(await run()) ?? null } };
      } catch (error) {
        const { ScriptError } = await import('../../browser/actions/evaluate.ts');
        if (error instanceof ScriptError) return { json: { ok: false, error: error.reason, error_type: error.type } };
        throw error;
      }
    },
  }),
  sessionTool({
    name: 'session_tabs',
    description: "List a started profile's tabs.",
    params: {},
    browserTool: tabTool('browser_list_tabs'),
    async answer(run) {
      const tabs = jsonOf(await run()) as TabEntry[];
      return { json: { tabs, active: tabs.find(({ selected }) => selected)?.index ?? null } };
    },
  }),
  sessionTool({
    name: 'session_switch_tab',
    description: "Select one of a started profile's tabs.",
    params: { index: z.int().min(0) },
    browserTool: tabTool('browser_switch_tab'),
  }),
  sessionTool({
    name: 'session_dialog',
    description: 'Answer the open dialog in a started profile.',
    params: { action: z.enum(['accept', 'dismiss']), prompt_text: literalText().optional() },
    browserTool: tabTool('browser_dialog'),
    async answer(run, { args: { action }, profile, app, call }) {
      const browsers = await browsersOf(app);
      // Queued on the tab just before browser_dialog, so that it sees the dialog that is answered.
      const open = browsers.withTab({ profile, duringDialog: true }, call, async (tab) => tab.dialogs.next);
      const [dialog, answered] = await Promise.all([open, run()]);
      call.notices.unshift(textOf(answered));
      return { json: { ok: true, action, type: dialog?.type, message: dialog?.message } };
    },
  }),
];
