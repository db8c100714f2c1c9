import type { StepEvent, WritingRequest } from '../../steps/events.ts';
import type { Download } from '../network/download.ts';
import type { PendingRequest } from '../network/requests.ts';
import { isSameSite } from '../network/site.ts';
import type { Dialog } from '../prompts/dialogs.ts';
import type { Tab } from '../tabs/tab.ts';

const MAX_EVENTS = 100;

/** Gathers what happens in a tab while a batch runs. */
export class StepEvents implements Disposable {
  readonly #tab: Tab;
  readonly #requests = new Map<PendingRequest, WritingRequest>();
  readonly #events: StepEvent[] = [];

  constructor(tab: Tab) {
    this.#tab = tab;
    tab.events.on('request', this.#started).on('requestEnded', this.#ended);
    tab.events.on('dialog', this.#dialog).on('download', this.#download);
  }

  take(): StepEvent[] {
    // A response whose body is still being read has its status already.
    for (const [{ status }, event] of this.#requests) event.status = status;
    return this.#events.splice(0);
  }

  [Symbol.dispose](): void {
    this.#tab.events.off('request', this.#started).off('requestEnded', this.#ended);
    this.#tab.events.off('dialog', this.#dialog).off('download', this.#download);
  }

  #add(event: StepEvent): void {
    if (this.#events.length < MAX_EVENTS) this.#events.push(event);
  }

  readonly #started = (request: PendingRequest): void => {
    const { method, url, type } = request;
    if (!request.writes) return;
    if (type !== 'Document' && !isSameSite(url, this.#tab.url)) return;
    const event: WritingRequest = { kind: 'request', method, url, ended: false };
    this.#requests.set(request, event);
    this.#add(event);
  };

  readonly #ended = (request: PendingRequest): void => {
    const event = this.#requests.get(request);
    if (event) Object.assign(event, { ended: true, status: request.status });
    this.#requests.delete(request);
  };

  readonly #dialog = ({ message }: Dialog): void => this.#add({ kind: 'dialog', message });

  readonly #download = ({ state }: Download): void => {
    if (state === 'in_progress') this.#add({ kind: 'download' });
  };
}
