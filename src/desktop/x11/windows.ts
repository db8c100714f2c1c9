import type { Extensions } from 'x11';
import type { Point, Rect } from '../../pictures/bitmap.ts';
import type { DesktopWindow } from '../backend.ts';
import { type Link, unlessGone } from './link.ts';
import { ancestorProcesses, processName } from './processes.ts';

const VIEWABLE = 2;
const INPUT_OUTPUT = 1;
const ICONIC = 3;
const POINTER_ROOT = 1;
const ALREADY_GRABBED = 1;
const CLIENT_PID = 2;

/** A child of the root window that is showing: a program's window in its frame, a menu, a tooltip. */
export interface Layer {
  id: number;
  rect: Rect;
  popup: boolean;
}

/** Reads the windows. Any of them can vanish between two requests. */
export class Windows {
  readonly ancestors = ancestorProcesses();
  readonly #link: Link;
  readonly #resources: Extensions['res'] | undefined;

  constructor(link: Link, resources: Extensions['res'] | undefined) {
    this.#link = link;
    this.#resources = resources;
  }

  async list(): Promise<DesktopWindow[]> {
    const windows = await Promise.all((await this.#ids()).map((id) => this.describe(id).catch(unlessGone)));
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

  /** Where keys go. While a menu is open that is to its program, whichever window has the focus. */
  async focused(): Promise<number | undefined> {
    const link = this.#link;
    const [ids, { focus }, { child }, grabber] = await Promise.all([
      this.#ids(),
      link.ask(link.x.GetInputFocus),
      link.ask(link.x.QueryPointer, link.root),
      this.#grabber(),
    ]);
    const line = (await this.lineage(focus === POINTER_ROOT ? child : focus).catch(unlessGone)) ?? [];
    const holder = line.find((id) => ids.includes(id));
    if (holder && (grabber ?? link.root) === link.root) return holder;
    const popup = grabber ?? (await this.layers()).find(({ id }) => id === line.at(-1))?.id;
    return popup && ([holder ?? 0, ...ids].find((id) => this.#oneProgram(id, popup)) ?? popup);
  }

  /** What a click would reach. While a menu is open, its program gets the clicks on other programs too. */
  async at({ x, y }: Point): Promise<{ hwnd?: number; processId: number } | undefined> {
    const link = this.#link;
    const [ids, { child }, grabber = link.root] = await Promise.all([
      this.#ids(),
      link.ask(link.x.TranslateCoordinates, link.root, link.root, x, y),
      this.#grabber(),
    ]);
    const framed = child === 0 ? undefined : await this.#framedBy([child], ids).catch(unlessGone);
    const diverted = grabber !== link.root && !this.#oneProgram(grabber, framed ?? child);
    const receiver = diverted ? grabber : (framed ?? child);
    if (receiver === 0) return undefined;
    const processId = (await this.processOf(receiver).catch(unlessGone)) ?? 0;
    return { hwnd: diverted ? undefined : framed, processId };
  }

  async popups(): Promise<{ rect: Rect; processId: number }[]> {
    const popups = (await this.layers()).filter(({ popup }) => popup);
    return Promise.all(
      popups.map(async ({ id, rect }) => ({ rect, processId: (await this.processOf(id).catch(unlessGone)) ?? 0 })),
    );
  }

  /** Whether a window manager that follows EWMH is running. One that has ended leaves its properties, but not its window. */
  async managed(): Promise<boolean> {
    const link = this.#link;
    const [check] = await link.numbers(link.root, '_NET_SUPPORTING_WM_CHECK');
    return check !== undefined && (await link.ask(link.x.GetGeometry, check).catch(unlessGone)) !== undefined;
  }

  /** The window, its parent, and so on up to the child of the root. */
  async lineage(window: number): Promise<number[]> {
    if (window === 0 || window === this.#link.root) return [];
    const { parent } = await this.#link.ask(this.#link.x.QueryTree, window);
    return [window, ...(await this.lineage(parent))];
  }

  /** Front to back. */
  async layers(): Promise<Layer[]> {
    const link = this.#link;
    const { children } = await link.ask(link.x.QueryTree, link.root);
    const layers = await Promise.all(children.reverse().map((id) => this.#layer(id).catch(unlessGone)));
    return layers.filter((layer) => layer !== undefined);
  }

  /** The open menu that holds the keyboard; the root where something holds it that shows no pop-up, such as a shell. */
  async #grabber(): Promise<number | undefined> {
    const link = this.#link;
    // A window that is not shown cannot get the keyboard, so this only tells whether someone else holds it.
    if ((await link.ask(link.x.GrabKeyboard, link.window, 0, 0, 1, 1)) !== ALREADY_GRABBED) return undefined;
    const popups = (await this.layers()).filter(({ popup }) => popup);
    const kinds = await Promise.all(popups.map(({ id }) => link.numbers(id, '_NET_WM_WINDOW_TYPE').catch(unlessGone)));
    const { _NET_WM_WINDOW_TYPE_NOTIFICATION, _NET_WM_WINDOW_TYPE_TOOLTIP, _NET_WM_WINDOW_TYPE_DOCK } = link.atoms;
    const passive = [_NET_WM_WINDOW_TYPE_NOTIFICATION, _NET_WM_WINDOW_TYPE_TOOLTIP, _NET_WM_WINDOW_TYPE_DOCK];
    return popups.find((_, at) => !kinds[at]?.some((kind) => passive.includes(kind)))?.id ?? link.root;
  }

  #oneProgram(a: number, b: number): boolean {
    return ((a ^ b) & ~this.#link.setup.resource_mask) === 0;
  }

  async #layer(id: number): Promise<Layer | undefined> {
    const link = this.#link;
    const { mapState, klass, overrideRedirect } = await link.ask(link.x.GetWindowAttributes, id);
    if (mapState !== VIEWABLE || klass !== INPUT_OUTPUT) return undefined;
    const { xPos, yPos, width, height, borderWidth } = await link.ask(link.x.GetGeometry, id);
    const rect = { x: xPos, y: yPos, width: width + 2 * borderWidth, height: height + 2 * borderWidth };
    // Managers and toolkits keep tiny windows out of sight, to park the focus or hold a grab.
    const parked = (width <= 1 && height <= 1) || xPos + width <= 0 || yPos + height <= 0;
    return parked ? undefined : { id, rect, popup: overrideRedirect !== 0 };
  }

  /** Front to back. Without a manager that keeps a list, they are what is showing. */
  async #ids(): Promise<number[]> {
    const link = this.#link;
    const [all, stacked] = await Promise.all([
      link.numbers(link.root, '_NET_CLIENT_LIST'),
      link.numbers(link.root, '_NET_CLIENT_LIST_STACKING'),
    ]);
    // xfwm4 leaves a window out of the second list until there is another to stack it against.
    if (all.length > 0) return [...new Set([...stacked, ...all])].reverse();
    const [layers, managed] = await Promise.all([this.layers(), this.managed()]);
    return managed ? [] : layers.filter(({ popup }) => !popup).map(({ id }) => id);
  }

  async #framedBy(windows: number[], ids: number[]): Promise<number | undefined> {
    const found = windows.find((id) => ids.includes(id));
    if (found !== undefined || windows.length === 0) return found;
    const trees = await Promise.all(windows.map((id) => this.#link.ask(this.#link.x.QueryTree, id)));
    return this.#framedBy(
      trees.flatMap(({ children }) => children),
      ids,
    );
  }

  async #title(hwnd: number): Promise<string> {
    const link = this.#link;
    const [modern, old] = await Promise.all([link.property(hwnd, '_NET_WM_NAME'), link.property(hwnd, 'WM_NAME')]);
    const { type, data } = modern.data.length > 0 ? modern : old;
    return data.toString(type === link.atoms.UTF8_STRING ? 'utf8' : 'latin1');
  }
}
