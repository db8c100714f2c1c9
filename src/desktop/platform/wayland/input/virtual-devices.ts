import { writeSync } from 'node:fs';
import type { Point } from '../../../../core/geometry.ts';
import { around } from '../../../../perception/layout/boxes.ts';
import { keysymOf } from '../../freedesktop/keysyms.ts';
import type { Compositor } from '../compositor.ts';
import { memoryFile } from '../transport/libc.ts';
import type { WireObject } from '../transport/wire.ts';
import { type Devices, MODIFIER_CODES } from './devices.ts';
import { Keymap, type Keystroke, MASKS } from './keymap.ts';

export const VIRTUAL_POINTER = 'zwlr_virtual_pointer_manager_v1';
export const VIRTUAL_KEYBOARD = 'zwp_virtual_keyboard_manager_v1';
const POINTER = {
  requests: {
    motion: 'uii',
    motion_absolute: 'uuuuu',
    button: 'uuu',
    axis: 'uui',
    frame: '',
    axis_source: 'u',
    axis_stop: 'uu',
    axis_discrete: 'uuii',
  },
};
const KEYBOARD = { requests: { keymap: 'uhu', key: 'uuu', modifiers: 'uuuu' } };
const [XKB_FORMAT, WHEEL] = [1, 0];
/** 15 degrees, as a fixed-point number. */
const NOTCH = 15 * 256;
const MASK_OF_CODE = new Map(
  Object.entries(MODIFIER_CODES).map(([name, code]) => [code, MASKS[name as keyof typeof MODIFIER_CODES]]),
);

const row = (name: string, firstCode: number, length: number) =>
  Array.from({ length }, (_, at) => ({ name: name + String(at + 1).padStart(2, '0'), code: firstCode + at }));
/**
 * Characters that the US layout lacks go into further layouts of its letter and digit keys. Its own keys then never
 * change, on which GTK 3's shortcuts depend, and each key is one that Chromium and Xwayland know.
 */
const SPARE_KEYS = [1, 2, 3].flatMap((group) =>
  [...row('AE', 2, 12), ...row('AD', 16, 12), ...row('AC', 30, 11), ...row('AB', 44, 10)].map((key) => ({
    ...key,
    group,
  })),
);

/** Chromium cuts a key's character to 16 bits, so these get no key, and are pasted. */
const BEYOND_16_BITS = /[\u{10000}-\u{10ffff}]/u;

const now = () => Number(process.hrtime.bigint() / 1_000_000n) >>> 0;

/** wlroots' virtual devices. The keyboard has a keymap and locks of its own, so the person's do not matter. */
export class VirtualDevices implements Devices {
  readonly #compositor: Compositor;
  readonly #pointer: WireObject;
  readonly #keyboard: WireObject;
  readonly #us = new Keymap(keymapWith([]));
  #extra: string[] = [];
  #modifiers = 0;
  #group = 0;

  constructor(compositor: Compositor) {
    const { id } = compositor.seat;
    const device = (manager: string, type: typeof POINTER | typeof KEYBOARD) => {
      const factory = compositor.bind(manager, { requests: { create: 'oo' } });
      const object = compositor.wire.object(type);
      factory.send('create', id, object.id);
      return object;
    };
    this.#compositor = compositor;
    this.#pointer = device(VIRTUAL_POINTER, POINTER);
    this.#keyboard = device(VIRTUAL_KEYBOARD, KEYBOARD);
    this.#setKeymap([]);
  }

  async move({ x, y }: Point): Promise<void> {
    const all = around(await this.#compositor.outputs());
    // The position is a fraction of the whole, in whole numbers.
    const eighths = [x - all.x, y - all.y, all.width, all.height].map((pixels) => 8 * pixels);
    this.#pointer.send('motion_absolute', now(), ...eighths);
    this.#pointer.send('frame');
  }

  button(code: number, down: boolean): void {
    this.#pointer.send('button', now(), code, Number(down));
    this.#pointer.send('frame');
  }

  scroll({ x, y }: Point): void {
    this.#pointer.send('axis_discrete', now(), y ? 0 : 1, (y || x) * NOTCH, y || x);
    this.#pointer.send('axis_source', WHEEL);
    this.#pointer.send('frame');
  }

  async keystrokes(keys: string[]): Promise<(Keystroke | undefined)[]> {
    const inUs = (key: string) => this.#us.find(key, { locked: 0, group: 0 });
    const needed = [...new Set(keys.filter((key) => !inUs(key) && !BEYOND_16_BITS.test(key)))];
    const all = [...new Set([...this.#extra, ...needed])];
    if (all.length > this.#extra.length) this.#setKeymap(all.length <= SPARE_KEYS.length ? all : needed);
    return keys.map((key) => {
      const spare = SPARE_KEYS[this.#extra.indexOf(key)];
      return spare ? { ...spare, held: [] } : inUs(key);
    });
  }

  key(code: number, down: boolean, group = 0): void {
    if (down) this.#setState(this.#modifiers, group);
    this.#keyboard.send('key', now(), code, Number(down));
    const mask = MASK_OF_CODE.get(code) ?? 0;
    this.#setState(down ? this.#modifiers | mask : this.#modifiers & ~mask, down ? group : 0);
  }

  nudgeKeyboard(): void {
    const modifiers = this.#modifiers;
    for (const each of [modifiers ^ MASKS.shift, modifiers]) this.#setState(each, 0);
  }

  flush(): Promise<void> {
    return this.#compositor.roundTrip();
  }

  #setState(modifiers: number, group: number): void {
    if (modifiers === this.#modifiers && group === this.#group) return;
    [this.#modifiers, this.#group] = [modifiers, group];
    this.#keyboard.send('modifiers', modifiers, 0, 0, group);
  }

  #setKeymap(extra: string[]): void {
    this.#extra = extra.slice(0, SPARE_KEYS.length);
    const fd = memoryFile();
    this.#keyboard.send('keymap', XKB_FORMAT, fd, writeSync(fd, `${keymapWith(this.#extra)}\0`));
  }
}

function keymapWith(extra: string[]): string {
  const keys = extra.map((key, at) => {
    const { name, group = 0 } = SPARE_KEYS[at] ?? {};
    const layout = `[Group${group + 1}]`;
    return `key <${name}> { type${layout} = "ONE_LEVEL", symbols${layout} = [0x${keysymOf(key).toString(16)}] };`;
  });
  return `xkb_keymap {
    xkb_keycodes { include "evdev" };
    xkb_types { include "complete" };
    xkb_compat { include "complete" };
    xkb_symbols { include "pc+us+inet(evdev)" ${keys.join('\n')} };
  };`;
}
