import type { Answer, Call, Picture } from '../core/call.ts';
import { DeskhandError, explain } from '../core/error.ts';
import { LIMITS } from '../core/limits.ts';
import { clip } from '../core/text.ts';
import type { Secrets } from '../policy/secrets.ts';
import { type Page, pageJson, pageText } from './paging.ts';

type Block = { type: 'text'; text: string } | { type: 'image'; data: string; mimeType: string };
export type Result = { content: Block[]; isError?: true };

/** An answer with its secrets taken out, ready to be cut into pages. */
export type Content = { text: string } | { json: unknown };

/** This comes before any cut, which could split a secret into halves that no longer match. */
export function redactAnswer(answer: Answer, secrets: Secrets): Content {
  return 'json' in answer
    ? { json: redactJson(answer.json ?? null, secrets, 0) }
    : { text: secrets.redact(answer.text) };
}

export function pageOf(content: Content, max: number, offset: number): Page {
  return 'json' in content ? pageJson(content.json, max, offset) : pageText(content.text, max, offset);
}

export function resultOf(text: string, notices: (string | undefined)[], secrets: Secrets, picture?: Picture): Result {
  const second = clip(secrets.redact(notices.filter(Boolean).join('\n')), 2 * LIMITS.answerChars);
  // Some providers refuse an empty text block.
  const texts = [text || '(empty)', second].filter(Boolean);
  const content = texts.map((each): Block => ({ type: 'text', text: each.toWellFormed() }));
  if (picture) content.unshift({ type: 'image', data: picture.data.toString('base64'), mimeType: picture.mimeType });
  return { content };
}

export function errorResult(error: unknown, call: Call, secrets: Secrets): Result {
  const text = clip(secrets.redact(explain(error, call.sent)), LIMITS.answerChars);
  return { ...resultOf(text, call.notices, secrets), isError: true };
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
