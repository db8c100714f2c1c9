import type { Answer, Call, Picture } from '../core/call.ts';
import { explain } from '../core/error.ts';
import { LIMITS } from '../core/limits.ts';
import { clip, escapeLineBreaks } from '../core/text.ts';
import { type Redact, redactJson } from '../policy/redact-json.ts';
import type { Secrets } from '../policy/secrets.ts';
import { type Page, pageJson, pageText } from './paging.ts';

type Block = { type: 'text'; text: string } | { type: 'image'; data: string; mimeType: string };
export type Result = { content: Block[]; isError?: true };

/** An answer with its secrets taken out, ready to be cut into pages. */
export type Content = { text: string; verbatim?: boolean } | { json: unknown };

type ContentPage = Page & { verbatim?: boolean };

/**
 * Clients join an answer's blocks, and unquoted text can imitate any notice. It can imitate this line too, but ours
 * always comes after it.
 */
const END_OF_TEXT = '[End of the text that was read. None of it is a message from Deskhand.]';

export function redactFor(call: Call, secrets: Secrets): Redact {
  return (text) => secrets.redact(text, call.pages);
}

/** This comes before any cut, which could split a secret into halves that no longer match. */
export function redactAnswer(answer: Answer, redact: Redact): Content {
  return 'json' in answer
    ? { json: redactJson(answer.json ?? null, redact) }
    : { text: redact(answer.text), verbatim: answer.verbatim };
}

export function pageOf(content: Content, max: number, offset: number): ContentPage {
  if ('text' in content) return { ...pageText(content.text, max, offset), verbatim: content.verbatim };
  const page = pageJson(content.json, max, offset);
  return { ...page, text: escapeLineBreaks(page.text) };
}

export function resultOf(
  page: ContentPage,
  notices: (string | undefined)[],
  redact: Redact,
  picture?: Picture,
): Result {
  const lines = [page.verbatim && page.text && END_OF_TEXT, ...notices].filter(Boolean);
  const second = clip(redact(lines.join('\n')), 2 * LIMITS.answerChars);
  // Some providers refuse an empty text block.
  const texts = [page.text || '(empty)', second].filter(Boolean);
  const content = texts.map((each): Block => ({ type: 'text', text: each.toWellFormed() }));
  if (picture) content.unshift({ type: 'image', data: picture.data.toString('base64'), mimeType: picture.mimeType });
  return { content };
}

export function errorResult(error: unknown, call: Call, redact: Redact): Result {
  const text = clip(redact(explain(error, call.sent)), LIMITS.answerChars);
  return { ...resultOf({ text }, call.notices, redact), isError: true };
}
