// What comes after an action's answer leads the next answer for that tab.
import type { Call } from '../../core/call.ts';
import type { Tab } from './tab.ts';

/** A page that is too busy to say what has changed must not hold up the call, which may be leaving it. */
const READ_MS = 1500;

interface Watch {
  /** What has come since the last reading, if anything, and whether no more is expected. */
  read(call: Call): Promise<{ text: string; isLast: boolean }>;
  stop(): void;
}

const watches = new WeakMap<Tab, Watch>();
const reported = new WeakMap<Call['notices'], string>();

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
  if (!late?.text) return;
  const notice = `Late, from the last action:\n${late.text}`;
  call.notices.unshift(notice);
  reported.set(call.notices, notice);
}

/** Moves what has come late from the notices to the top of an answer that is prose. Data keeps its own block. */
export function leadWithLateResults(text: string, { notices }: Call): string {
  const at = notices.indexOf(reported.get(notices) ?? '');
  return at < 0 ? text : [...notices.splice(at, 1), text].join('\n');
}
