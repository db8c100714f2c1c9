import { setTimeout as pause } from 'node:timers/promises';
import type { Protocol } from 'devtools-protocol';
import type { Tab } from '../../browser/tab.ts';
import { quote } from '../../snapshot/line.ts';
import { callScript } from '../stand-in.ts';
import type { Database, RemoteState } from './state.ts';
import storageScript from './storage.ts?script';

/** A site that writes without end is read this often, not after every write. */
const REREAD_MS = 200;

type Items = Map<string, string>;

/** A copy of what sites keep in a remote browser. It is kept up as they write, since a page may be gone by the end. */
export class StorageMirror {
  readonly #sites = new Map<string, { local: Items; databases: Database[] }>();
  /** The origins whose databases have changed since they were read. */
  readonly #stale = new Set<string>();
  readonly #readings = new Map<Tab, Promise<void>>();
  readonly #told = new Set<string>();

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
      if (!this.#readings.has(tab))
        this.#readings.set(
          tab,
          this.#read(tab).finally(() => this.#readings.delete(tab)),
        );
    };
    session.on('Storage.indexedDBContentUpdated', ({ storageKey }) => changed(originIn(storageKey)));
    session.on('Storage.indexedDBListUpdated', ({ storageKey }) => changed(originIn(storageKey)));
    session.on('Page.frameNavigated', ({ frame }) => {
      const storageKey = `${frame.securityOrigin}/`;
      if (frame.parentId || !originIn(storageKey)) return;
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

  async #read(tab: Tab): Promise<void> {
    const { session } = tab;
    const originNow = () => URL.parse(tab.url)?.origin ?? '';
    while (!session.ended && this.#stale.delete(originNow())) {
      const meant = originNow();
      try {
        const world = await session.send('Page.createIsolatedWorld', {
          frameId: tab.id,
          worldName: 'deskhand-storage',
        });
        const { value } = await callScript(session, storageScript, {
          entry: 'readDatabases',
          contextId: world.executionContextId,
        });
        const { origin, databases, left } = value as { origin: string; databases: Database[]; left: string[] };
        this.#site(origin).databases = databases;
        for (const name of left)
          this.#tell(
            tab,
            `The database ${quote(name)} of ${origin} cannot be kept by a remote engine: it is too large, or not plain data.`,
          );
      } catch {
        // The page has moved on, or a dialog holds it.
        this.#stale.add(meant);
      }
      if (this.#stale.has(originNow())) await pause(REREAD_MS, undefined, { ref: false });
    }
  }

  #tell(tab: Tab, notice: string): void {
    if (!this.#told.has(notice)) tab.notice(notice);
    this.#told.add(notice);
  }
}

/** The origin of a site's own storage. A frame within another site has storage apart, under a longer key. */
function originIn(storageKey: string): string | undefined {
  return /^(https?:\/\/[^/]+)\/$/.exec(storageKey)?.[1];
}
