import type { z } from 'zod';
import type { Step } from '../../steps/step.ts';
import type { ArgsOf, Tool } from '../definition.ts';
import { type PageDefinition, pageTool } from './page-tool.ts';

export const actions = () => import('../../browser/actions/index.ts');

interface StepDefinition<Shape extends z.ZodRawShape> extends Omit<PageDefinition<Shape>, 'writes' | 'run'> {
  /** The step that a call stands for. */
  step(args: ArgsOf<Shape>): Step;
  /** False where the step only adds or moves, and changes nothing that was there. */
  destructive?: boolean;
}

/** A tool that is a batch of one step, and answers with what it did and what changed. */
export function stepTool<Shape extends z.ZodRawShape>(definition: StepDefinition<Shape>): Tool {
  const { step, destructive = true } = definition;
  return pageTool({
    ...definition,
    writes: {
      destructive,
      url: (args) => step(args).url,
      action: async (args, tab, call) => (await actions()).describeSteps(tab, [step(args)], call),
    },
    run: async (args, tab, call) => (await actions()).runStep(tab, step(args), call, args as { snapshot?: boolean }),
  });
}
