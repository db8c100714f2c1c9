import type { Extensions } from 'x11';
import type { Deadline } from '../../../../core/deadline.ts';
import { DeskhandError } from '../../../../core/error.ts';
import { keysymOf, MODIFIER_KEYSYMS } from '../../freedesktop/keysyms.ts';
import type { Chord, Modifier } from '../../platform.ts';
import { ignoreXError, type XConnection } from '../connection.ts';
import { CORE_KEYBOARD, type Keymap, readKeymap, writeKeymap } from './keymap.ts';
import { Layout, type Stroke } from './layout.ts';

const KEY_PRESS = 2;
const KEY_RELEASE = 3;
const LOWEST_KEYCODE = 8;
/** Devices are numbered in fours: a master pointer and keyboard, and then XTEST's pair for them. */
const XTEST_AFTER_MASTER = 2;
const NUM_LOCK = 0x10;
const ALL_MODIFIERS = 0xff;
/** How long the person may go on holding a modifier, such as the one with which they approved the call. */
const MODIFIER_TIMEOUT_MS = 2_000;
const JAVA_FOCUS_CLASS = 'Focus-Proxy-Window';

interface State {
  layout: Layout;
  group: number;
  lockedGroup: number;
  lockedMods: number;
  /** The same keymap in another of its groups. */
  inGroup(group: number): Layout;
}

/** Types through XTEST. The keymap is read again for each chunk of text, so no layout change is missed. */
export class Keyboard {
  readonly #connection: XConnection;
  readonly #xtest: Extensions['xtest'];
  readonly #xkb: Extensions['xkb'];
  hasBound = false;
  /**
   * Whether the last chunk of text needed a spare key: an unused keycode, mapped to a character that the layout lacks.
   */
  usedSpareKeys = false;

  constructor(connection: XConnection, xtest: Extensions['xtest'], xkb: Extensions['xkb']) {
    this.#connection = connection;
    this.#xtest = xtest;
    this.#xkb = xkb;
  }

  /**
   * Splits text into keys. Without an input method Java keeps only 16 bits of a keysym, so it gets UTF-16 code units.
   */
  async keysOf(text: string): Promise<string[]> {
    const connection = this.#connection;
    const characters = [...text];
    if (characters.length === text.length) return characters;
    const { focus } = await connection.request(connection.x.GetInputFocus);
    const [holder, inputMethods] = await Promise.all([
      connection.property(focus, 'WM_CLASS').catch(ignoreXError),
      connection.propertyNumbers(connection.root, 'XIM_SERVERS'),
    ]);
    return holder?.data.includes(JAVA_FOCUS_CLASS) && inputMethods.length === 0 ? text.split('') : characters;
  }

