// Resolves what an agent wrote to the one element that it means.
import type { Call } from '../core/call.ts';
import { codeOf, DeskhandError } from '../core/error.ts';
import { clip, quote } from '../core/text.ts';
import { parseRef } from '../elements/refs.ts';
import type { PageLine } from '../injected/protocol.ts';
import type { Matches, Query } from '../injected/targets/protocol.ts';
import { type ActedOn, describeElement } from '../steps/acted-on.ts';
import { hasTarget, type Target } from '../steps/step.ts';
import { type PageDocument, PageRefusal } from './documents/document.ts';
import type { ElementHandle } from './documents/documents.ts';
import { allDocuments, tryInDocument } from './documents/frames.ts';
import type { Tab } from './tabs/tab.ts';

export interface Located extends ElementHandle {
  line: PageLine;
  /** The element as a step's result names it. */
  actedOn: ActedOn;
}

type Search = Exclude<Query, { id: number }>;

/** How long an element may take to appear, become enabled or be uncovered. */
const ACTIONABILITY_MS = 1000;
const MAX_LISTED = 10;

/** A ref's number, if that is what the target is; otherwise what to ask each document. */
export function readTarget({ ref, selector, text, label, within, role }: Target): number | Search {
  const number = parseRef(ref ?? selector ?? '');
  if (number !== undefined) return number;
  if (ref !== undefined) {
    const cause = `ref: expected a ref such as @12, got ${quote(clip(ref, 80))}.`;
    throw new DeskhandError('bad_argument', cause, 'CSS goes in selector.');
  }
  const filters = { ...(role && { role }), ...(within?.trim() && { within }) };
  const words = selector === undefined ? text : /^text=(["']?)(.+)\1$/s.exec(selector)?.[2];
  if (words?.trim()) return { text: words, ...filters };
  if (selector !== undefined) return { selector, ...(text?.trim() && { holding: text }), ...filters };
  if (label?.trim()) return { label, ...filters };
  // A control with no name has only its role, and perhaps its container.
  if (role) return { text: '', ...filters };
  throw new DeskhandError('bad_argument', 'No element is named.', 'Give ref or selector.');
}

export function namesElement(target: Target): boolean {
  return hasTarget(target) || target.role !== undefined;
}

/** `the text "Edit" within "Order 17"` */
export function describeSearch(search: Search): string {
  const parts = Object.entries(search)
    .filter(([, value]) => value)
    .map(([kind, value]) => `${kind} ${quote(clip(value, 200))}`);
  return `the ${parts.join(' ')}`;
}

/** Throws unless exactly one element matches. A tie, or a near miss, is refused with the candidates. */
export async function locate(tab: Tab, target: Target, call: Call): Promise<Located> {
  const { documents } = tab;
  const search = readTarget(target);
  if (typeof search === 'number') {
    const { document, id } = documents.element(search);
    return located(tab, document, await document.call('locate', { id }), id);
  }
  const perDocument = allDocuments(documents).map(async (document) => {
    const matches = await tryInDocument(document, call, () => document.call('locate', search));
    return matches ? [{ ...matches, document }] : [];
  });
  const answers = (await Promise.all(perDocument)).flat();
  const found = answers.filter(({ count }) => count > 0);
  const closest = Math.min(...found.map(({ distance }) => distance));
  const best = found.filter(({ distance }) => distance === closest);
  const count = best.reduce((sum, matches) => sum + matches.count, 0);
  const id = best[0]?.lines[0]?.id;
  if (best[0] && id !== undefined && count === 1) return located(tab, best[0].document, best[0], id);

  const candidates = (count > 0 ? best : answers).flatMap(({ lines, document }) =>
    lines.map((line) => ({ ...line, document })),
  );
  const listed = documents.render(candidates.slice(0, MAX_LISTED));
  if (count > 1) {
    const more = count > MAX_LISTED ? `\n… ${count - MAX_LISTED} more` : '';
    const cause = `${count} elements match ${describeSearch(search)}:\n${listed}${more}`;
    throw new DeskhandError('ambiguous', cause, 'Nothing was done. Pass one of these refs.');
  }
  const message = `No element matches ${describeSearch(search)}.${listed && ' The nearest:'}`;
  const remedy = listed ? 'If one of these is meant, pass its ref.' : 'browser_snapshot with find shows what is there.';
  throw new PageRefusal({ code: 'not_found', message, remedy, retryable: true }, listed);
}

export const isPasswordLine = ({ states = [] }: PageLine) =>
  states.includes('type=password') || states.includes('filled');

function located(tab: Tab, document: PageDocument, { lines, locator }: Matches, id: number): Located {
  const line = lines[0] as PageLine;
  const ref = tab.documents.refOf({ document, id });
  return {
    document,
    id,
    line,
    actedOn: {
      ref,
      locator: locator ?? { role: line.role ?? '', name: line.name, within: [] },
      ...(isPasswordLine(line) && { password: true }),
    },
  };
}

/** For a string that may be a ref, a selector or an element's words. Words come first if it begins with a capital. */
export async function targetFor(tab: Tab, given: string, call: Call): Promise<Target> {
  const [asText, asSelector] = [{ text: given }, { selector: given }];
  const [first, second] = /^\p{Lu}/u.test(given) ? [asText, asSelector] : [asSelector, asText];
  const isAbsent = (target: Target) =>
    locate(tab, target, call).then(
      () => undefined,
      (error: unknown) => ['not_found', 'bad_argument'].find((code) => code === codeOf(error)),
    );
  const why = await isAbsent(first);
  return why === 'bad_argument' || (why && !(await isAbsent(second))) ? second : first;
}

/** As `locate`, for the element that input is about to go to. It is named in the log. */
export async function locateForInput(tab: Tab, target: Target, call: Call): Promise<Located> {
  const element = await locate(tab, target, call);
  call.recordTarget(`${describeForPerson(tab, element)} on ${URL.parse(tab.url)?.host || tab.url.slice(0, 20)}`);
  return element;
}

/** What a reading is narrowed to: a ref's element, or all that a selector matches in the first document to have any. */
export async function scopeOf(tab: Tab, selector: string | undefined, call: Call) {
  const { documents } = tab;
  if (selector === undefined) return { document: documents.main, within: undefined };
  const search = readTarget({ selector });
  for (const document of typeof search === 'object' && 'selector' in search ? allDocuments(documents) : []) {
    const within = await tryInDocument(document, call, () => document.call('everyMatch', selector));
    if (within?.length) return { document, within };
  }
  const { document, id } = await locate(tab, { selector }, call);
  return { document, within: [id] };
}

/** Tries again each time that the page changes, for a short while, as long as the obstacle may go away by itself. */
export async function retryUntilActionable<T>(tab: Tab, call: Call, attempt: () => Promise<T>): Promise<T> {
  const end = performance.now() + Math.min(ACTIONABILITY_MS, tab.app.settings.effectTimeoutMs);
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      const left = end - performance.now();
      if (!(error instanceof PageRefusal && error.retryable) || left <= 0) throw error;
      const { main } = tab.documents;
      await tryInDocument(main, call, () => main.call('nextChange', left));
      call.deadline.check();
    }
  }
}

/** `@6 [button] "Sign in"`, for an error. */
export function describeForAgent({ actedOn }: Located): string {
  return describeElement(actedOn);
}

/** `the button "Sign in"`, and the site of its frame if that is not the tab's. */
export function describeForPerson(tab: Tab, { document, line: { role, name } }: Located): string {
  const host = URL.parse(document.frame.url)?.host;
  const framed = host && host !== URL.parse(tab.url)?.host ? ` in a frame from ${host}` : '';
  const kind = role === 'generic' || role === 'clickable' ? 'element' : role;
  return `${name ? `the ${kind} ${quote(name)}` : `an unnamed ${kind}`}${framed}`;
}
