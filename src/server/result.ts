import type { Answer, Call } from '../core/call.ts';
import { DeskhandError, explain } from '../core/error.ts';
import { LIMITS } from '../core/limits.ts';
import { clip } from '../core/text.ts';
import type { Secrets } from '../policy/secrets.ts';
import { type Part, pageJson, pageText } from './paging.ts';

export type Block = { type: 'text'; text: string } | { type: 'image'; data: string; mimeType: string };
export type Result = { content: Block[]; isError?: true };

/** Redacts first: a cut could split a secret into halves that no longer match. */
export function answerResult(answer: Answer, call: Call, secrets: Secrets, most: number, offset: number): Result {
  let part: Part;
  if ('json' in answer) part = pageJson(redactJson(answer.json ?? null, secrets, 0), most, offset);
  else if (answer.paged) part = { text: secrets.redact(answer.text) };
  else part = pageText(secrets.redact(answer.text), most, offset);
  const content = textBlocks(part, call, secrets);
  const picture = 'picture' in answer ? answer.picture : undefined;
  if (picture) content.unshift({ type: 'image', data: picture.data.toString('base64'), mimeType: picture.mimeType });
  return { content };
}

export function errorResult(error: unknown, call: Call, secrets: Secrets): Result {
  const text = clip(secrets.redact(explain(error, call.sent)), LIMITS.answerChars);
  return { content: textBlocks({ text }, call, secrets), isError: true };
}

function textBlocks({ text, note }: Part, call: Call, secrets: Secrets): Block[] {
  const notices = clip(secrets.redact(call.notices.join('\n')), 2 * LIMITS.answerChars);
  const second = [note, notices].filter(Boolean).join('\n');
  // Some providers refuse an empty text block.
  return [text || '(empty)', second].filter(Boolean).map((each) => ({ type: 'text', text: each.toWellFormed() }));
}

/** Redacts value by value, so that the JSON around a secret stays valid. */
function redactJson(value: unknown, secrets: Secrets, depth: number): unknown {
  if (depth > LIMITS.jsonDepth)
    throw new DeskhandError('limit', `The result is nested more than ${LIMITS.jsonDepth} deep.`);
  if (typeof value === 'string') return secrets.redact(value).toWellFormed();
  if (typeof value === 'number') {
    const digits = String(value);
    // Shorter numbers are coordinates and counts far more often than they are a secret.
    return digits.length < 5 || secrets.redact(digits) === digits ? value : secrets.redact(digits);
  }
  if (Array.isArray(value)) return value.map((item) => redactJson(item ?? null, secrets, depth + 1));
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Date) return value.toJSON();
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return Object.fromEntries(
    fields.map(([name, field]) => [secrets.redact(name).toWellFormed(), redactJson(field, secrets, depth + 1)]),
  );
}
