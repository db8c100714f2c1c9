import type { Rect } from '../../../../core/geometry.ts';
import { ignoreXError, type XConnection } from '../connection.ts';

export const VIEWABLE = 2;
const INPUT_OUTPUT = 1;

/** A mapped child of the root window. */
export interface TopLevel {
  id: number;
  rect: Rect;
  /** `frame`: a program's window with the window manager's decorations. `overlay`: a notification or a dock. */
  kind: 'frame' | 'menu' | 'tooltip' | 'overlay';
}

/** Reads the window hierarchy and stacking order. Any window can be destroyed between two requests. */
export class WindowTree {
  readonly #connection: XConnection;

  constructor(connection: XConnection) {
    this.#connection = connection;
  }

  /** Programs' top-level windows, front to back. */
  async clients(): Promise<number[]> {
    const connection = this.#connection;
    const [all, stacked] = await Promise.all([
      connection.propertyNumbers(connection.root, '_NET_CLIENT_LIST'),
      connection.propertyNumbers(connection.root, '_NET_CLIENT_LIST_STACKING'),
    ]);
    // xfwm4 leaves a window out of the second list until there is another to stack it against.
    if (all.length > 0) return [...new Set([...stacked, ...all])].reverse();
    // Some window managers keep no client list, but all set WM_STATE on the windows that they manage.
    const marked = async (id: number) => (await connection.propertyNumbers(id, 'WM_STATE')).length > 0;
    const [topLevels, managed] = await Promise.all([this.topLevels(), this.managed()]);
    const frames = topLevels.filter(({ kind }) => kind === 'frame');
    const inside = await Promise.all(frames.map(({ id }) => this.descendant([id], marked).catch(ignoreXError)));
    return frames.flatMap(({ id }, at) => inside[at] ?? (managed ? [] : id));
  }

  /** Whether a manager that follows EWMH is running. One that has ended leaves its properties, but not its window. */
  async managed(): Promise<boolean> {
    const connection = this.#connection;
    const [check] = await connection.propertyNumbers(connection.root, '_NET_SUPPORTING_WM_CHECK');
    return (
      check !== undefined &&
      (await connection.request(connection.x.GetGeometry, check).catch(ignoreXError)) !== undefined
    );
  }

  /** Front to back. */
  async topLevels(): Promise<TopLevel[]> {
    const { children } = await this.#connection.request(this.#connection.x.QueryTree, this.#connection.root);
    const topLevels = await Promise.all(children.reverse().map((id) => this.topLevel(id)));
    return topLevels.filter((topLevel) => topLevel !== undefined);
  }

  topLevel(id: number): Promise<TopLevel | undefined> {
    return this.#topLevel(id).catch(ignoreXError);
  }

  /** The window, its parent, and so on up to the child of the root. */
  async ancestry(window: number): Promise<number[]> {
    if (window === 0 || window === this.#connection.root) return [];
    const { parent } = await this.#connection.request(this.#connection.x.QueryTree, window);
    return [window, ...(await this.ancestry(parent))];
  }

  /** Searches these windows and their descendants, breadth first. */
  async descendant(
    windows: number[],
    matches: (id: number) => boolean | Promise<boolean>,
  ): Promise<number | undefined> {
    const found = windows[(await Promise.all(windows.map(matches))).indexOf(true)];
    if (found !== undefined || windows.length === 0) return found;
    const trees = await Promise.all(windows.map((id) => this.#connection.request(this.#connection.x.QueryTree, id)));
    return this.descendant(
      trees.flatMap(({ children }) => children),
      matches,
    );
  }

  async #topLevel(id: number): Promise<TopLevel | undefined> {
    const connection = this.#connection;
    const { x, atoms } = connection;
    const { mapState, klass, overrideRedirect } = await connection.request(x.GetWindowAttributes, id);
    if (mapState !== VIEWABLE || klass !== INPUT_OUTPUT) return undefined;
    const [{ xPos, yPos, width, height, borderWidth }, [type]] = await Promise.all([
      connection.request(x.GetGeometry, id),
      connection.propertyNumbers(id, '_NET_WM_WINDOW_TYPE'),
    ]);
    // Managers and toolkits keep tiny windows out of sight, to park the focus or hold a grab.
    if ((width <= 1 && height <= 1) || xPos + width <= 0 || yPos + height <= 0) return undefined;
    const rect = { x: xPos, y: yPos, width: width + 2 * borderWidth, height: height + 2 * borderWidth };
    if (!overrideRedirect) return { id, rect, kind: 'frame' };
    if (type === atoms._NET_WM_WINDOW_TYPE_TOOLTIP) return { id, rect, kind: 'tooltip' };
    const isOverlay = type === atoms._NET_WM_WINDOW_TYPE_NOTIFICATION || type === atoms._NET_WM_WINDOW_TYPE_DOCK;
    return { id, rect, kind: isOverlay ? 'overlay' : 'menu' };
  }
}
