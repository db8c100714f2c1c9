import { LRUCache } from 'lru-cache';
import type { Extensions, XEvent } from 'x11';
import type { XConnection } from '../connection.ts';

const EVERY_RECTANGLE = 0;
/** A blinking caret is no wider than this. */
const CARET_PIXELS = 4;
/** A window that plays a video sends an event for each frame, so watching ends soon after the last question. */
const WATCH_MS = 2000;
const MAX_WATCHED = 16;

/** Counts how often windows paint, through the DAMAGE extension. */
export class Paints {
  readonly #connection: XConnection;
  readonly #damage: Extensions['damage'];
  readonly #watched: LRUCache<number, { id: number; count: number }>;

  constructor(connection: XConnection, damage: Extensions['damage']) {
    this.#connection = connection;
    this.#damage = damage;
    this.#watched = new LRUCache({
      max: MAX_WATCHED,
      ttl: WATCH_MS,
      ttlAutopurge: true,
      updateAgeOnGet: true,
      dispose({ id }) {
        if (!connection.alive) return;
        damage.Destroy(id);
        connection.x.ReleaseID(id);
      },
    });
    connection.x.on('event', (event: XEvent) => {
      if (event.name !== 'DamageNotify' || event.area.w <= CARET_PIXELS) return;
      const watched = this.#watched.peek(event.drawable);
      if (watched?.id === event.damage) watched.count++;
    });
  }

  async count(hwnd: number): Promise<number> {
    let watched = this.#watched.get(hwnd);
    if (!watched) {
      watched = { id: this.#connection.x.AllocID(), count: 0 };
      this.#watched.set(hwnd, watched);
      this.#damage.Create(watched.id, hwnd, EVERY_RECTANGLE);
    }
    await this.#connection.sync();
    return watched.count;
  }
}