  /**
   * Waits until no modifier is held, and maps missing characters to spare keys. Returns the prefix that can be typed.
   */
  async prepare(keys: string[], deadline: Deadline): Promise<string[]> {
    const end = performance.now() + MODIFIER_TIMEOUT_MS;
    while ((await this.#connection.request(this.#xkb.GetState, CORE_KEYBOARD)).baseMods !== 0) {
      if (performance.now() > end) {
        const remedy = 'Ask the person to let go of it, or to press and release it once.';
        throw new DeskhandError('not_actionable', 'A modifier key is held down, and would change the keys.', remedy);
      }
      await deadline.sleep(20);
    }
    const keysyms = keys.map(keysymOf);
    let { layout } = await this.#read();
    if (keysyms.every((keysym) => layout.stroke(keysym))) return keys;
    ({ layout } = await this.#bind(layout, keysyms));
    const missing = keysyms.findIndex((keysym) => !layout.stroke(keysym));
    if (missing === 0) throw new DeskhandError('failed', 'The layout lacks a character, and has no spare key for it.');
    return missing < 0 ? keys : keys.slice(0, missing);
  }

  /** The text must have been prepared. */
  async type(text: string): Promise<void> {
    const [state, keys] = await Promise.all([this.#read(), this.keysOf(text)]);
    const strokes = keys.map((key) => state.layout.stroke(keysymOf(key)));
    if (!strokes.every((stroke) => stroke !== undefined)) throw layoutChanged();
    this.usedSpareKeys = keys.some((key) => !state.layout.ownStroke(keysymOf(key)));
    await this.#sendWithoutLocks(strokes, state, state.lockedGroup);
  }

  async press({ modifiers, key }: Chord, deadline: Deadline): Promise<void> {
    await this.prepare([], deadline);
    let state = await this.#read();
    const keysym = key === undefined ? undefined : keysymOf(key);
    // Shortcuts are tied to real keys, so under a Russian layout ctrl+s is better taken from the Latin group beside it.
    let group = [state.group, 0, 1, 2, 3].find((each) => keysym === undefined || state.inGroup(each).ownStroke(keysym));
    // On a spare key the keysym must be at the first level, or the Shift needed to reach it would change the shortcut.
    if (keysym !== undefined && group === undefined && state.layout.stroke(keysym)?.length !== 1) {
      state = await this.#bind(state.layout, [keysym]);
    }
    group ??= state.group;
    const layout = state.inGroup(group);
    const held = codesOf(modifiers, layout, group);
    const stroke = keysym === undefined ? [] : layout.stroke(keysym);
    if (!stroke) throw layoutChanged();
    const codes = [...new Set([...held, ...stroke])];
    // A lock key must toggle its lock, so the locks are not cleared and restored around it.
    if (key?.endsWith('Lock')) this.#send(codes);
    else await this.#sendWithoutLocks([codes], state, group === state.group ? state.lockedGroup : group);
  }

  async modifierCodes(modifiers: Modifier[]): Promise<number[]> {
    const { layout, group } = await this.#read();
    return codesOf(modifiers, layout, group);
  }

  setKeys(codes: number[], down: boolean): void {
    for (const code of codes) this.#xtest.FakeInput(down ? KEY_PRESS : KEY_RELEASE, code, 0, 0, 0, 0);
  }

  async unbind(): Promise<void> {
    const keymap = (await this.#read()).layout.unbound();
    if (keymap) await this.#write(keymap);
  }

  #bind(layout: Layout, keysyms: number[]): Promise<State> {
    this.hasBound = true;
    return this.#write(layout.binding(keysyms));
  }

  /** Changes XTEST's own keyboard, so that the person's real ones keep their maps. */
  async #write(keymap: Keymap): Promise<State> {
    writeKeymap(this.#connection, this.#xkb.majorOpcode, { ...keymap, device: keymap.device + XTEST_AFTER_MASTER });
    const state = await this.#read();
    const keysymsOf = ({ keys }: Keymap) => keys.flatMap(({ keysyms }) => keysyms).join();
    if (keysymsOf(state.layout.keymap) === keysymsOf(keymap)) return state;
    // X.Org before 21.1 does not copy a keymap change between a device and its master.
    writeKeymap(this.#connection, this.#xkb.majorOpcode, keymap);
    return this.#read();
  }

  async #read(): Promise<State> {
    const connection = this.#connection;
    // The core keyboard copies the map of the device used last. Releasing an unpressed key makes that the XTEST
    // keyboard.
    this.#xtest.FakeInput(KEY_RELEASE, LOWEST_KEYCODE, 0, 0, 0, 0);
    const [keymap, modifierKeys, { group, lockedGroup, lockedMods }] = await Promise.all([
      readKeymap(connection, this.#xkb.majorOpcode),
      connection.request(connection.x.GetModifierMapping),
      connection.request(this.#xkb.GetState, CORE_KEYBOARD),
    ]);
    const make = (each: number) => new Layout(keymap, modifierKeys, each, lockedMods & NUM_LOCK);
    const layout = make(group);
    return { layout, group, lockedGroup, lockedMods, inGroup: (each) => (each === group ? layout : make(each)) };
  }

  /** Sends whole strokes with Caps Lock and its like off, and puts the locks back, all in one write. */
  async #sendWithoutLocks(strokes: Stroke[], { lockedMods, lockedGroup }: State, group: number): Promise<void> {
    const locks = lockedMods & ~NUM_LOCK;
    const regroup = group !== lockedGroup;
    this.#xkb.LatchLockState(CORE_KEYBOARD, locks, 0, regroup, group, ALL_MODIFIERS, 0, false, 0);
    for (const stroke of strokes) this.#send(stroke);
    if (locks || regroup) this.#xkb.LatchLockState(CORE_KEYBOARD, locks, locks, regroup, lockedGroup, 0, 0, false, 0);
    await this.#connection.sync();
  }

  #send(stroke: Stroke): void {
    this.setKeys(stroke, true);
    this.setKeys(stroke.toReversed(), false);
  }
}

function codesOf(modifiers: Modifier[], layout: Layout, group: number): number[] {
  return modifiers.map((name) => {
    const found = layout.modifier(MODIFIER_KEYSYMS[name], group);
    if (!found) throw new DeskhandError('failed', `This keyboard layout has no ${name} key.`);
    return found.code;
  });
}

function layoutChanged(): DeskhandError {
  return new DeskhandError('failed', 'The keyboard layout changed while keys were being sent.');
}
