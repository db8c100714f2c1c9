import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import type { App } from '../../app/app.ts';
import type { TabEntry } from '../../browser/tabs/list.ts';
import type { Answer, Call } from '../../core/call.ts';
import { clickTool, evaluateTool, navigateTool, pressTool, snapshotTool, typeTool } from '../browser/page.ts';
import { browsersOf } from '../browser/page-tool.ts';
import { tabTools } from '../browser/tabs.ts';
import { type ArgsOf, defineTool, literalText, type Tool } from '../definition.ts';
import { inTurn, nameParam } from './profile-tool.ts';

interface Session<Shape extends z.ZodRawShape> {
  name: string;
  description: string;
  params: Shape;
  /** The browser tool that does the work. */
  twin: Tool;
  /** The arguments that the twin knows under other names. */
  renamed?(args: ArgsOf<Shape>): object;
  /** Puts the twin's answer into this tool's form. It is called first, and starts the twin with `run`. */
  answer?(
    run: () => Promise<Answer>,
    context: { args: ArgsOf<Shape>; profile: string; app: App; call: Call },
  ): Promise<Answer>;
}

/** A browser tool under another name, for the started profile `name`. */
function sessionTool<Shape extends z.ZodRawShape>(session: Session<Shape>): Tool {
  const { twin, renamed, answer = (run) => run() } = session;
  const { writes } = twin;

  async function inProfile<T>(
    given: ArgsOf<z.ZodRawShape>,
    app: App,
    call: Call,
    work: (args: typeof given, profile: string) => Promise<T>,
  ) {
    const { working } = await inTurn(String(given.name), app, call, async (profiles) => {
      const profile = profiles.started(String(given.name));
      const working = work({ ...given, ...renamed?.(given as ArgsOf<Shape>), profile }, profile);
      // The turn lasts until the twin is in its tab's line, and no longer: a page that hangs must not hold up a stop.
      await Promise.race([working, setImmediate()]);
      return { working };
    });
    return working;
  }

  return defineTool<z.ZodRawShape>({
    name: session.name,
    description: session.description,
    params: { ...nameParam, ...session.params },
    budget: twin.budget,
    writes: writes && {
      destructive: writes.destructive,
      intent: (given, app, call) => inProfile(given, app, call, async (args) => writes.intent(args, app, call)),
    },
    run: (given, app, call) =>
      inProfile(given, app, call, (args, profile) =>
        answer(() => twin.run(args, app, call), { args: given as ArgsOf<Shape>, profile, app, call }),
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
    params: { url: z.string(), snapshot },
    twin: navigateTool,
    async answer(run, { profile, app, call }) {
      const page = textOf(await run());
      const { withoutCredentials } = await import('../../browser/tabs/notices.ts');
      call.notices.unshift(page);
      return { json: { url: withoutCredentials((await browsersOf(app)).peek({ profile })?.url ?? '') } };
    },
  }),
  sessionTool({
    name: 'session_snapshot',
    description: 'A started profile\'s page as @ref [role] "name" lines; find gives the rows with some text.',
    params: { find: z.string().optional() },
    twin: snapshotTool,
    // The twin has paged it, which only a text answer can say.
    answer: async (run, { app }) => ({
      text: JSON.stringify({ snapshot: app.secrets.redact(textOf(await run())) }),
      paged: true,
    }),
  }),
  sessionTool({
    name: 'session_click_selector',
    description: 'Click an element in a started profile.',
    params: { selector, snapshot },
    twin: clickTool,
  }),
  sessionTool({
    name: 'session_fill_selector',
    description: "Replace a field's value in a started profile.",
    params: { selector, text: literalText(), snapshot },
    twin: typeTool,
  }),
  sessionTool({
    name: 'session_press',
    description: 'Press a key or chord in a started profile.',
    params: { key: z.string(), snapshot },
    twin: pressTool,
  }),
  sessionTool({
    name: 'session_eval',
    description: "Run JavaScript in a started profile's page. Its own exception comes back as ok:false.",
    params: { expr: z.string() },
    twin: evaluateTool,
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
    twin: tabTool('browser_list_tabs'),
    async answer(run) {
      const tabs = jsonOf(await run()) as TabEntry[];
      return { json: { tabs, active: tabs.find(({ selected }) => selected)?.index ?? null } };
    },
  }),
  sessionTool({
    name: 'session_switch_tab',
    description: "Select one of a started profile's tabs.",
    params: { index: z.int().min(0) },
    twin: tabTool('browser_switch_tab'),
  }),
  sessionTool({
    name: 'session_dialog',
    description: 'Answer the open dialog in a started profile.',
    params: { action: z.enum(['accept', 'dismiss']), prompt_text: literalText().optional() },
    twin: tabTool('browser_dialog'),
    async answer(run, { args: { action }, profile, app, call }) {
      const browsers = await browsersOf(app);
      // In the tab's line just ahead of the twin, so that it sees the dialog that the twin answers.
      const open = browsers.withTab({ profile, duringDialog: true }, call, async (tab) => tab.dialogs.next);
      const [dialog, answered] = await Promise.all([open, run()]);
      call.notices.unshift(textOf(answered));
      return { json: { ok: true, action, type: dialog?.type, message: dialog?.message } };
    },
  }),
];
