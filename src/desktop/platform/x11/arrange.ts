import type { Deadline } from '../../../core/deadline.ts';
import type { Rect } from '../../../core/geometry.ts';
import type { Link } from './link.ts';
import type { Receipts } from './receipts.ts';
import type { Routing } from './routing.ts';
import type { Tree } from './tree.ts';
import type { Windows } from './windows.ts';

const FOCUS_MS = 1_500;
/** No event tells a third party that a program has moved the focus among its own windows. */
const LOOK_AGAIN_MS = 25;
/** Requests in the name of the person, which managers do not treat as focus stealing. */
const FROM_PAGER = 2;
const NORTH_WEST = 1;
const EVERY_WORKSPACE = 0xffffffff;
const REMOVE = 0;
const ABOVE = 0;
const REVERT_TO_PARENT = 2;

/** Focuses, moves and resizes windows: through the window manager, or directly where there is none. */
export class Arranger {
  readonly #link: Link;
  readonly #tree: Tree;
  readonly #windows: Windows;
  readonly #routing: Routing;
  readonly #receipts: Receipts;

  constructor(link: Link, tree: Tree, windows: Windows, routing: Routing, receipts: Receipts) {
    this.#link = link;
    this.#tree = tree;
    this.#windows = windows;
    this.#routing = routing;
    this.#receipts = receipts;
  }

  async activate(hwnd: number, deadline: Deadline): Promise<void> {
    const link = this.#link;
    const { x, root, atoms } = link;
    if (await this.#supports(atoms._NET_ACTIVE_WINDOW)) {
      const [time, [current], [workspace = EVERY_WORKSPACE]] = await Promise.all([
        link.time(deadline),
        link.numbers(root, '_NET_CURRENT_DESKTOP'),
        link.numbers(hwnd, '_NET_WM_DESKTOP'),
      ]);
      if (workspace !== current && workspace !== EVERY_WORKSPACE) {
        x.SendClientMessage(root, root, atoms._NET_CURRENT_DESKTOP, 32, [workspace, time]);
      }
      x.SendClientMessage(root, hwnd, atoms._NET_ACTIVE_WINDOW, 32, [FROM_PAGER, time]);
    } else {
      x.MapWindow(hwnd);
      x.ConfigureWindow(hwnd, { stackMode: ABOVE });
      await this.#receipts.fromManager(deadline);
      x.SetInputFocus(hwnd, REVERT_TO_PARENT);
    }
    await this.#receipts.fromManager(deadline);
    // Many programs are only offered the focus, and take it when they get to that.
    if (!(await this.#arrived(hwnd))) await this.#receipts.fromProgram(hwnd, deadline);
    const end = performance.now() + FOCUS_MS;
    while (!(await this.#arrived(hwnd)) && performance.now() < end) {
      await link.next(({ name }) => name === 'PropertyNotify' || name === 'ConfigureNotify', LOOK_AGAIN_MS, deadline);
    }
    await this.#receipts.fromManager(deadline);
  }

  async place(hwnd: number, bounds: Partial<Rect>, deadline: Deadline): Promise<void> {
    const { x, root, atoms } = this.#link;
    const fixing = [
      atoms._NET_WM_STATE_FULLSCREEN,
      atoms._NET_WM_STATE_MAXIMIZED_HORZ,
      atoms._NET_WM_STATE_MAXIMIZED_VERT,
    ];
    for (const state of await this.#link.numbers(hwnd, '_NET_WM_STATE')) {
      if (fixing.includes(state))
        x.SendClientMessage(root, hwnd, atoms._NET_WM_STATE, 32, [REMOVE, state, 0, FROM_PAGER]);
    }
    await this.#receipts.fromManager(deadline);
    const { window, client } = await this.#windows.describe(hwnd);
    const wanted = { ...window, ...bounds };
    const width = Math.max(1, wanted.width - (window.width - client.width));
    const height = Math.max(1, wanted.height - (window.height - client.height));
    if (await this.#supports(atoms._NET_MOVERESIZE_WINDOW)) {
      // Given no size, Fluxbox takes the frame's for the window's, and so makes it grow.
      const given = [bounds.x, bounds.y, width, height].map((side, at) => (side === undefined ? 0 : 0x100 << at));
      const flags = given.reduce((all, bit) => all | bit, NORTH_WEST | (FROM_PAGER << 12));
      const data = [flags, wanted.x >>> 0, wanted.y >>> 0, width, height];
      x.SendClientMessage(root, hwnd, atoms._NET_MOVERESIZE_WINDOW, 32, data);
    } else {
      x.ConfigureWindow(hwnd, { x: wanted.x, y: wanted.y, width, height });
      await this.#receipts.fromManager(deadline);
      // An older manager puts its frame there, and does not say how wide that is.
      const got = (await this.#windows.describe(hwnd)).window;
      x.ConfigureWindow(hwnd, { x: 2 * wanted.x - got.x, y: 2 * wanted.y - got.y });
    }
    await this.#receipts.fromManager(deadline);
  }

  /** Whether it has the focus, and its frame is not still growing out of the task bar. */
  async #arrived(hwnd: number): Promise<boolean> {
    const link = this.#link;
    const [focused, lineage] = await Promise.all([this.#routing.ofKeys(), this.#tree.lineage(hwnd)]);
    if (focused !== hwnd) return false;
    const [{ window }, frame] = await Promise.all([
      this.#windows.describe(hwnd),
      link.ask(link.x.GetGeometry, lineage.at(-1) ?? hwnd),
    ]);
    return frame.height + 2 * frame.borderWidth >= window.height && frame.width + 2 * frame.borderWidth >= window.width;
  }

  async #supports(request: number): Promise<boolean> {
    const link = this.#link;
    const [supported, managed] = await Promise.all([link.numbers(link.root, '_NET_SUPPORTED'), this.#tree.managed()]);
    return managed && supported.includes(request);
  }
}
