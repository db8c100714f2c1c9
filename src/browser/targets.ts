// From what an agent wrote to the one element that it means.
import type { Call } from '../core/call.ts';
import { DeskhandError } from '../core/error.ts';
import { clip, quote } from '../core/text.ts';
import { parseRef } from '../elements/refs.ts';
import type { PageLine } from '../injected/protocol.ts';
import type { Query } from '../injected/targets/protocol.ts';
import { PageRefusal } from './documents/document.ts';
import type { ElementHandle } from './documents/documents.ts';
import { allDocuments, tryInDocument } from './documents/frames.ts';
import type { Tab } from './tabs/tab.ts';

export interface Target {
  ref?: string;
  selector?: string;
  /** What the element says. */
  text?: string;
  /** The name of a field. */
  label?: string;
}

export interface Located extends ElementHandle {
  line: PageLine;
}

/** How long an element may take to appear, become enabled or be uncovered. */
const PATIENCE_MS = 1000;
const MOST_LISTED = 10;

export function hasTarget({ ref, selector, text, label }: Target): boolean {
  return [ref, selector, text, label].some((part) => part !== undefined);
}

/** A ref, if that is what the target is; otherwise what to ask each document. */
export function readTarget({ ref, selector, text, label }: Target): number | Exclude<Query, { id: number }> {
  const number = parseRef(ref ?? selector ?? '');
  if (number !== undefined) return number;
  if (ref !== undefined) {
    throw new DeskhandError(
      'bad_argument',
      `ref: expected a ref such as @12, got ${quote(clip(ref, 80))}.`,
      'CSS goes in selector.',
    );
  }
  const words = selector === undefined ? text : /^text=(["']?)(.+)\1$/s.exec(selector)?.[2];
  if (words?.trim()) return { text: words };
  if (selector !== undefined) return text?.trim() ? { selector, holding: text } : { selector };
  if (label?.trim()) return { label };
  throw new DeskhandError('bad_argument', 'No element is named.', 'Give ref or selector.');
}

export function wordsFor(query: Exclude<Query, { id: number }>): string {
  const parts = Object.entries(query).map(([kind, value]) => `${kind} ${quote(clip(value, 200))}`);
  return `the ${parts.join(' ')}`;
}

export async function locate(tab: Tab, target: Target, call: Call): Promise<Located> {
  const documents = tab.documents;
  const query = readTarget(target);
  if (typeof query === 'number') {
    const element = documents.element(query);
    const { lines } = await element.document.call('locate', { id: element.id });
    return { ...element, line: lines[0] as PageLine };
  }
  const answers = await Promise.all(
    allDocuments(documents).map(async (document) => {
      const matches = await tryInDocument(document, call, () => document.call('locate', query));
      return matches?.count ? [{ ...matches, document }] : [];
    }),
  );
  const closest = Math.min(...answers.flat().map(({ distance }) => distance));
  const best = answers.flat().filter(({ distance }) => distance === closest);
  const lines = best.flatMap(({ lines, document }) => lines.map((line) => ({ ...line, document })));
  const count = best.reduce((sum, matches) => sum + matches.count, 0);
  const [first] = lines;
  if (!first?.id) {
    const message = `No element matches ${wordsFor(query)}.`;
    throw new PageRefusal(
      { code: 'not_found', message, remedy: 'browser_snapshot with find shows what is there.', retryable: true },
      '',
    );
  }
  if (count === 1) return { document: first.document, id: first.id, line: first };
  const listed =
    documents.render(lines.slice(0, MOST_LISTED)) + (count > MOST_LISTED ? `\n… ${count - MOST_LISTED} more` : '');
  throw new DeskhandError(
    'ambiguous',
    `${count} elements match ${wordsFor(query)}:\n${listed}`,
    'Nothing was done. Pass one of these refs.',
  );
}

/** What a reading is narrowed to: a ref's element, or all that a selector matches in the first document to have any. */
export async function scopeOf(tab: Tab, selector: string | undefined, call: Call) {
  const documents = tab.documents;
  if (selector === undefined) return { document: documents.main, within: undefined };
  const query = readTarget({ selector });
  for (const document of typeof query === 'object' && 'selector' in query ? allDocuments(documents) : []) {
    const within = await tryInDocument(document, call, () => document.call('everyMatch', selector));
    if (within?.length) return { document, within };
  }
  const { document, id } = await locate(tab, { selector }, call);
  return { document, within: [id] };
}

/** Tries again as the page changes, for a short while, so long as what stands in the way may pass. */
export async function retryUntilActionable<T>(tab: Tab, call: Call, attempt: () => Promise<T>): Promise<T> {
  const end = performance.now() + Math.min(PATIENCE_MS, tab.app.settings.effectTimeoutMs);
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

/** `@6 [button] "Sign in"`, for an answer. */
export function mention(tab: Tab, { document, id, line: { role, name } }: Located): string {
  return tab.documents.render([{ document, id, role, name, depth: 0, zone: 'view' }]);
}

/** `the button "Sign in"`, for a person, and the site of its frame if that is not the tab's. */
export function inWords(tab: Tab, { document, line: { role, name } }: Located): string {
  const host = URL.parse(document.frame.url)?.host;
  const framed = host && host !== URL.parse(tab.url)?.host ? ` in a frame from ${host}` : '';
  const kind = role === 'generic' || role === 'clickable' ? 'element' : role;
  return `${name ? `the ${kind} ${quote(name)}` : `an unnamed ${kind}`}${framed}`;
}

export function noteTarget(tab: Tab, element: Located, call: Call): void {
  call.recordTarget(`${inWords(tab, element)} on ${URL.parse(tab.url)?.host || tab.url.slice(0, 20)}`);
}
