// What a page does after an action's answer has gone out.
import type { Call } from '../../core/call.ts';
import { describeChange } from '../../steps/text/step.ts';
import type { PageDocument } from '../documents/document.ts';
import type { PendingRequest } from '../network/requests.ts';
import { expectLateResults } from '../tabs/late-results.ts';
import type { Tab } from '../tabs/tab.ts';
import { changesIn, newPage, requestChange } from './changes.ts';

/** Has the next call on the tab say what became of `requests`, and how `documents` have changed since now. */
export function watchForLateResults(tab: Tab, documents: PageDocument[], requests: PendingRequest[]): void {
  const { main } = tab.documents;
  let open = requests;
  for (const document of documents) document.post('endAction', true);
  expectLateResults(tab, {
    async read(call: Call) {
      const ended = open.filter(({ id }) => !tab.requests.has(id));
      open = open.filter((request) => !ended.includes(request));
      const change =
        tab.documents.main === main
          ? await changesIn(tab, call, documents, undefined)
          : await newPage(tab, call, { snapshot: false });
      // A message that only goes away again is no news.
      const shown = change?.kind === 'new-page' || (change?.kind === 'elements' && change.all.some(isNews));
      if (!shown) tab.traffic.markAsSilent(ended);
      const writes = ended.filter(({ writes }) => writes);
      if (shown) for (const document of documents) document.post('endAction', true);
      return {
        requests: writes.length > 0 ? describeChange(requestChange(tab, writes)) : '',
        changes: shown ? describeChange(change) : '',
        isLast: shown && (open.length === 0 || main.gone),
      };
    },
    stop() {
      for (const document of documents) document.post('endAction');
    },
  });
}

const isNews = ({ mark }: { mark?: string }) => mark !== '-';
