// Has a table that appends rows as it is scrolled load them all, before it is read.
import type { Call } from '../../core/call.ts';
import type { TableReading } from '../../injected/extract/protocol.ts';
import type { ElementHandle } from '../documents/documents.ts';
import type { PendingRequest } from '../network/requests.ts';
import type { Tab } from '../tabs/tab.ts';

/** How long a request for more rows may take. */
const REQUEST_MS = 5000;
/** The share of the time that is left for reading the rows. */
const READING_SHARE = 0.2;

type Cause = NonNullable<TableReading['missing']>['cause'];

/** Returns why it stopped while there may be more, if it did. */
export async function loadAllRows(
  tab: Tab,
  { document, id }: ElementHandle,
  { maxChars, ms }: { maxChars: number; ms: number },
  call: Call,
): Promise<Cause | undefined> {
  const end = performance.now() + ms * (1 - READING_SHARE);
  const requests: PendingRequest[] = [];
  let idle = Promise.withResolvers<true>();
  const isIdle = () => requests.every((request) => !tab.requests.has(request.id));
  const onEnded = () => isIdle() && idle.resolve(true);
  const onStarted = (request: PendingRequest) =>
    /^(XHR|Fetch)$/.test(request.type) && !tab.traffic.isTelemetry(request) && requests.push(request);
  tab.events.on('request', onStarted).on('requestEnded', onEnded);
  try {
    for (;;) {
      const sizes = await document.call('scrollPastRows', id);
      if (!sizes) return undefined;
      let [before, after] = sizes;
      if (requests.length > 0) {
        idle = Promise.withResolvers();
        if (!isIdle() && !(await call.deadline.atMost(REQUEST_MS, idle.promise))) return 'not-loaded';
        after = await document.call('sizeAfterRequest', id);
      }
      const hasFailed = requests.splice(0).some(({ failed, status = 0 }) => failed || status === 429 || status >= 500);
      if (after.rows <= before.rows) return hasFailed ? 'not-loaded' : undefined;
      if (after.chars > maxChars) return 'length';
      if (performance.now() > end) return 'time';
    }
  } finally {
    tab.events.off('request', onStarted).off('requestEnded', onEnded);
    document.post('scrollBack');
  }
}
