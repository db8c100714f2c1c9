// A flow as it is stored: JSON with one step on each line, for a person to read, edit and keep in git.
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { z } from 'zod';
import { readArguments } from '../core/arguments.ts';
import { DeskhandError, messageOf } from '../core/error.ts';
import { quote } from '../core/text.ts';
import { MAX_STEPS, OPS, type Step, stepParams } from '../steps/step.ts';
import { namesIn } from '../steps/variables.ts';

const FLOW_FORMAT = 1;

const text = () => z.string().optional();

/** What followed the step when it was recorded, and must follow it again. Numbers in the texts may differ. */
const expectation = z.object({
  /** The address of the page, with `*` for a part that varies. */
  page: text(),
  /** Writing requests that succeed, as `POST /path`. */
  requests: z.array(z.string()).optional(),
  /** A line that appears. */
  shows: text(),
  /** Text that some line which appears holds. */
  holds: text(),
  /** A value that was typed, and that no field holds afterwards. */
  cleared: text(),
  dialog: text(),
  download: z.boolean().optional(),
  opens: text(),
  closes: text(),
  /** What did not follow, and means failure. */
  not: z.array(z.enum(['alert', 'invalid', 'window'])).optional(),
});

// Refs and window ids end with their document or window, so a flow has none.
const { ref: _ref, hwnd: _hwnd, ...lastingParams } = stepParams;

const flowStep = z.object({
  op: z.enum(OPS),
  on: z.enum(['page', 'desktop']).optional(),
  /** Which of the flow's tabs the step is for, from 2 on. */
  tab: z.int().min(1).optional(),
  /** The program that the window of a `launch` or `window` step must belong to. */
  program: text(),
  ...lastingParams,
  /** Whether the step can store or send the row. Unset, that is judged by its kind. */
  writes: z.boolean().optional(),
  expect: expectation.optional(),
});

const flowShape = {
  format: z.int(),
  description: text(),
  inputs: z.array(z.string()).optional(),
  /** The inputs that are passwords. Their values are written nowhere. */
  secret_inputs: z.array(z.string()).optional(),
  steps: z.array(flowStep).min(1).max(MAX_STEPS),
};

export type Expectation = z.infer<typeof expectation>;
export type FlowStep = z.infer<typeof flowStep>;

export interface Flow {
  name: string;
  description?: string;
  inputs: string[];
  secret_inputs: string[];
  steps: FlowStep[];
}

/** The part of a flow's step that a driver carries out. */
export function actionOf({
  on: _on,
  tab: _tab,
  program: _program,
  writes: _writes,
  expect: _expect,
  ...step
}: FlowStep): Step {
  return step;
}

export function parseFlow(name: string, source: string): Flow {
  try {
    const errors: ParseError[] = [];
    const value = parse(source, errors, { allowTrailingComma: true });
    const [error] = errors;
    if (error)
      throw new Error(`line ${source.slice(0, error.offset).split('\n').length}: ${printParseErrorCode(error.error)}.`);
    if (value?.format > FLOW_FORMAT) throw new Error(`it has format ${value.format}, which needs a newer Deskhand.`);
    const { description, inputs = [], secret_inputs = [], steps } = readArguments(flowShape, value) as Partial<Flow>;
    return checkNames({ name, description, inputs, secret_inputs, steps: steps ?? [] });
  } catch (cause) {
    throw new DeskhandError('bad_argument', `Cannot read the flow ${quote(name)}: ${messageOf(cause)}`);
  }
}

/** A misspelt name would be typed as it stands. */
function checkNames(flow: Flow): Flow {
  const known = new Set([...flow.inputs, ...flow.secret_inputs]);
  for (const [index, { expect, ...step }] of flow.steps.entries()) {
    const unknown = [...namesIn(step), ...namesIn(expect ?? {})].find((name) => !known.has(name));
    if (unknown !== undefined)
      throw new Error(`step ${index + 1} uses \${${unknown}}, which is no input and is named by no earlier step.`);
    if (step.as !== undefined) known.add(step.as);
  }
  return flow;
}

export function serialiseFlow({ description, inputs, secret_inputs, steps }: Flow): string {
  const head = { format: FLOW_FORMAT, description, inputs, secret_inputs: secret_inputs[0] && secret_inputs };
  const fields = Object.entries(head).flatMap(([key, value]) => (value ? `  "${key}": ${JSON.stringify(value)},` : []));
  const lines = steps.map((step) => `    ${JSON.stringify(step)}`).join(',\n');
  return `{\n${fields.join('\n')}\n  "steps": [\n${lines}\n  ]\n}\n`;
}
