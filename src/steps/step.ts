// What a step can say. Tools, batches and scripts all use these words.
import { z } from 'zod';

/** A step list has at most this many steps. */
export const MAX_STEPS = 200;
/** About as much as clients accept in one answer. */
export const MAX_READING_CHARS = 50_000;

const string = () => z.string().optional();
const number = () => z.number().optional();
const flag = () => z.boolean().optional();

/** Every parameter of a step. A tool picks the ones that it takes. */
export const stepParams = {
  ref: string(),
  selector: string(),
  label: string(),
  text: z.string().meta({ keepsEmpty: true }).optional(),
  within: string(),
  role: string(),
  x: number(),
  y: number(),
  space: z.enum(['page', 'desktop', 'screenshot']).optional(),
  hwnd: z.int().optional(),
  window: string(),

  button: z.enum(['left', 'right', 'middle']).optional(),
  clicks: z.int().min(1).max(3).optional(),
  modifiers: z.array(z.string()).optional(),
  hover: flag(),
  hold_ms: z.int().min(0).max(30_000).optional(),
  trusted: flag(),
  submit: flag(),
  values: z.array(z.string()).optional(),
  delay_ms: z.int().min(0).max(1000).optional(),
  key: string(),
  repeat: z.int().min(1).max(1000).optional(),
  direction: z.enum(['up', 'down', 'left', 'right']).optional(),
  amount: number(),
  from: string(),
  to: string(),
  to_x: number(),
  to_y: number(),
  dx: number(),
  dy: number(),
  app: string(),
  path: string(),
  file_path: string(),
  more_paths: z.array(z.string()).optional(),
  file_paths: z.array(z.string()).optional(),
  url: string(),
  discard: flag(),
  script: string(),
  action: string(),
  prompt_text: z.string().meta({ keepsEmpty: true }).optional(),
  username: string(),
  password: string(),

  ms: number(),
  timeout_ms: number(),
  state: z.enum(['attached', 'visible', 'hidden']).optional(),
  find: string(),
  max_chars: z.int().min(100).max(MAX_READING_CHARS).optional(),
  as: string(),
  format: z.enum(['markdown', 'text', 'csv', 'json']).optional(),
  range: string(),
  formulas: flag(),
  overwrite: flag(),
  pages: string(),
  file: string(),
  ocr: flag(),
};

export type StepParam = keyof typeof stepParams;

export const OPS = [
  'click',
  'fill',
  'press',
  'scroll',
  'drag',
  'wait',
  'snapshot',
  'extract',
  'navigate',
  'back',
  'forward',
  'upload',
  'drop',
  'dialog',
  'evaluate',
  'mouse',
  'type',
  'launch',
  'menu',
  'window',
] as const;

export type Op = (typeof OPS)[number];

export interface Step extends z.infer<z.ZodObject<typeof stepParams>> {
  op: Op;
}

/** The parameters that name an element. `within` and `role` only narrow the others. */
export type Target = Pick<Step, 'ref' | 'selector' | 'text' | 'label' | 'within' | 'role'>;

/** The steps that a batch tool takes: its operations and their parameters. */
export interface StepLanguage {
  ops: readonly [Op, ...Op[]];
  params: readonly StepParam[];
  /** Whether a script's plain string may be a CSS selector. */
  selectors: boolean;
}

export function pickParams<Name extends StepParam>(...names: readonly Name[]): Pick<typeof stepParams, Name> {
  return Object.fromEntries(names.map((name) => [name, stepParams[name]])) as Pick<typeof stepParams, Name>;
}

export function stepSchema({ ops, params }: StepLanguage): z.ZodObject & z.ZodType<Step> {
  return z.object({ op: z.enum(ops), ...pickParams(...params) });
}

export function hasTarget({ ref, selector, text, label }: Target): boolean {
  return [ref, selector, text, label].some((part) => part !== undefined);
}

/** The target of a step whose `text` is a value, and so names no element. */
export function fieldTarget(step: Step): Target {
  return { ...step, text: undefined };
}

export function isReading({ op }: Step): boolean {
  return op === 'snapshot' || op === 'extract';
}

export function sendsInput(step: Step): boolean {
  return !isReading(step) && step.op !== 'wait';
}
