// Runs in a page, apart from its scripts, and reads or writes what its site keeps there.
import type { Database, SiteStorage } from './protocol.ts';

/** Logins are small. A database past this is a cache, which the site can fill again. */
const MOST_RECORDS = 5_000;
const MOST_CHARACTERS = 2_000_000;

Object.assign(globalThis, { readDatabases, writeStorage });

function outcome<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** The databases that JSON can hold, and the names of the others. */
async function readDatabases(): Promise<{ origin: string; databases: Database[]; left: string[] }> {
  const found = { origin, databases: [] as Database[], left: [] as string[] };
  for (const { name = '' } of await indexedDB.databases()) {
    const opening = indexedDB.open(name);
    // The site has deleted it meanwhile, and opening must not make it again.
    opening.onupgradeneeded = () => opening.transaction?.abort();
    const connection = await outcome(opening).catch(() => undefined);
    if (!connection) continue;
    try {
      const stores = await Promise.all([...connection.objectStoreNames].map((store) => readStore(connection, store)));
      if (JSON.stringify(stores, onlyPlain).length > MOST_CHARACTERS) throw new RangeError();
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
  if ((await outcome(store.count())) > MOST_RECORDS) throw new RangeError();
  const [keys, values] = await Promise.all([outcome(store.getAllKeys()), outcome(store.getAll())]);
  return { name, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes, keys, values };
}

/** A date, a blob or a key that cannot be exported would come back as something else. */
function onlyPlain(this: Record<string, unknown>, key: string, value: unknown): unknown {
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
    (await outcome(opening)).close();
  }
}
