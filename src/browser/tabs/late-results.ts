// What comes after an action's answer leads the next answer for that tab.
import type { Call } from '../../core/call.ts';
import type { Tab } from './tab.ts';

/** A page that is too busy to say what has changed must not hold up the call, which may be leaving it. */
const READ_MS = 1500;
const MAX_LINES = 20;
const HEADING = 'Late, from the last action:';

interface Watch {
  /** What has come since the last reading, if anything, and whether no more is expected. */
  read(call: Call): Promise<{ requests: string; changes: string; isLast: boolean }>;
  stop(): void;
}

const watches = new WeakMap<Tab, Watch>();
const reported = new WeakMap<Call['notices'], { notice: string; brief: string[] }>();

export function expectLateResults(tab: Tab, watch: Watch): void {
  watches.set(tab, watch);
}

/** Call this before more input goes to the page: what follows is no longer the earlier action's result. */
export function stopExpectingLateResults(tab: Tab): void {
  watches.get(tab)?.stop();
  watches.delete(tab);
}

/** Makes what has come late the first of the call's notices. */
export async function reportLateResults(tab: Tab, call: Call): Promise<void> {
  const watch = watches.get(tab);
  if (!watch || tab.dialog || tab.loading) return;
  const late = await call.deadline.atMost(
    READ_MS,
    watch.read(call).catch(() => undefined),
  );
  if (!late || late.isLast) stopExpectingLateResults(tab);
  if (!late?.requests && !late?.changes) return;
  const lines = late.changes.split('\n');
  const more = lines.length > MAX_LINES ? '… and more: see browser_snapshot.' : '';
  const notice = [HEADING, late.requests, ...lines.slice(0, MAX_LINES), more].filter(Boolean).join('\n');
  call.notices.unshift(notice);
  reported.set(call.notices, { notice, brief: late.requests ? [`${HEADING}\n${late.requests}`] : [] });
}

/** For an answer that shows the whole page: leaves out the late changes to it, and keeps the requests. */
export function dropLateChanges({ notices }: Call): void {
  const { notice = '', brief = [] } = reported.get(notices) ?? {};
  if (notices.includes(notice)) notices.splice(notices.indexOf(notice), 1, ...brief);
}

/** Moves what has come late from the notices to the top of an answer that is prose. Data keeps its own block. */
export function leadWithLateResults(text: string, { notices }: Call): string {
  const at = notices.indexOf(reported.get(notices)?.notice ?? '');
  return at < 0 ? text : [...notices.splice(at, 1), text].join('\n');
}
