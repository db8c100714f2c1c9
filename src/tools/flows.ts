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
    description: "Saved flows, one flow's steps, or the recent steps, numbered.",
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
    description: 'Save the steps since the last save, to repeat a job. inputs: the values used that vary.',
    params: {
      name: z.string(),
      inputs,
      from: stepNumber.optional(),
      to: stepNumber.optional(),
      skip: z.array(stepNumber).optional(),
      description: z.string().optional(),
      overwrite: z.boolean().optional(),
      replace: stepNumber.optional().describe('A saved step to replace'),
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
      'Run a flow with inputs, or for each row of a CSV, JSON or XLSX file. run goes on; no row is sent twice.',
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
