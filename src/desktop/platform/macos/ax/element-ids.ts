import { randomUUID } from 'node:crypto';
import type { Pointer } from '../../native/ffi.ts';
import { cf } from '../api.ts';

const MAX_ELEMENTS = 20_000;

/** Gives ids to elements, which have none but can be compared with CFEqual. The least recently seen are dropped. */
export class ElementIds {
  /** Ids outlive this process, in the server's refs, and must not come to mean another element. */
  readonly #prefix = randomUUID().slice(0, 8);
  readonly #elements = new Map<string, Pointer>();
  readonly #idsByHash = new Map<number, string[]>();
  #count = 0;

  idOf(element: Pointer): string {
    const hash = cf.CFHash(element);
    const ids = this.#idsByHash.get(hash) ?? [];
    let id = ids.find((each) => cf.CFEqual(this.#elements.get(each) ?? element, element));
    cf.CFRetain(element);
    if (id) this.#forget(id);
    id ??= `${this.#prefix}.${this.#count++}`;
    this.#elements.set(id, element);
    this.#idsByHash.set(hash, [...(this.#idsByHash.get(hash) ?? []), id]);
    const [oldest] = this.#elements.keys();
    if (oldest && this.#elements.size > MAX_ELEMENTS) this.#forget(oldest);
    return id;
  }

  elementOf(id: string): Pointer | undefined {
    return this.#elements.get(id);
  }

  #forget(id: string): void {
    const element = this.#elements.get(id);
    if (!element) return;
    const hash = cf.CFHash(element);
    const others = this.#idsByHash.get(hash)?.filter((each) => each !== id) ?? [];
    if (others.length > 0) this.#idsByHash.set(hash, others);
    else this.#idsByHash.delete(hash);
    this.#elements.delete(id);
    cf.CFRelease(element);
  }
}
