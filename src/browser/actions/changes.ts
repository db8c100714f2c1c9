// Reads what an action has changed on a page, across its frames.
import type { Call } from '../../core/call.ts';
import { LIMITS } from '../../core/limits.ts';
import { MAX_CHANGE_CHARS, renderDifference } from '../../elements/difference.ts';
import type { Change } from '../../steps/result.ts';
import type { PageDocument } from '../documents/document.ts';
import type { DocumentLine, ElementHandle } from '../documents/documents.ts';
import { snapshotDocument, tryInDocument, withFrames } from '../documents/frames.ts';
import type { PendingRequest } from '../network/requests.ts';
import { snapshot } from '../reading/snapshot.ts';
import type { Tab } from '../tabs/tab.ts';

export interface Reporting {
  /** False leaves out what changed. */
  snapshot?: boolean;
  /** Of a new page, only the parts with this text are shown. */
  find?: string;
}

interface DocumentChanges {
  lines: DocumentLine[];
  omitted?: number;
  backgroundChanges?: DocumentLine[];
  transientText?: string[];
  canvas?: boolean;
}

/** Room in the answer for the lines around a new page's snapshot. */
const HEADING_CHARS = 500;

export async function newPage(tab: Tab, call: Call, { find, snapshot: wanted }: Reporting): Promise<Change> {
  const request = { find, chars: LIMITS.answerChars - HEADING_CHARS, brief: true };
  const [{ title }, shown] = await Promise.all([
    tab.documents.main.call('documentInfo'),
    wanted === false && !find ? undefined : snapshot(tab, request, call),
  ]);
  if (shown?.note) call.notices.push(shown.note);
  const status = tab.response?.loaderId === tab.frames.main.loaderId ? tab.response.status : undefined;
  return { kind: 'new-page', url: tab.url, title, status, snapshot: shown?.text, all: shown?.lines };
}

/** Compares each document with its baseline. Undefined if the first, the main document, has none. */
export async function changesIn(
  tab: Tab,
  call: Call,
  documents: PageDocument[],
  target: ElementHandle | undefined,
): Promise<Change | undefined> {
  const all = await Promise.all(documents.map((document) => changesInDocument(tab, call, document, target)));
  if (!all[0]) return undefined;
  const parts = all.filter((part) => part !== undefined);
  const lines = parts.flatMap((part) => part.lines);
  if (lines.length > 0) {
    const { text, truncated } = renderDifference(lines, (chosen) => tab.documents.render(chosen));
    if (truncated || parts.some((part) => part.omitted)) call.notices.push('More has changed: see browser_snapshot.');
    return { kind: 'elements', all: lines, lines: text };
  }
  const texts = parts.flatMap((part) => part.transientText ?? []);
  if (texts.length > 0) return { kind: 'transient', texts };
  const background = parts.flatMap((part) => part.backgroundChanges ?? []);
  if (background.length > 0) return { kind: 'background', lines: tab.documents.render(background) };
  const looks = await Promise.all(
    documents.map((document) => tryInDocument(document, call, () => document.call('changedLooks'))),
  );
  const [moved = [], restyled = []] = (['moved', 'restyled'] as const).map((how) =>
    looks.flatMap((each) => each?.[how] ?? []),
  );
  return { kind: 'nothing', canvas: parts.some((part) => part.canvas), moved, restyled };
}

/** An address of the page's own origin is given as its path. A query may hold a key, and is left out. */
export function requestChange(tab: Tab, requests: PendingRequest[], socketMessages = 0): Change {
  const describe = ({ id, method, url, status, failed, streams }: PendingRequest) => {
    const { origin = '', pathname = '' } = URL.parse(url) ?? {};
    const address = origin === URL.parse(tab.url)?.origin ? pathname : origin + pathname;
    return {
      method,
      address,
      status,
      failed,
      underWay: tab.requests.has(id) && (status === undefined || streams === true),
    };
  };
  return { kind: 'requests', requests: requests.map(describe), socketMessages };
}

async function changesInDocument(
  { documents }: Tab,
  call: Call,
  document: PageDocument,
  target: ElementHandle | undefined,
): Promise<DocumentChanges | undefined> {
  const targetId = target?.document === document ? target.id : undefined;
  const changes = await tryInDocument(document, call, () => document.call('changesSinceBaseline', targetId));
  if (changes) {
    const inDocument = (lines: DocumentLine[]) => lines.map((line) => ({ ...line, document }));
    return {
      ...changes,
      lines: await withFrames(documents, inDocument(changes.lines), call, MAX_CHANGE_CHARS),
      backgroundChanges: inDocument(changes.backgroundChanges),
    };
  }
  // A frame that has navigated has no baseline, so all of its new document has appeared.
  const successor = document.gone && document.frame.parentId ? documents.of(document.frame.id) : undefined;
  const lines =
    successor &&
    (await tryInDocument(successor, call, () => snapshotDocument(documents, successor, call, MAX_CHANGE_CHARS)));
  return lines && { lines: lines.map((line) => ({ ...line, mark: '+' })) };
}
