import type { Compositor } from '../compositor.ts';
import { CLOEXEC, libc } from '../transport/libc.ts';
import type { WireObject } from '../transport/wire.ts';
import type { Selection } from './clipboard.ts';

/** The standard protocol, and the one that it came from. Their messages are the same. */
export const DATA_CONTROL = ['ext_data_control_manager_v1', 'zwlr_data_control_manager_v1'];
const MANAGER = { requests: { create_data_source: 'o', get_data_device: 'oo' } };
const DEVICE = {
  requests: { set_selection: 'o' },
  events: { data_offer: 'o', selection: 'o', finished: '', primary_selection: 'o' },
};
const SOURCE = { requests: { offer: 's', destroy: '' }, events: { send: 'sh', cancelled: '' } };
const OFFER = { requests: { receive: 'sh', destroy: '' }, events: { offer: 's' } };

/** The clipboard on wlroots and KWin. */
export class DataControl implements Selection {
  readonly #compositor: Compositor;
  readonly #manager: WireObject;
  readonly #device: WireObject;
  #offer: { object: WireObject; types: string[] } | undefined;
  #source: WireObject | undefined;

  constructor(compositor: Compositor) {
    const { id: seat } = compositor.seat;
    this.#compositor = compositor;
    this.#manager = compositor.bind(DATA_CONTROL.find((name) => compositor.offers(name)) ?? '', MANAGER);
    this.#device = this.#manager.create(DEVICE, 'get_data_device', seat);
    let announced: { object: WireObject; types: string[] } | undefined;
    this.#device.on('data_offer', (id) => {
      const types: string[] = [];
      announced = { types, object: compositor.wire.object(OFFER, id).on('offer', (type) => types.push(type)) };
    });
    this.#device.on('selection', (id) => {
      this.#offer?.object.send('destroy');
      this.#offer = id ? announced : undefined;
    });
    this.#device.on('primary_selection', (id) => id && announced?.object.send('destroy'));
  }

  async current() {
    await this.#compositor.roundTrip();
    return { types: this.#offer?.types ?? [], ours: this.#source !== undefined };
  }

  async open(type: string): Promise<number | undefined> {
    const ends = new Int32Array(2);
    if (!this.#offer || libc.pipe2(ends, CLOEXEC) !== 0) return undefined;
    this.#offer.object.send('receive', type, ends[1] ?? -1);
    return ends[0];
  }

  async offer(types: string[], write: (type: string, fd: number) => Promise<void>): Promise<void> {
    const source = this.#manager.create(SOURCE, 'create_data_source').on('send', write);
    // KWin cancels a source twice.
    source.once('cancelled', () => {
      if (this.#source === source) this.#source = undefined;
      source.send('destroy');
    });
    for (const type of types) source.send('offer', type);
    this.#source = source;
    this.#device.send('set_selection', source.id);
    await this.#compositor.roundTrip();
  }
}
