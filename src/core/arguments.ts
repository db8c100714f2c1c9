import { z } from 'zod';
import { DeskhandError } from './error.ts';
import { LIMITS } from './limits.ts';
import { clip, quote } from './text.ts';

/** `confirm` is ignored by reads; some clients invent `random_string` for a tool with no parameters. */
const IGNORED = new Set(['confirm', 'random_string']);
const DECIMAL_OR_HEX = /^([-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|0x[\da-f]+)$/i;

/** Arguments as clients really send them, turned into what the clean form means, or refused by name. */
export function readArguments(shape: z.ZodRawShape, given: unknown): Record<string, unknown> {
  return read(z.object(shape), given ?? {}, '') as Record<string, unknown>;
}

function read(schema: z.core.$ZodType, given: unknown, path: string): unknown {
  const optional = schema instanceof z.ZodOptional;
  const inner = optional ? schema.unwrap() : schema;
  const unset = given === undefined || given === null || (given === '' && !z.globalRegistry.get(inner)?.keepsEmpty);
  if (unset && optional) return undefined;
  if (unset) throw wrong(path, expectation(inner), given);
  if (inner instanceof z.ZodObject) return readObject(inner, parsed(given), path);
  const value = inner instanceof z.ZodArray ? readList(inner, given, path) : scalar(inner, given, path);
  const issue = z.safeParse(inner, value).error?.issues[0];
  if (issue) throw wrong(path, expectation(inner, issue), given);
  return value;
}

function readObject(schema: z.ZodObject, given: unknown, path: string): Record<string, unknown> {
  if (typeof given !== 'object' || given === null || Array.isArray(given))
    throw wrong(path, expectation(schema), given);
  const at = (name: string) => (path ? `${path}.${name}` : name);
  const values = new Map(Object.entries(given));
  for (const [name, value] of values) {
    if (Object.hasOwn(schema.shape, name) || IGNORED.has(name) || value === null || value === '') continue;
    // Ignoring it could send the action to another element, tab or account than was meant.
    const known = Object.keys(schema.shape).join(', ') || 'none';
    const remedy =
      name === 'profile' ? 'It needs Deskhand started with --tools +profiles.' : `The parameters are: ${known}.`;
    throw new DeskhandError('bad_argument', `Unknown parameter ${quote(clip(at(name), 80))}.`, remedy);
  }
  const fields = Object.entries<z.core.$ZodType>(schema.shape);
  const entries = fields.map(([name, field]) => [name, read(field, values.get(name), at(name))]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function readList(schema: z.ZodArray, given: unknown, path: string): unknown[] {
  const value = parsed(given);
  const items: unknown[] = Array.isArray(value) ? value : (pairsOf(schema, value) ?? [given]);
  if (items.length > LIMITS.listItems) {
    throw new DeskhandError('limit', `${path}: expected at most ${LIMITS.listItems} items, got ${items.length}.`);
  }
  return items.map((item, index) => read(schema.element, item, `${path}[${index}]`));
}

/** Where a list of `{name, value}` is expected, models often send `{"X-Token": "1"}`. */
function pairsOf({ element }: z.ZodArray, given: unknown): object[] | undefined {
  const wantsPairs = element instanceof z.ZodObject && Object.keys(element.shape).join() === 'name,value';
  if (!wantsPairs || typeof given !== 'object' || given === null || ('name' in given && 'value' in given)) return;
  return Object.entries(given).map(([name, value]) => ({ name, value }));
}

function scalar(schema: z.core.$ZodType, given: unknown, path: string): unknown {
  const { type } = schema._zod.def;
  if (typeof given !== 'string') {
    return type === 'string' && (typeof given === 'number' || typeof given === 'boolean') ? String(given) : given;
  }
  if (given.length > LIMITS.textChars) {
    throw new DeskhandError('limit', `${path}: expected at most ${LIMITS.textChars} characters, got ${given.length}.`);
  }
  if (type === 'string') return given;
  const word = given.trim().toLowerCase();
  if (schema instanceof z.ZodEnum)
    return schema.options.find((option) => String(option).toLowerCase() === word) ?? given;
  if (type === 'number' && DECIMAL_OR_HEX.test(word)) return Number(word);
  if (type === 'boolean' && (word === 'true' || word === 'false')) return word === 'true';
  return given;
}

function parsed(given: unknown): unknown {
  if (typeof given !== 'string') return given;
  try {
    return JSON.parse(given);
  } catch {
    return given;
  }
}

function expectation(schema: z.core.$ZodType, issue?: z.core.$ZodIssue): string {
  const unit = schema instanceof z.ZodArray ? ' items' : schema instanceof z.ZodString ? ' characters' : '';
  if (issue?.code === 'too_big') return `${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}${unit}`;
  if (issue?.code === 'too_small') return `${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}${unit}`;
  if (issue?.code === 'custom' || issue?.code === 'invalid_format') return issue.message;
  if (schema instanceof z.ZodEnum) return `one of ${schema.options.join(', ')}`;
  if (schema instanceof z.ZodObject) return `an object {${Object.keys(schema.shape).join(', ')}}`;
  if (schema instanceof z.ZodArray) return 'an array';
  if (schema instanceof z.ZodNumber) return schema.format?.includes('int') ? 'an integer' : 'a number';
  return schema instanceof z.ZodBoolean ? 'true or false' : 'a string';
}

function wrong(path: string, expected: string, given: unknown): DeskhandError {
  return new DeskhandError('bad_argument', `${path || 'arguments'}: expected ${expected}, got ${inWords(given)}.`);
}

function inWords(given: unknown): string {
  if (given === undefined || given === null) return 'nothing';
  if (Array.isArray(given)) return `an array of ${given.length}`;
  if (typeof given === 'object') return 'an object';
  return typeof given === 'string' ? quote(clip(given, 80)) : String(given);
}
