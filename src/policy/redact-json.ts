import { DeskhandError } from '../core/error.ts';
import { LIMITS } from '../core/limits.ts';

export type Redact = (text: string) => string;

/** Redacts value by value, so that the JSON around a secret stays valid. */
export function redactJson(value: unknown, redact: Redact, depth = 0): unknown {
  if (depth > LIMITS.jsonDepth)
    throw new DeskhandError('limit', `The result is nested more than ${LIMITS.jsonDepth} deep.`);
  if (typeof value === 'string') return redact(value).toWellFormed();
  if (typeof value === 'number') {
    const digits = String(value);
    // Shorter numbers are coordinates and counts far more often than they are a secret.
    return digits.length < 5 || redact(digits) === digits ? value : redact(digits);
  }
  if (Array.isArray(value)) return value.map((item) => redactJson(item ?? null, redact, depth + 1));
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Date) return value.toJSON();
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return Object.fromEntries(
    fields.map(([name, field]) => [redact(name).toWellFormed(), redactJson(field, redact, depth + 1)]),
  );
}
