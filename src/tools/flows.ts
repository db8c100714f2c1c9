import { z } from 'zod';
import { LIMITS } from '../core/limits.ts';
import { quote } from '../core/text.ts';
import { defineTool, literalText, type Tool } from './definition.ts';

const flows = () => import('../flows/index.ts');

const inputs = z.array(z.object({ name: z.string(), value: literalText() })).optional();
const stepNumber = z.int().min(1);

export const flowTools: Tool[] = [
  defineTool({
    name: 'flow_list',
    description: "List the saved flows, one flow's steps, or with recent this session's numbered steps.",
    params: { name: z.string().optional(), recent: z.boolean().optional() },
    writes: false,
    budget: LIMITS.answerChars,
    async run({ name, recent }, app) {
      const { listFlows, listRecent, loadFlow } = await flows();
      return { json: recent ? listRecent(app) : await (name === undefined ? listFlows(app) : loadFlow(app, name)) };
    },
  }),
  defineTool({
    name: 'flow_save',
    description:
      'Save the steps done since the last save as a flow, to repeat the job without you. inputs: the values you used that vary.',
    params: {
      name: z.string(),
      inputs,
      from: stepNumber.optional(),
      to: stepNumber.optional(),
      skip: z.array(stepNumber).optional(),
      description: z.string().optional(),
      overwrite: z.boolean().optional(),
      replace: stepNumber.optional().describe('Put them in place of this step of the saved flow'),
    },
    writes: {
      destructive: true,
      intent: ({ name, overwrite, replace }) => ({
        action: `save the recent steps as the flow ${quote(name)}${overwrite || replace ? ', changing the saved one' : ''}`,
      }),
    },
    run: async (args, app, call) => ({ json: await (await flows()).saveFlow(app, args, call.notices) }),
  }),
  defineTool({
    name: 'flow_run',
    description:
      'Run a flow once with inputs, or for each row of a CSV, JSON or XLSX file. Stops at a failure. run goes on; no row is sent twice.',
    params: {
      name: z.string(),
      inputs,
      rows: z.string().optional(),
      run: z.string().optional(),
      keep_going: z.boolean().optional(),
      again: z.boolean().optional(),
      profile: z.string().optional(),
    },
    writes: { destructive: true, intent: async (args, app) => (await flows()).runIntent(app, args) },
    run: async (args, app, call) => app.use((await flows()).FlowRuns).run(args, call),
  }),
];
