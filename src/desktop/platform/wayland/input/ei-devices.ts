import { closeSync, readSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { DeskhandError } from '../../../../core/error.ts';
import { contains, type Point, type Rect } from '../../../../core/geometry.ts';
import { FdSocket } from '../transport/socket.ts';
import { type Argument, type Interface, Wire, type WireObject } from '../transport/wire.ts';
import type { Devices } from './devices.ts';
import { type KeyboardState, Keymap, type Keystroke, MASKS } from './keymap.ts';

const HANDSHAKE = {
  requests: { handshake_version: 'u', finish: '', context_type: 'u', name: 's', interface_version: 'su' },
  events: { handshake_version: 'u', interface_version: 'su', connection: 'uou' },
};
const INTERFACES = {
  ei_connection: {
    requests: { sync: 'ou' },
    events: { disconnected: 'uus', seat: 'ou', invalid_object: 'ut', ping: 'ou' },
  },
  ei_callback: { events: { done: 't' } },
  ei_pingpong: { requests: { done: 't' } },
  ei_seat: {
    requests: { release: '', bind: 't' },
    events: { destroyed: 'u', name: 's', capability: 'ts', done: '', device: 'ou' },
  },
  ei_device: {
    requests: { release: '', start_emulating: 'uu', stop_emulating: 'u', frame: 'ut' },
    events: {
      destroyed: 'u',
      name: 's',
      device_type: 'u',
      dimensions: 'uu',
      region: 'uuuuf',
      interface: 'osu',
      done: '',
      resumed: 'u',
      paused: 'u',
    },
  },
  ei_pointer_absolute: { requests: { release: '', motion_absolute: 'ff' } },
  ei_scroll: { requests: { release: '', scroll: 'ff', scroll_discrete: 'ii' } },
  ei_button: { requests: { release: '', button: 'uu' } },
  ei_keyboard: {
    requests: { release: '', key: 'uu' },
    events: { destroyed: 'u', keymap: 'uuh' },
  },
} satisfies Record<string, Interface>;
type Name = keyof typeof INTERFACES;

const SENDER = 2;
const NOTCH = 120;
/** The seat, its devices and their resumption each take a round trip. */
const SETUP_ROUND_TRIPS = 4;

interface Device {
  object: WireObject;
  parts: Map<string, WireObject>;
  regions: Rect[];
  resumed: boolean;
  keymap?: Keymap;
}

/** As much of the keyboard's state as the desktop tells. libei has an event for it, which GNOME 48 never sends. */
export type StateSource = () => Promise<Partial<KeyboardState>>;

/** The devices of a portal session, over libei's protocol. They use the person's layout and locks. */
export class EiDevices implements Devices {
  readonly wire: Wire;
  readonly #connection: WireObject;
  readonly #stateSource: StateSource;
  readonly #devices = new Set<Device>();
  #pointer: Device | undefined;
  #serial = 0;
  #sequence = 0;

  static async connect(fd: number, stateSource: StateSource): Promise<EiDevices> {
    const wire = new Wire(new FdSocket(fd), 'ei');
    const handshake = wire.object(HANDSHAKE, 0n);
    await handshake.next('handshake_version');
    handshake.send('handshake_version', 1);
    handshake.send('context_type', SENDER);
    handshake.send('name', 'Deskhand');
    for (const name of Object.keys(INTERFACES)) handshake.send('interface_version', name, 1);
    handshake.send('finish');
    // The seat follows in the same read, so its listener cannot wait for a later tick.
    const devices = await wire.answer(
      new Promise<EiDevices>((resolve) =>
        handshake.on('connection', (_serial, id) => resolve(new EiDevices(wire, id, stateSource))),
      ),
    );
    for (let trip = 0; trip < SETUP_ROUND_TRIPS; trip++) await devices.flush();
    return devices;
  }

  private constructor(wire: Wire, id: bigint, stateSource: StateSource) {
    this.wire = wire;
    this.#stateSource = stateSource;
    this.#connection = wire
      .object(INTERFACES.ei_connection, id)
      .on('disconnected', () => wire.close('The desktop ended the remote control session.'))
      .on('ping', (ping) => wire.object(INTERFACES.ei_pingpong, ping).send('done', 0))
      .on('seat', (seat) => this.#addSeat(wire.object(INTERFACES.ei_seat, seat)));
  }

  async move(point: Point): Promise<void> {
    this.#pointer = this.#with('ei_pointer_absolute').find(({ regions }) =>
      regions.some((each) => contains(each, point)),
    );
    if (!this.#pointer) {
      const cause = `${Math.floor(point.x)},${Math.floor(point.y)} is on a monitor that the person has not shared.`;
      throw new DeskhandError('unavailable', cause, undefined, { sent: 'no' });
    }
    this.#send(this.#pointer, 'ei_pointer_absolute', 'motion_absolute', point.x, point.y);
  }

  button(code: number, down: boolean): void {
    this.#send(this.#pointer, 'ei_button', 'button', code, Number(down));
  }

  scroll({ x, y }: Point): void {
    this.#send(this.#pointer, 'ei_scroll', 'scroll_discrete', x * NOTCH, y * NOTCH);
  }

  async keystrokes(keys: string[], use: 'text' | 'shortcut'): Promise<(Keystroke | undefined)[]> {
    await this.flush();
    const { keymap } = this.#with('ei_keyboard')[0] ?? {};
    if (!keymap) throw noDevice();
    const { locked, group } = await this.#stateSource();
    const layouts = Array.from({ length: keymap.layouts }, (_, index) => index);
    const groups = group === undefined ? layouts : [group];
    if (use === 'shortcut') {
      const find = (key: string, among: number[]) =>
        among.flatMap((each) => keymap.find(key, { locked: 0, group: each }) ?? []);
      // Programs look a shortcut's key up in the other layouts, if the one in use lacks it.
      return keys.map((key) => (find(key, groups).length > 0 ? agreed(find(key, groups)) : find(key, layouts)[0]));
    }
    const locks = locked === undefined ? [0, MASKS.capsLock] : [locked];
    const states = groups.flatMap((each) => locks.map((lock) => ({ locked: lock, group: each })));
    return keys.map((key) => agreed(states.map((state) => keymap.find(key, state))));
  }

  key(code: number, down: boolean): void {
    this.#send(this.#with('ei_keyboard')[0], 'ei_keyboard', 'key', code, Number(down));
  }

  async flush(): Promise<void> {
    const callback = this.#connection.create(INTERFACES.ei_callback, 'sync', 1);
    await callback.next('done');
    this.wire.forget(callback);
  }

  #with(part: Name): Device[] {
    return [...this.#devices].filter(({ resumed, parts }) => resumed && parts.has(part));
  }

  #send(device: Device | undefined, part: Name, request: string, ...values: Argument[]): void {
    const object = this.wire.alive && device?.resumed && device.parts.get(part);
    if (!object) throw noDevice();
    object.send(request, ...values);
    device.object.send('frame', this.#serial, process.hrtime.bigint() / 1000n);
  }

  #addSeat(seat: WireObject): void {
    let capabilities = 0n;
    seat.on('capability', (mask: bigint) => {
      capabilities |= mask;
    });
    seat.on('done', () => seat.send('bind', capabilities));
    seat.on('device', (id) => this.#addDevice(this.wire.object(INTERFACES.ei_device, id)));
  }

  #addDevice(object: WireObject): void {
    const device: Device = { object, parts: new Map(), regions: [], resumed: false };
    const setResumed = (resumed: boolean) => (serial: number) => {
      [device.resumed, this.#serial] = [resumed, serial];
      if (resumed) object.send('start_emulating', serial, ++this.#sequence);
    };
    this.#devices.add(device);
    object.on('region', (x, y, width, height) => device.regions.push({ x, y, width, height }));
    object.on('resumed', setResumed(true)).on('paused', setResumed(false)).on('destroyed', setResumed(false));
    object.on('destroyed', () => this.#devices.delete(device));
    object.on('interface', (id, name: Name) => {
      const part = this.wire.object(INTERFACES[name], id);
      device.parts.set(name, part);
      part.on('keymap', (_format, size, fd) => {
        const text = Buffer.alloc(size);
        readSync(fd, text, 0, size, 0);
        closeSync(fd);
        device.keymap = new Keymap(text.toString().replace(/\0+$/, ''));
      });
    });
  }
}

/** Where the keyboard's state is not known, a key is safe only if it is the same in every state. */
function agreed([first, ...others]: (Keystroke | undefined)[]): Keystroke | undefined {
  return others.every((other) => isDeepStrictEqual(other, first)) ? first : undefined;
}

function noDevice(): DeskhandError {
  return new DeskhandError('unavailable', 'The desktop takes no input from Deskhand at present.');
}
