import type { Extensions } from 'x11';
import type { Rect } from '../../../../core/geometry.ts';
import type { DesktopWindow } from '../../platform.ts';
import { ancestorProcesses, processName } from '../../procfs.ts';
import { ignoreXError, type XConnection } from '../connection.ts';
import { VIEWABLE, type WindowTree } from './tree.ts';

const ICONIC = 3;
const CLIENT_PID = 2;
const SHELL_TYPES = ['_NET_WM_WINDOW_TYPE_DOCK', '_NET_WM_WINDOW_TYPE_DESKTOP', '_NET_WM_WINDOW_TYPE_SPLASH'] as const;

/** Describes programs' windows and menus. */
export class WindowList {
  readonly #ancestors = ancestorProcesses();
  readonly #connection: XConnection;
  readonly #tree: WindowTree;
  readonly #resources: Extensions['res'] | undefined;

  constructor(connection: XConnection, tree: WindowTree, resources: Extensions['res'] | undefined) {
    this.#connection = connection;
    this.#tree = tree;
    this.#resources = resources;
  }

  async list(): Promise<DesktopWindow[]> {
    const windows = await Promise.all((await this.#tree.clients()).map((id) => this.describe(id).catch(ignoreXError)));
    return windows.filter((window) => window !== undefined);
  }

  async describe(hwnd: number): Promise<DesktopWindow> {
    const connection = this.#connection;
    const { x, atoms } = connection;
    const [title, classes, states, types, [state], [owner], extents, { mapState }, size, origin, processId] =
      await Promise.all([
        this.#title(hwnd),
        connection.property(hwnd, 'WM_CLASS'),
        connection.propertyNumbers(hwnd, '_NET_WM_STATE'),
        connection.propertyNumbers(hwnd, '_NET_WM_WINDOW_TYPE'),
        connection.propertyNumbers(hwnd, 'WM_STATE'),
        connection.propertyNumbers(hwnd, 'WM_TRANSIENT_FOR'),
        connection.propertyNumbers(hwnd, '_NET_FRAME_EXTENTS'),
        connection.request(x.GetWindowAttributes, hwnd),
        connection.request(x.GetGeometry, hwnd),
        connection.request(x.TranslateCoordinates, hwnd, connection.root, 0, 0),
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
      ownerHwnd: owner && owner !== connection.root ? owner : undefined,
      dialog: types.includes(atoms._NET_WM_WINDOW_TYPE_DIALOG),
      modal: states.includes(atoms._NET_WM_STATE_MODAL),
      shell: SHELL_TYPES.some((type) => types.includes(atoms[type])),
    };
  }

  /** 0 if it is not known. */
  async processOf(window: number): Promise<number> {
    const connection = this.#connection;
    const specs = [{ client: window, mask: CLIENT_PID }];
    const [[declared = 0], ids] = await Promise.all([
      connection.propertyNumbers(window, '_NET_WM_PID'),
      this.#resources && connection.request(this.#resources.QueryClientIds, specs).catch(ignoreXError),
    ]);
    // A sandboxed program's _NET_WM_PID is from its own PID namespace, which is right only if we share that namespace.
    return this.#ancestors.includes(declared) ? declared : (ids?.[0]?.value[0] ?? declared);
  }

  async popups(): Promise<{ rect: Rect; processId: number }[]> {
    const popups = (await this.#tree.topLevels()).filter(({ kind }) => kind === 'menu' || kind === 'overlay');
    return Promise.all(
      popups.map(async ({ id, rect }) => ({ rect, processId: (await this.processOf(id).catch(ignoreXError)) ?? 0 })),
    );
  }

  async #title(hwnd: number): Promise<string> {
    const connection = this.#connection;
    const [modern, old] = await Promise.all([
      connection.property(hwnd, '_NET_WM_NAME'),
      connection.property(hwnd, 'WM_NAME'),
    ]);
    const { type, data } = modern.data.length > 0 ? modern : old;
    return data.toString(type === connection.atoms.UTF8_STRING ? 'utf8' : 'latin1');
  }
}
