import type { Deadline } from '../../../../core/deadline.ts';
import { DeskhandError } from '../../../../core/error.ts';
import type { Rect } from '../../../../core/geometry.ts';
import type { WindowAction } from '../../platform.ts';
import type { XConnection } from '../connection.ts';
import type { Acknowledgements } from './acknowledgements.ts';
import type { InputTarget } from './input-target.ts';
import type { WindowList } from './list.ts';
import type { WindowTree } from './tree.ts';

const FOCUS_TIMEOUT_MS = 1_500;
/** Polled, since other clients get no event when a program moves the focus among its own windows. */
const POLL_MS = 25;
/** The EWMH source for a direct user action, which window managers do not treat as focus stealing. */
const FROM_PAGER = 2;
const NORTH_WEST = 1;
const EVERY_WORKSPACE = 0xffffffff;
const REMOVE = 0;
const ADD = 1;
const ICONIC = 3;
const ABOVE = 0;
const REVERT_TO_PARENT = 2;

/** Focuses, moves and resizes windows: through the window manager, or directly where there is none. */
export class WindowControl {
  readonly #connection: XConnection;
  readonly #tree: WindowTree;
  readonly #windows: WindowList;
  readonly #inputTarget: InputTarget;
  readonly #acknowledgements: Acknowledgements;

  constructor(
    connection: XConnection,
    tree: WindowTree,
    windows: WindowList,
    inputTarget: InputTarget,
    acknowledgements: Acknowledgements,
  ) {
    this.#connection = connection;
    this.#tree = tree;
    this.#windows = windows;
    this.#inputTarget = inputTarget;
    this.#acknowledgements = acknowledgements;
  }

  async activate(hwnd: number, deadline: Deadline): Promise<void> {
    const connection = this.#connection;
    const { x, root, atoms } = connection;
    if (await this.#supports(atoms._NET_ACTIVE_WINDOW)) {
      const [time, [current], [workspace = EVERY_WORKSPACE]] = await Promise.all([
        connection.time(deadline),
        connection.propertyNumbers(root, '_NET_CURRENT_DESKTOP'),
        connection.propertyNumbers(hwnd, '_NET_WM_DESKTOP'),
      ]);
      if (workspace !== current && workspace !== EVERY_WORKSPACE) {
        x.SendClientMessage(root, root, atoms._NET_CURRENT_DESKTOP, 32, [workspace, time]);
      }
      x.SendClientMessage(root, hwnd, atoms._NET_ACTIVE_WINDOW, 32, [FROM_PAGER, time]);
    } else {
      x.MapWindow(hwnd);
      x.ConfigureWindow(hwnd, { stackMode: ABOVE });
      await this.#acknowledgements.fromManager(deadline);
      x.SetInputFocus(hwnd, REVERT_TO_PARENT);
    }
    await this.#acknowledgements.fromManager(deadline);
    // With WM_TAKE_FOCUS the program sets the focus itself, once it has handled that message.
    if (!(await this.#isActive(hwnd))) await this.#acknowledgements.fromProgram(hwnd, deadline);
    const end = performance.now() + FOCUS_TIMEOUT_MS;
    while (!(await this.#isActive(hwnd)) && performance.now() < end) {
      await connection.waitForEvent(
        ({ name }) => name === 'PropertyNotify' || name === 'ConfigureNotify',
        POLL_MS,
        deadline,
      );
    }
    await this.#acknowledgements.fromManager(deadline);
  }

  async setBounds(hwnd: number, bounds: Partial<Rect>, deadline: Deadline): Promise<void> {
    const { x, root, atoms } = this.#connection;
    const sizeLockingStates = [
      atoms._NET_WM_STATE_FULLSCREEN,
      atoms._NET_WM_STATE_MAXIMIZED_HORZ,
      atoms._NET_WM_STATE_MAXIMIZED_VERT,
    ];
    for (const state of await this.#connection.propertyNumbers(hwnd, '_NET_WM_STATE')) {
      if (sizeLockingStates.includes(state))
        x.SendClientMessage(root, hwnd, atoms._NET_WM_STATE, 32, [REMOVE, state, 0, FROM_PAGER]);
    }
    await this.#acknowledgements.fromManager(deadline);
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
      await this.#acknowledgements.fromManager(deadline);
      // A manager without EWMH offsets the window by a frame of unknown width, so measure the error and correct it.
      const got = (await this.#windows.describe(hwnd)).window;
      x.ConfigureWindow(hwnd, { x: 2 * wanted.x - got.x, y: 2 * wanted.y - got.y });
    }
    await this.#acknowledgements.fromManager(deadline);
  }

  async setState(hwnd: number, action: WindowAction, deadline: Deadline): Promise<void> {
    const { x, root, atoms } = this.#connection;
    if (action === 'close') await this.#askToClose(hwnd, deadline);
    else if (action === 'minimize') x.SendClientMessage(root, hwnd, atoms.WM_CHANGE_STATE, 32, [ICONIC]);
    else {
      const { minimized } = await this.#windows.describe(hwnd);
      if (minimized) await this.activate(hwnd, deadline);
      // A window that was maximized when it was minimized comes back maximized.
      if (minimized && action === 'restore') return;
      const sides = [atoms._NET_WM_STATE_MAXIMIZED_HORZ, atoms._NET_WM_STATE_MAXIMIZED_VERT];
      const change = action === 'maximize' ? ADD : REMOVE;
      x.SendClientMessage(root, hwnd, atoms._NET_WM_STATE, 32, [change, ...sides, FROM_PAGER]);
    }
    await this.#acknowledgements.fromManager(deadline);
  }

  /** Not through the window manager, which would kill a program that takes no such request, unsaved work and all. */
  async #askToClose(hwnd: number, deadline: Deadline): Promise<void> {
    const connection = this.#connection;
    const { WM_PROTOCOLS, WM_DELETE_WINDOW } = connection.atoms;
    if (!(await connection.propertyNumbers(hwnd, WM_PROTOCOLS)).includes(WM_DELETE_WINDOW)) {
      const remedy = "Use the program's own command to quit.";
      throw new DeskhandError('not_actionable', 'This window takes no request to close.', remedy, { sent: 'no' });
    }
    connection.x.SendClientMessage(
      hwnd,
      hwnd,
      WM_PROTOCOLS,
      32,
      [WM_DELETE_WINDOW, await connection.time(deadline)],
      0,
    );
  }

  /** Whether the window has the focus and its restore animation has finished. */
  async #isActive(hwnd: number): Promise<boolean> {
    const connection = this.#connection;
    const [focused, ancestry] = await Promise.all([this.#inputTarget.forKeys(), this.#tree.ancestry(hwnd)]);
    if (focused !== hwnd) return false;
    const [{ window }, frame] = await Promise.all([
      this.#windows.describe(hwnd),
      connection.request(connection.x.GetGeometry, ancestry.at(-1) ?? hwnd),
    ]);
    return frame.height + 2 * frame.borderWidth >= window.height && frame.width + 2 * frame.borderWidth >= window.width;
  }

  async #supports(request: number): Promise<boolean> {
    const connection = this.#connection;
    const [supported, managed] = await Promise.all([
      connection.propertyNumbers(connection.root, '_NET_SUPPORTED'),
      this.#tree.managed(),
    ]);
    return managed && supported.includes(request);
  }
}
