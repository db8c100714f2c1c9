// Holds what followed a replayed step against what followed it when it was recorded.
import type { Deadline } from '../../core/deadline.ts';
import { codeOf, DeskhandError } from '../../core/error.ts';
import { clip, quote, quoteUrl } from '../../core/text.ts';
import type { ZonedLine } from '../../elements/budget.ts';
import { renderLine } from '../../elements/line.ts';
import { normalizeForMatch } from '../../elements/text.ts';
import type { Driver } from '../../steps/driver.ts';
import type { StepEvent, WritingRequest } from '../../steps/events.ts';
import { linesOf } from '../../steps/recent.ts';
import type { Expectation } from '../format.ts';
import { isAlert, isInvalid, presentLines } from '../lines.ts';
import { isSameKindOfText, matchesAddress } from '../patterns.ts';

/** How long a result may take to show, once no writing request is under way. */
const LATE_MS = 5000;
const RECHECK_MS = 100;
const MAX_LINES_SHOWN = 5;

interface Observed {
  url: string | undefined;
  events: StepEvent[];
  lines: ZonedLine[];
}

/** `final` is set for what no amount of waiting can put right. */
interface Problem {
  message: string;
  final?: boolean;
}

export function needsLines({ shows, holds, cleared, dialog, not = [] }: Expectation): boolean {
  return (shows ?? holds ?? cleared ?? dialog) !== undefined || not.some((kind) => kind !== 'window');
}

/** Waits until what is expected has followed, and throws if it does not. `events` gathers all that happens meanwhile. */
export async function verify(driver: Driver, expect: Expectation, events: StepEvent[], deadline: Deadline) {
  for (let end = performance.now() + LATE_MS; ; await deadline.sleep(RECHECK_MS)) {
    const lines = presentLines(linesOf(await driver.observe()) ?? []);
    events.push(...driver.takeEvents());
    const place = driver.place();
    const observed = { url: place?.surface === 'page' ? place.url : undefined, events, lines };
    const problem =
      contraryTo(expect, observed) ?? lacking(expect, observed) ?? (await unshown(expect, observed, driver));
    if (!problem) return;
    if (requestsIn(events).some(({ ended, status }) => !ended && !status)) end = performance.now() + LATE_MS;
    if (!problem.final && performance.now() < end && !events.some(({ kind }) => kind === 'dialog')) continue;
    const shown = lines.filter(({ role, mark }) => mark && (!role || role === 'status')).slice(0, MAX_LINES_SHOWN);
    const instead =
      shown.length > 0 ? ` The page shows ${shown.map(({ name }) => quote(clip(name, 200))).join(', ')}.` : '';
    throw new DeskhandError('failed', problem.message + instead, undefined, { sent: 'no' });
  }
}

export const requestsIn = (events: StepEvent[]) => events.filter((event) => event.kind === 'request');

function isRequest({ method, url }: WritingRequest, pattern: string): boolean {
  const [wanted, path = ''] = pattern.split(' ');
  return method === wanted && matchesAddress(url, path);
}

function contraryTo(expect: Expectation, { events, lines }: Observed): Problem | undefined {
  const { requests = [], not = [] } = expect;
  const final = (message: string) => ({ message, final: true });
  for (const event of events) {
    if (event.kind === 'dialog' && expect.dialog !== undefined && !isSameKindOfText(event.message, expect.dialog))
      return final(`The page's dialog says ${quote(clip(event.message, 300))}, and not ${quote(expect.dialog)}.`);
    if (event.kind === 'window-opened' && not.includes('window'))
      return final(`The window ${quote(clip(event.title, 200))} opened, which did not when the flow was recorded.`);
  }
  for (const pattern of requests) {
    const last = requestsIn(events).findLast((request) => isRequest(request, pattern));
    if (last?.status !== undefined && last.status >= 400)
      return final(`The request ${pattern} got HTTP ${last.status}.`);
  }
  const invalid = not.includes('invalid') && lines.find(isInvalid);
  if (invalid) return final(`A field is marked invalid: ${renderLine({ ...invalid, depth: 0, ref: undefined })}.`);
  const at = not.includes('alert') ? lines.findIndex((line, index) => isAlert(line) && alertText(lines, index)) : -1;
  return at < 0 ? undefined : final(`The page shows an alert: ${quote(clip(alertText(lines, at), 300))}.`);
}

/** An alert's words may be on the line under it. An empty one is only a place for them. */
function alertText(lines: ZonedLine[], at: number): string {
  const [alert, next] = [lines[at], lines[at + 1]];
  return alert?.name || (alert && next && next.depth > alert.depth ? next.name : '');
}

function lacking(expect: Expectation, { url, events, lines }: Observed): Problem | undefined {
  const { page, requests = [], cleared } = expect;
  const unanswered = requests.find(
    (pattern) => !requestsIn(events).some((each) => isRequest(each, pattern) && each.status),
  );
  const has = (kind: StepEvent['kind'], title?: string) =>
    events.some(
      (event) => event.kind === kind && (!title || ('title' in event && isSameKindOfText(event.title, title))),
    );
  const messages = [
    unanswered && `The request ${unanswered} was not made, or got no answer.`,
    page !== undefined &&
      !matchesAddress(url ?? '', page) &&
      `The page is ${quoteUrl(url ?? '')}, and not ${quote(page)}.`,
    expect.dialog !== undefined && !has('dialog') && `The dialog ${quote(expect.dialog)} did not open.`,
    expect.download && !has('download') && 'No download began.',
    expect.opens !== undefined &&
      !has('window-opened', expect.opens) &&
      `The window ${quote(expect.opens)} did not open.`,
    expect.closes !== undefined && !has('window-closed') && `The window ${quote(expect.closes)} did not close.`,
    cleared &&
      lines.some(({ value }) => value === cleared) &&
      'The form still holds what was typed, so it was not accepted.',
  ];
  const message = messages.find(Boolean);
  return message ? { message } : undefined;
}

async function unshown(expect: Expectation, { lines }: Observed, driver: Driver): Promise<Problem | undefined> {
  const { shows, holds } = expect;
  const wanted = shows ?? holds;
  const matches = (text: string) =>
    shows === undefined
      ? normalizeForMatch(text).includes(normalizeForMatch(holds ?? ''))
      : isSameKindOfText(text, shows);
  if (!wanted || lines.some(({ name, value }) => value === undefined && matches(name))) return undefined;
  // The last row's message may still stand, and is then in no difference. It counts only beside another sign of success.
  const mayBeStanding = expect.requests !== undefined || expect.cleared !== undefined;
  if (mayBeStanding && (await textsFound(driver, wanted)).some(matches)) return undefined;
  return { message: `The page does not show ${quote(clip(wanted, 200))}.` };
}

async function textsFound(driver: Driver, text: string): Promise<string[]> {
  try {
    const effect = await driver.perform({ op: 'extract', text, as: 'text' }, true);
    return effect.kind === 'read' ? [String(effect.value)] : [];
  } catch (error) {
    if (codeOf(error) === 'ambiguous') return [text];
    if (codeOf(error) === 'not_found' || codeOf(error) === 'dialog_open') return [];
    throw error;
  }
}
