import type { Extensions } from 'x11';
import type { Deadline } from '../../../core/deadline.ts';
import { DeskhandError } from '../../../core/error.ts';
import type { Chord } from '../platform.ts';
import { CORE_KEYBOARD, type Keymap, readKeymap, writeKeymap } from './keymap.ts';
import { keysymOf, MODIFIER_KEYSYMS } from './keysyms.ts';
import { Layout, type Stroke } from './layout.ts';
import { type Link, unlessGone } from './link.ts';

const KEY_PRESS = 2;
const KEY_RELEASE = 3;
const LOWEST_KEYCODE = 8;
/** Devices are numbered in fours: a master pointer and keyboard, and then XTEST's pair for them. */
const XTEST_AFTER_MASTER = 2;
const NUM_LOCK = 0x10;
const ALL_MODIFIERS = 0xff;
/** How long the person may go on holding a modifier, such as the one with which they approved the call. */
const HELD_MS = 2_000;
const JAVA_FOCUS_CLASS = 'Focus-Proxy-Window';

interface State {
  layout: Layout;
  group: number;
  lockedGroup: number;
  lockedMods: number;
  /** The same keymap in another of its groups. */
  inGroup(group: number): Layout;
}

/** Types through XTEST. The keymap is read anew for each piece, so no change of layout can be missed. */
export class Keyboard {
  readonly #link: Link;
  readonly #xtest: Extensions['xtest'];
  readonly #xkb: Extensions['xkb'];
  hasBound = false;
  /** Whether the last piece of text needed a spare key. */
  usedSpareKeys = false;

  constructor(link: Link, xtest: Extensions['xtest'], xkb: Extensions['xkb']) {
    this.#link = link;
    this.#xtest = xtest;
    this.#xkb = xkb;
  }

  /** The text as one key each. Java keeps 16 bits of a key unless an input method serves it, so it gets each half of an emoji. */
  async keysOf(text: string): Promise<string[]> {
    const link = this.#link;
    const characters = [...text];
    if (characters.length === text.length) return characters;
    const { focus } = await link.ask(link.x.GetInputFocus);
    const [holder, inputMethods] = await Promise.all([
      link.property(focus, 'WM_CLASS').catch(unlessGone),
      link.numbers(link.root, 'XIM_SERVERS'),
    ]);
    return holder?.data.includes(JAVA_FOCUS_CLASS) && inputMethods.length === 0 ? text.split('') : characters;
  }

  /** Waits for the person's fingers, and puts on spare keys what the layout lacks. Gives the start that can be typed. */
  async prepare(keys: string[], deadline: Deadline): Promise<string[]> {
    const end = performance.now() + HELD_MS;
    while ((await this.#link.ask(this.#xkb.GetState, CORE_KEYBOARD)).baseMods !== 0) {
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
    await this.#strike(strokes, state, state.lockedGroup);
  }

  async press({ modifiers, key }: Chord, deadline: Deadline): Promise<void> {
    await this.prepare([], deadline);
    let state = await this.#read();
    const keysym = key === undefined ? undefined : keysymOf(key);
    // Shortcuts are tied to real keys, so under a Russian layout ctrl+s is better taken from the Latin group beside it.
    let group = [state.group, 0, 1, 2, 3].find((each) => keysym === undefined || state.inGroup(each).ownStroke(keysym));
    // On a spare key it must be at the first level, or the Shift that reaches it would make another shortcut.
    if (keysym !== undefined && group === undefined && state.layout.stroke(keysym)?.length !== 1) {
      state = await this.#bind(state.layout, [keysym]);
    }
    group ??= state.group;
    const layout = state.inGroup(group);
    const held = modifiers.map((name) => {
      const found = layout.modifier(MODIFIER_KEYSYMS[name], group);
      if (!found) throw new DeskhandError('failed', `This keyboard layout has no ${name} key.`);
      return found.code;
    });
    const stroke = keysym === undefined ? [] : layout.stroke(keysym);
    if (!stroke) throw layoutChanged();
    const codes = [...new Set([...held, ...stroke])];
    // A key that is pressed for its own lock must find that lock as it is, and leave it changed.
    if (key?.endsWith('Lock')) this.#send(codes);
    else await this.#strike([codes], state, group === state.group ? state.lockedGroup : group);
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
    writeKeymap(this.#link, this.#xkb.majorOpcode, { ...keymap, device: keymap.device + XTEST_AFTER_MASTER });
    const state = await this.#read();
    const keysymsOf = ({ keys }: Keymap) => keys.flatMap(({ keysyms }) => keysyms).join();
    if (keysymsOf(state.layout.keymap) === keysymsOf(keymap)) return state;
    // X.Org before 21.1 passes no change on, to the master or from it.
    writeKeymap(this.#link, this.#xkb.majorOpcode, keymap);
    return this.#read();
  }

  async #read(): Promise<State> {
    const link = this.#link;
    // The core keyboard takes on the map of the device that was used last. This release of a key that is up is that use.
    this.#xtest.FakeInput(KEY_RELEASE, LOWEST_KEYCODE, 0, 0, 0, 0);
    const [keymap, modifierKeys, { group, lockedGroup, lockedMods }] = await Promise.all([
      readKeymap(link, this.#xkb.majorOpcode),
      link.ask(link.x.GetModifierMapping),
      link.ask(this.#xkb.GetState, CORE_KEYBOARD),
    ]);
    const make = (each: number) => new Layout(keymap, modifierKeys, each, lockedMods & NUM_LOCK);
    const layout = make(group);
    return { layout, group, lockedGroup, lockedMods, inGroup: (each) => (each === group ? layout : make(each)) };
  }

  /** Sends whole strokes with Caps Lock and its like off, and puts the locks back, all in one write. */
  async #strike(strokes: Stroke[], { lockedMods, lockedGroup }: State, group: number): Promise<void> {
    const locks = lockedMods & ~NUM_LOCK;
    const regroup = group !== lockedGroup;
    this.#xkb.LatchLockState(CORE_KEYBOARD, locks, 0, regroup, group, ALL_MODIFIERS, 0, false, 0);
    for (const stroke of strokes) this.#send(stroke);
    if (locks || regroup) this.#xkb.LatchLockState(CORE_KEYBOARD, locks, locks, regroup, lockedGroup, 0, 0, false, 0);
    await this.#link.sync();
  }

  #send(stroke: Stroke): void {
    for (const code of stroke) this.#xtest.FakeInput(KEY_PRESS, code, 0, 0, 0, 0);
    for (const code of stroke.toReversed()) this.#xtest.FakeInput(KEY_RELEASE, code, 0, 0, 0, 0);
  }
}

function layoutChanged(): DeskhandError {
  return new DeskhandError('failed', 'The keyboard layout changed while keys were being sent.');
}
