import { setTimeout as pause } from 'node:timers/promises';
import type { Protocol } from 'devtools-protocol';
import type { Tab } from '../../browser/tabs/tab.ts';
import { clip, quote } from '../../core/text.ts';
import type { Database } from '../../injected/profiles/protocol.ts';
import storageScript from '../../injected/profiles/storage.ts?script';
import { callScript } from '../local-pages.ts';
import type { RemoteState } from './state.ts';

/** A site that writes without end is read this often, not after every write. */
const REREAD_MS = 200;
const TRIES = 3;

/** The path of the blank page through which a site's storage is put back. */
export const RESTORE_PATH = '/.deskhand-restore';

type Items = Map<string, string>;

/** A copy of what sites keep in a remote browser. It is updated on each write, since a page may be gone by the end. */
export class StorageMirror {
  readonly #sites = new Map<string, { local: Items; databases: Database[] }>();
  /** The origins whose databases have changed since they were read. */
  readonly #stale = new Set<string>();
  readonly #readings = new Map<Tab, Promise<void>>();
  readonly #reported = new Set<string>();

  constructor(sites: RemoteState['sites']) {
    for (const [origin, { local, databases }] of Object.entries(sites)) {
      this.#sites.set(origin, { local: new Map(local), databases });
    }
  }

  get sites(): RemoteState['sites'] {
    const used = [...this.#sites].filter(([, { local, databases }]) => local.size + databases.length > 0);
    return Object.fromEntries(used.map(([origin, { local, databases }]) => [origin, { local: [...local], databases }]));
  }

  /** Settles once the databases that are being read have been. */
  get settled(): Promise<unknown> {
    return Promise.all(this.#readings.values());
  }

  follow(tab: Tab): void {
    const { session } = tab;
    session.on('DOMStorage.domStorageItemAdded', (event) => this.#items(event)?.set(event.key, event.newValue));
    session.on('DOMStorage.domStorageItemUpdated', (event) => this.#items(event)?.set(event.key, event.newValue));
    session.on('DOMStorage.domStorageItemRemoved', (event) => this.#items(event)?.delete(event.key));
    session.on('DOMStorage.domStorageItemsCleared', (event) => this.#items(event)?.clear());
    session.post('DOMStorage.enable');

    const changed = (origin: string | undefined) => {
      if (origin) this.#stale.add(origin);
      if (this.#readings.has(tab)) return;
      const reading = this.#catchUp(tab).finally(() => this.#readings.delete(tab));
      this.#readings.set(tab, reading);
    };
    session.on('Storage.indexedDBContentUpdated', ({ storageKey }) => changed(originIn(storageKey)));
    session.on('Storage.indexedDBListUpdated', ({ storageKey }) => changed(originIn(storageKey)));
    session.on('Page.frameNavigated', ({ frame }) => {
      const storageKey = `${frame.securityOrigin}/`;
      // Databases that are being put back would be read before they are whole.
      if (frame.parentId || !originIn(storageKey) || frame.url.endsWith(RESTORE_PATH)) return;
      // The page's first script may have written before the tracking began.
      session.send('Storage.trackIndexedDBForStorageKey', { storageKey }).then(
        () => changed(frame.securityOrigin),
        () => {},
      );
    });
  }

  #items({ storageId }: { storageId: Protocol.DOMStorage.StorageId }): Items | undefined {
    const origin = originIn(storageId.storageKey ?? '');
    return origin && storageId.isLocalStorage ? this.#site(origin).local : undefined;
  }

  #site(origin: string) {
    const site = this.#sites.get(origin) ?? { local: new Map(), databases: [] };
    this.#sites.set(origin, site);
    return site;
  }

  async #catchUp(tab: Tab): Promise<void> {
    const originNow = () => URL.parse(tab.url)?.origin ?? '';
    for (let failures = 0; failures < TRIES && this.#stale.delete(originNow()); ) {
      const origin = originNow();
      await this.#read(tab).catch(() => {
        // The page has moved on, or a dialog blocks it.
        this.#stale.add(origin);
        failures++;
      });
      if (this.#stale.has(originNow())) await pause(REREAD_MS, undefined, { ref: false });
    }
  }

  async #read(tab: Tab): Promise<void> {
    const world = { frameId: tab.id, worldName: 'deskhand-storage' };
    const { executionContextId: contextId } = await tab.session.send('Page.createIsolatedWorld', world);
    const { value } = await callScript(tab.session, storageScript, { entry: 'readDatabases', contextId });
    const { origin, databases, left } = value as { origin: string; databases: Database[]; left: string[] };
    this.#site(origin).databases = databases;
    for (const name of left) {
      const database = `The database ${quote(clip(name, 80))} of ${origin}`;
      if (!this.#reported.has(database))
        tab.notice(`${database} is too large, or not plain data, for a remote engine to keep.`);
      this.#reported.add(database);
    }
  }
}

/** The origin of a site's own storage. A frame within another site has partitioned storage, under a longer key. */
function originIn(storageKey: string): string | undefined {
  return /^(https?:\/\/[^/]+)\/$/.exec(storageKey)?.[1];
}
