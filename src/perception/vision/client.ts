import { z } from 'zod';
import type { Call, Picture } from '../../core/call.ts';
import type { Deadline } from '../../core/deadline.ts';
import { DeskhandError } from '../../core/error.ts';
import { clip, quote } from '../../core/text.ts';
import { bodyOf, reasonOf } from '../http.ts';
import type { Endpoint } from './endpoint.ts';

const MAX_TRIES = 4;
const FIRST_WAIT_MS = 500;
/** A retry is made only if this much of the call's time would be left for the model. */
const ANSWER_MS = 10_000;
const MAX_REPLY_BYTES = 8 * 1024 * 1024;
const RAISE_LIMIT = 'The person can raise DESKHAND_VISION_MAX_TOKENS.';

interface Outcome {
  status: number;
  headers: Headers;
  text: string;
  body: unknown;
}

/** Asks the user's vision model to describe the picture. */
export async function describePicture(
  endpoint: Endpoint,
  picture: Picture,
  prompt: string,
  call: Call,
): Promise<string> {
  const content = endpoint.format.content(prompt, picture);
  const outcome = await postWithRetries(endpoint, [{ role: 'user', content }], call.deadline);
  const reply = outcome.status === 200 ? endpoint.format.read(outcome.body) : undefined;
  if (!reply) throw failureOf(outcome, endpoint);
  if (reply.refusal !== undefined) {
    const reason = reply.refusal && `: ${quote(clip(reply.refusal, 500))}`;
    throw new DeskhandError('refused', `The vision model declined to describe the picture${reason}.`);
  }
  const atLimit = `stopped at the limit of ${endpoint.maxTokens} tokens`;
  if (reply.text.trim() === '') {
    if (reply.cutOff)
      throw new DeskhandError('limit', `The vision model ${atLimit} before it wrote anything.`, RAISE_LIMIT);
    throw new DeskhandError('failed', 'The vision model gave an empty reply.', 'Try again, or with another prompt.');
  }
  if (reply.cutOff) call.notices.push(`The description ${atLimit}. ${RAISE_LIMIT}`);
  return reply.text.trim();
}

async function postWithRetries(endpoint: Endpoint, messages: unknown[], deadline: Deadline): Promise<Outcome> {
  let { limitField } = endpoint;
  for (let tries = 1; ; tries++) {
    const outcome = await post(
      endpoint,
      { model: endpoint.model, [limitField]: endpoint.maxTokens, messages },
      deadline,
    );
    if (limitField === endpoint.limitField && rejectsField(outcome)) {
      limitField = limitField === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens';
      continue;
    }
    const wait = retryAfterMs(outcome.headers) ?? FIRST_WAIT_MS * 2 ** (tries - 1);
    if (!isRetryable(outcome) || tries >= MAX_TRIES || wait + ANSWER_MS > deadline.remaining) return outcome;
    await deadline.sleep(wait);
  }
}

async function post({ url, shown, format, key }: Endpoint, request: unknown, deadline: Deadline): Promise<Outcome> {
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...format.headers(key, url) },
      body: JSON.stringify(request),
      // A redirect would take the key and the screen to an address that the person did not name.
      redirect: 'manual',
      signal: deadline.signal,
    });
    const text = (await bodyOf(response, MAX_REPLY_BYTES)).toString();
    return { status: response.status, headers: response.headers, text, body: parsed(text) };
  } catch (cause) {
    deadline.check();
    const remedy = 'Check DESKHAND_VISION_BASE_URL and the network.';
    throw new DeskhandError('unavailable', `No answer from ${shown}: ${reasonOf(cause)}.`, remedy, { cause });
  }
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function rejectsField({ status, text }: Outcome): boolean {
  return (status === 400 || status === 422) && text.includes('max_completion_tokens');
}

/** An account that is out of credit also gets 429, and waiting does not help it. */
function isRetryable({ status, text }: Outcome): boolean {
  return status === 408 || status >= 500 || (status === 429 && !text.includes('insufficient_quota'));
}

function retryAfterMs(headers: Headers): number | undefined {
  const after = headers.get('retry-after');
  if (!after) return undefined;
  const ms = /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

const errorBody = z.object({
  error: z.string().or(z.object({ message: z.string() }).transform((each) => each.message)),
});

function failureOf({ status, headers, text, body }: Outcome, { shown, format }: Endpoint): DeskhandError {
  const answered = `${shown} answered HTTP ${status}`;
  // Providers quote part of a rejected key, so their message is left out.
  if (status === 401)
    return new DeskhandError('refused', `${answered}: the key was not accepted.`, 'Check DESKHAND_VISION_API_KEY.');
  if (status >= 300 && status < 400) {
    const remedy = 'Set DESKHAND_VISION_BASE_URL to the final address.';
    return new DeskhandError('refused', `${answered}, a redirect, which is not followed.`, remedy);
  }
  const given = errorBody.safeParse(body).data?.error;
  const said = quote(clip((given ?? text).trim(), 500));
  const check = 'Check DESKHAND_VISION_BASE_URL, DESKHAND_VISION_MODEL and DESKHAND_VISION_PROVIDER.';
  if (status === 200 && !given)
    return new DeskhandError('failed', `${answered}, but not in ${format.name}'s format: ${said}.`, check);
  const wait = retryAfterMs(headers);
  const later = wait ? `Try again in ${Math.ceil(wait / 1000)} s.` : 'Try again later.';
  return new DeskhandError('failed', `${answered}: ${said}.`, status === 429 || status >= 500 ? later : check);
}
