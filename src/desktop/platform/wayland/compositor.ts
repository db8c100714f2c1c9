import { resolve } from 'node:path';
import type { Display } from '../platform.ts';
import { FdSocket } from './transport/socket.ts';
import { type Interface, Wire, type WireObject } from './transport/wire.ts';

const DISPLAY = { requests: { sync: 'o', get_registry: 'o' }, events: { protocol_error: 'ous', delete_id: 'o' } };
const REGISTRY = { requests: { bind: 'usuo' }, events: { global: 'usu', global_remove: 'u' } };
const CALLBACK = { events: { done: 'u' } };
const OUTPUT = { events: { geometry: 'iiiiissi', mode: 'uiii', done: '', scale: 'i' } };
const OUTPUT_MANAGER = { requests: { destroy: '', get_xdg_output: 'oo' } };
const XDG_OUTPUT = { events: { logical_position: 'ii', logical_size: 'ii' } };
const CURRENT_MODE = 1;

/** A monitor. Its rectangle is in the compositor's own coordinates, which are this platform's desktop pixels. */
export interface Output extends Omit<Display, 'primary'> {
  object: WireObject;
  /** `wl_output.transform`: quarter turns, plus 4 if it is mirrored. */
  transform: number;
}

export function runtimeFolder(): string {
  return process.env.XDG_RUNTIME_DIR || `/run/user/${process.getuid?.()}`;
}

/** The connection to the Wayland compositor: what it offers, and its monitors. */
export class Compositor {
  readonly wire: Wire;
  readonly #display: WireObject;
  readonly #registry: WireObject;
  readonly #globals = new Map<number, { name: string; version: number }>();
  readonly #outputs = new Map<number, () => Output>();
  #outputManager: WireObject | undefined;
  #seat: WireObject | undefined;

  static async connect(display: string): Promise<Compositor> {
    const compositor = new Compositor(FdSocket.connect(resolve(runtimeFolder(), display)));
    await compositor.roundTrip();
    return compositor;
  }

  private constructor(socket: FdSocket) {
    this.wire = new Wire(socket, 'wayland');
    this.#display = this.wire.object(DISPLAY);
    this.#display.on('protocol_error', (_id, _code, text) => this.wire.close(`The compositor refused: ${text}.`));
    this.#display.on('delete_id', (id) => this.wire.free(id));
    this.#registry = this.#display.create(REGISTRY, 'get_registry');
    this.#registry.on('global', (number, name, version) => this.#globals.set(number, { name, version }));
    this.#registry.on('global_remove', (number) => {
      this.#globals.delete(number);
      this.#outputs.delete(number);
    });
  }

  get seat(): WireObject {
    this.#seat ??= this.bind('wl_seat', {});
    return this.#seat;
  }

  offers(name: string): boolean {
    return this.#numbersOf(name).length > 0;
  }

  bind(name: string, type: Interface, version = 1, number = this.#numbersOf(name)[0] ?? 0): WireObject {
    const object = this.wire.object(type);
    this.#registry.send('bind', number, name, Math.min(version, this.#globals.get(number)?.version ?? 1), object.id);
    return object;
  }

  /** Returns once the compositor has handled the requests so far, and we its events. */
  async roundTrip(): Promise<void> {
    await this.#display.create(CALLBACK, 'sync').next('done');
  }

  async outputs(): Promise<Output[]> {
    const added = this.#numbersOf('wl_output').filter((number) => !this.#outputs.has(number));
    for (const number of added) this.#outputs.set(number, this.#watchOutput(number));
    if (added.length > 0) await this.roundTrip();
    return [...this.#outputs.values()].map((current) => current()).filter(({ width }) => width > 0);
  }

  /** Wayland has no primary monitor. The one nearest the origin stands for it. */
  async displays(): Promise<Display[]> {
    const outputs = (await this.outputs()).sort((a, b) => Math.hypot(a.x, a.y) - Math.hypot(b.x, b.y));
    return outputs.map(({ x, y, width, height, scale }, at) => ({ x, y, width, height, scale, primary: at === 0 }));
  }

  #numbersOf(wanted: string): number[] {
    return [...this.#globals].filter(([, { name }]) => name === wanted).map(([number]) => number);
  }

  #watchOutput(number: number): () => Output {
    const object = this.bind('wl_output', OUTPUT, 2, number);
    const output = { object, x: 0, y: 0, width: 0, height: 0, transform: 0 };
    let longSide = 0;
    let wholeScale = 1;
    object.on('geometry', (...values) => Object.assign(output, { transform: values.at(-1) }));
    object.on('mode', (flags, width, height) => {
      if (flags & CURRENT_MODE) longSide = Math.max(width, height);
    });
    object.on('scale', (factor) => {
      wholeScale = factor;
    });
    this.#outputManager ??= this.bind('zxdg_output_manager_v1', OUTPUT_MANAGER);
    this.#outputManager
      .create(XDG_OUTPUT, 'get_xdg_output', object.id)
      .on('logical_position', (x, y) => Object.assign(output, { x, y }))
      .on('logical_size', (width, height) => Object.assign(output, { width, height }));
    return () => {
      const ratio = Math.round((100 * longSide) / Math.max(output.width, output.height)) / 100;
      // Without fractional scaling, GNOME lays monitors out in physical pixels.
      return { ...output, scale: ratio === 1 ? wholeScale : ratio };
    };
  }
}
