// Works out, from what followed a step, what must follow it in a replay.
import type { ZonedLine } from '../../elements/budget.ts';
import type { RecentStep } from '../../steps/recent.ts';
import type { Expectation } from '../format.ts';
import { isAlert, isInvalid, presentLines } from '../lines.ts';
import { addressPattern } from '../patterns.ts';
import type { Placeholders } from './placeholders.ts';
import { targetOf } from './targets.ts';

const MAX_REQUESTS = 3;
const MAX_MESSAGE_CHARS = 200;
/** Only a way to choose among a page's lines. A page in another language is judged by its roles and by what changed. */
const SUCCESS_WORDS = /\b(saved|created|added|updated|deleted|removed|sent|submitted|success\w*|thanks?|done)\b/i;

export interface Surroundings {
  placeholders: Placeholders;
  /** The step can store or send the row. */
  writes: boolean;
  next: RecentStep | undefined;
  /** The last step that typed into this page before it, or the step itself. */
  lastFill: RecentStep | undefined;
  /** The page's lines when it was opened, if they were read. */
  linesBefore: ZonedLine[] | undefined;
}

export function expectationOf(recent: RecentStep, around: Surroundings): Expectation {
  const { placeholders, next } = around;
  const expect: Expectation = {};
  // A launch waits for its own window, which a program that is running has open already.
  if (recent.step.op === 'launch') return expect;
  for (const event of recent.followed.events) {
    if (event.kind === 'dialog') expect.dialog = placeholders.inShown(event.message);
    else if (event.kind === 'download') expect.download = true;
    else if (event.kind === 'window-opened') expect.opens = placeholders.inShown(event.title);
    else if (event.kind === 'window-closed') expect.closes = placeholders.inShown(event.title);
  }
  if (recent.place?.surface !== 'page')
    return expect.opens !== undefined || next?.step.op === 'wait' ? expect : { ...expect, not: ['window'] };
  const page = pageAfter(recent, placeholders.values);
  const requests = successfulRequests(recent, placeholders.values);
  const always = { page, requests: requests[0] ? requests : undefined, ...expect };
  return around.writes ? { ...always, ...signsOfSuccess(recent, around, page !== undefined) } : always;
}

/** Set if the step led to another kind of page than the one that it was on, or asked for. */
function pageAfter({ step, place, followed }: RecentStep, values: string[]): string | undefined {
  if (place?.surface !== 'page' || followed.place?.surface !== 'page') return undefined;
  const after = addressPattern(followed.place.url, values);
  const before = step.op === 'navigate' ? (step.url ?? '') : place.url;
  return after === addressPattern(before, values) ? undefined : after;
}

export function successfulRequests({ step, followed }: RecentStep, values: string[]): string[] {
  // What a page sends as it loads, or as time passes, is its own business.
  if (step.op === 'navigate' || step.op === 'wait') return [];
  const requests = followed.events.flatMap((event) =>
    event.kind === 'request' && (event.status ?? 0) < 400 && (event.status || !event.ended)
      ? `${event.method} ${addressPattern(event.url, values).replace(/^\w+:\/\/[^/]+|[?#].*$/g, '')}`
      : [],
  );
  return [...new Set(requests)].slice(0, MAX_REQUESTS);
}

function signsOfSuccess(recent: RecentStep, around: Surroundings, leftPage: boolean): Expectation {
  const { lines } = recent.followed;
  if (!lines) return { not: ['invalid'] };
  const present = presentLines(lines);
  const absent = [!present.some(isAlert) && 'alert', !present.some(isInvalid) && 'invalid'] as const;
  return {
    ...messageIn(present, around, leftPage),
    cleared: clearedValue(lines, around),
    not: absent.filter((kind) => kind !== false),
  };
}

/** The one line that best says that it worked. */
function messageIn(present: ZonedLine[], { placeholders, linesBefore }: Surroundings, leftPage: boolean): Expectation {
  const isDifference = present.some(({ mark }) => mark);
  const known = new Set(isDifference ? [] : linesBefore?.map(({ name }) => name));
  const fresh = present.filter(
    ({ name }) => /\p{L}/u.test(name) && name.length <= MAX_MESSAGE_CHARS && !known.has(name),
  );
  const words = fresh.filter(({ role }) => !role || /^(heading|alert|status|dialog|alertdialog|listitem)$/.test(role));
  const isAnnounced = (line: ZonedLine) => {
    const parent = present.findLast((each, at) => at < present.indexOf(line) && each.depth < line.depth);
    return [line, parent].some((each) => each?.role === 'status' || (each && isAlert(each)));
  };
  const message =
    words.find(isAnnounced) ?? words.find(({ name }) => !placeholders.nameOf(name) && SUCCESS_WORDS.test(name));
  if (message) return { shows: placeholders.inShown(message.name) };
  // Another kind of page is a sign in itself, and what else it shows depends on the row.
  if (leftPage) return {};
  const holder = fresh.find(({ name, value }) => value === undefined && placeholders.holdsValue(name));
  if (holder) return { holds: placeholders.inShown(placeholders.keyPhrase(holder.name)) };
  const [first] = isDifference || linesBefore ? words : [];
  return first ? { shows: placeholders.inShown(first.name) } : {};
}

/** A form that is accepted is usually emptied or taken away, and one that is turned down keeps what was typed. */
function clearedValue(lines: ZonedLine[], { lastFill, placeholders }: Surroundings): string | undefined {
  const field = lastFill && targetOf(lastFill);
  const typed = lastFill?.step.text;
  if (!field || !typed || field.password || presentLines(lines).some(({ value }) => value === typed)) return undefined;
  // A difference leaves out a field that has stayed as it was after an earlier call filled it.
  const wasLookedAt =
    !lastFill.followed.lines ||
    lastFill.followed.lines === lines ||
    lines.every(({ mark }) => !mark) ||
    lines.some(({ name }) => name === field.locator.name);
  return wasLookedAt ? placeholders.inShown(typed) : undefined;
}
