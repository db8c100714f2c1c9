import type { Extensions } from 'x11';
import type { Rect } from '../../../core/geometry.ts';
import type { DesktopWindow } from '../platform.ts';
import { type Link, unlessGone } from './link.ts';
import { ancestorProcesses, processName } from './processes.ts';
import { type Tree, VIEWABLE } from './tree.ts';

const ICONIC = 3;
const CLIENT_PID = 2;

/** Describes programs' windows and menus. */
export class Windows {
  readonly ancestors = ancestorProcesses();
  readonly #link: Link;
  readonly #tree: Tree;
  readonly #resources: Extensions['res'] | undefined;

  constructor(link: Link, tree: Tree, resources: Extensions['res'] | undefined) {
    this.#link = link;
    this.#tree = tree;
    this.#resources = resources;
  }

  async list(): Promise<DesktopWindow[]> {
    const windows = await Promise.all((await this.#tree.clients()).map((id) => this.describe(id).catch(unlessGone)));
    return windows.filter((window) => window !== undefined);
  }

  async describe(hwnd: number): Promise<DesktopWindow> {
    const link = this.#link;
    const { x, atoms } = link;
    const [title, classes, states, types, [state], [owner], extents, { mapState }, size, origin, processId] =
      await Promise.all([
        this.#title(hwnd),
        link.property(hwnd, 'WM_CLASS'),
        link.numbers(hwnd, '_NET_WM_STATE'),
        link.numbers(hwnd, '_NET_WM_WINDOW_TYPE'),
        link.numbers(hwnd, 'WM_STATE'),
        link.numbers(hwnd, 'WM_TRANSIENT_FOR'),
        link.numbers(hwnd, '_NET_FRAME_EXTENTS'),
        link.ask(x.GetWindowAttributes, hwnd),
        link.ask(x.GetGeometry, hwnd),
        link.ask(x.TranslateCoordinates, hwnd, link.root, 0, 0),
        this.processOf(hwnd),
      ]);
    const client = { x: origin.destX, y: origin.destY, width: size.width, height: size.height };
    const [left = size.borderWidth, right = left, top = left, bottom = left] = extents;
    // Some managers also call a window on another workspace iconic; only a minimized one is hidden.
    const minimized = states.includes(atoms._NET_WM_STATE_HIDDEN) || (state === ICONIC && extents.length === 0);
    return {
      hwnd,
      title,
      visible: mapState === VIEWABLE && !minimized,
      minimized,
      maximized:
        states.includes(atoms._NET_WM_STATE_MAXIMIZED_HORZ) && states.includes(atoms._NET_WM_STATE_MAXIMIZED_VERT),
      window: {
        x: client.x - left,
        y: client.y - top,
        width: client.width + left + right,
        height: client.height + top + bottom,
      },
      client,
      processId,
      processName: processName(processId),
      className: classes.data.toString('latin1').split('\0')[1] ?? '',
      ownerHwnd: owner && owner !== link.root ? owner : undefined,
      dialog: types.includes(atoms._NET_WM_WINDOW_TYPE_DIALOG),
      shell: types.includes(atoms._NET_WM_WINDOW_TYPE_DOCK) || types.includes(atoms._NET_WM_WINDOW_TYPE_DESKTOP),
    };
  }

  /** 0 if it is not known. */
  async processOf(window: number): Promise<number> {
    const link = this.#link;
    const specs = [{ client: window, mask: CLIENT_PID }];
    const [[declared = 0], ids] = await Promise.all([
      link.numbers(window, '_NET_WM_PID'),
      this.#resources && link.ask(this.#resources.QueryClientIds, specs).catch(unlessGone),
    ]);
    // A sandboxed program declares the number that it has inside, which is right only if we are in there with it.
    return this.ancestors.includes(declared) ? declared : (ids?.[0]?.value[0] ?? declared);
  }

  async popups(): Promise<{ rect: Rect; processId: number }[]> {
    const popups = (await this.#tree.layers()).filter(({ kind }) => kind === 'menu' || kind === 'sign');
    return Promise.all(
      popups.map(async ({ id, rect }) => ({ rect, processId: (await this.processOf(id).catch(unlessGone)) ?? 0 })),
    );
  }

  async #title(hwnd: number): Promise<string> {
    const link = this.#link;
    const [modern, old] = await Promise.all([link.property(hwnd, '_NET_WM_NAME'), link.property(hwnd, 'WM_NAME')]);
    const { type, data } = modern.data.length > 0 ? modern : old;
    return data.toString(type === link.atoms.UTF8_STRING ? 'utf8' : 'latin1');
  }
}
