import type { z } from 'zod';
import type { BatchOptions } from '../../desktop/actions/batch/batch.ts';
import type { Step } from '../../steps/step.ts';
import { type ArgsOf, type Definition, defineTool, type Tool } from '../definition.ts';

export const actions = () => import('../../desktop/actions/index.ts');

interface StepDefinition<Shape extends z.ZodRawShape> extends Omit<Definition<Shape>, 'writes' | 'run'> {
  /** The step that a call stands for. */
  step(args: ArgsOf<Shape>): Step;
  /** False where the step only moves, and changes nothing that was there. */
  destructive?: boolean;
}

/** A tool that is a batch of one step, and answers with what it did and what changed. */
export function stepTool<Shape extends z.ZodRawShape>(definition: StepDefinition<Shape>): Tool {
  const { step, destructive = true } = definition;
  const optionsOf = (args: object): BatchOptions => {
    const { hwnd, snapshot } = args as BatchOptions;
    return { hwnd, snapshot, wholeScreen: true };
  };
  return defineTool({
    ...definition,
    writes: {
      destructive,
      intent: async (args, app, call) =>
        (await actions()).intentOf(app, call, { ...optionsOf(args), steps: [step(args)] }),
    },
    run: async (args, app, call) => (await actions()).runStep(app, call, step(args), optionsOf(args)),
  });
}
