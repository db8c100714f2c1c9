// Reads a site's IndexedDB databases, and restores them and its localStorage.
import type { Database, SiteStorage } from './protocol.ts';

/** Login data is small. A larger database is taken for a cache, which the site can fill again. */
const MAX_RECORDS = 5_000;
const MAX_CHARACTERS = 2_000_000;

Object.assign(globalThis, { readDatabases, writeStorage });

function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** The databases that can be saved as JSON. `left` names the others. */
async function readDatabases(): Promise<{ origin: string; databases: Database[]; left: string[] }> {
  const found = { origin, databases: [] as Database[], left: [] as string[] };
  for (const { name = '' } of await indexedDB.databases()) {
    const opening = indexedDB.open(name);
    // If the site has deleted the database meanwhile, opening it must not create it again.
    opening.onupgradeneeded = () => opening.transaction?.abort();
    const connection = await resultOf(opening).catch(() => undefined);
    if (!connection) continue;
    try {
      const stores = await Promise.all([...connection.objectStoreNames].map((store) => readStore(connection, store)));
      if (JSON.stringify(stores, rejectNonJson).length > MAX_CHARACTERS) throw new RangeError();
      found.databases.push({ name, version: connection.version, stores });
    } catch {
      found.left.push(name);
    } finally {
      connection.close();
    }
  }
  return found;
}

async function readStore(connection: IDBDatabase, name: string): Promise<Database['stores'][number]> {
  const store = connection.transaction(name).objectStore(name);
  const indexes = [...store.indexNames].map((each) => {
    const { name, keyPath, unique, multiEntry } = store.index(each);
    return { name, keyPath, unique, multiEntry };
  });
  if ((await resultOf(store.count())) > MAX_RECORDS) throw new RangeError();
  const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
  return { name, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes, keys, values };
}

/** A JSON replacer that throws on a Date, Blob, CryptoKey or other value that JSON would not restore. */
function rejectNonJson(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const original = this[key];
  const plain =
    typeof original !== 'object' ||
    original === null ||
    Array.isArray(original) ||
    Object.getPrototypeOf(original) === Object.prototype;
  if (!plain) throw new TypeError();
  return value;
}

async function writeStorage({ local, databases }: SiteStorage): Promise<void> {
  for (const [key, value] of local) localStorage.setItem(key, value);
  for (const { name, version, stores } of databases) {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const { name, keyPath, autoIncrement, indexes, keys, values } of stores) {
        const store = opening.result.createObjectStore(name, { keyPath, autoIncrement });
        for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
        for (const [at, value] of values.entries())
          store.put(value, keyPath === null ? (keys[at] as IDBValidKey) : undefined);
      }
    };
    (await resultOf(opening)).close();
  }
}
