import { z } from 'zod';
import type { App } from '../app/app.ts';
import type { Answer, Call, Intent } from '../core/call.ts';
import { LIMITS } from '../core/limits.ts';

/** The parameters that the definition's guards add. A tool sees them, and never declares them. */
interface AddedArgs {
  overwrite?: boolean;
  offset?: number;
  /** Always set: what was asked for, or the tool's budget. */
  max_chars: number;
}

export type ArgsOf<Shape extends z.ZodRawShape> = z.infer<z.ZodObject<Shape>> & AddedArgs;

export interface Write<Args> {
  /** For a tool that reads unless this parameter is given. `--read-only` lists it without that parameter. */
  onlyWith?: keyof Args & string;
  /** For a tool that writes in all but a few forms. */
  except?(args: Args): boolean;
  /** False where the write only adds, and changes nothing that was there. Overwriting a `file` counts by itself. */
  destructive: boolean;
  /** The tool writes the file `path`, so it takes `overwrite`. */
  file?: boolean;
  /** Called only under `--confirm ask`, before anything is done. It must itself change nothing. */
  intent(args: Args, app: App, call: Call): Intent | Promise<Intent>;
}

export interface Definition<Shape extends z.ZodRawShape> {
  name: string;
  description: string;
  params: Shape;
  writes: false | Write<ArgsOf<Shape>>;
  /** For a tool whose answer can be long: its default `max_chars`. It then takes `max_chars` and `offset`. */
  budget?: number;
  /** Calls reach `run` in the order in which they arrived; the domain queues them by tab or desktop. */
  run(args: ArgsOf<Shape>, app: App, call: Call): Promise<Answer>;
}

export type Tool = Definition<z.ZodRawShape>;

export function defineTool<Shape extends z.ZodRawShape>(definition: Definition<Shape>): Tool {
  return definition as unknown as Tool;
}

/** Text for which the empty string is a value. For any other parameter it means "not given". */
export function literalText(): z.ZodString {
  return z.string().meta({ keepsEmpty: true });
}

/** The parameters that a tool's guards add to its own. */
export function addedParams(tool: Tool): z.ZodRawShape {
  return {
    ...(tool.writes !== false && tool.writes.file && { overwrite: z.boolean().optional() }),
    ...(tool.budget !== undefined && {
      max_chars: z.int().min(1).max(LIMITS.maxAnswerChars).optional(),
      offset: z.int().min(0).optional(),
    }),
    ...(tool.writes && { confirm: z.boolean().optional() }),
  };
}

/** Whether this call of the tool writes, and so must pass the gate. */
export function writeOf(tool: Tool, args: ArgsOf<z.ZodRawShape>): Write<ArgsOf<z.ZodRawShape>> | undefined {
  const { writes } = tool;
  if (!writes || (writes.onlyWith !== undefined && !args[writes.onlyWith]) || writes.except?.(args)) return undefined;
  return writes;
}
