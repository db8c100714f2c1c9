import type { Rect } from '../../../core/geometry.ts';
import { type Link, unlessGone } from './link.ts';

export const VIEWABLE = 2;
const INPUT_OUTPUT = 1;

/** A child of the root window that is showing. */
export interface Layer {
  id: number;
  rect: Rect;
  /** `frame`: a program's window, with what the manager has put around it. `sign`: a notification or a bar. */
  kind: 'frame' | 'menu' | 'tooltip' | 'sign';
}

/** How the server's windows lie in and over each other. Any of them can vanish between two requests. */
export class Tree {
  readonly #link: Link;

  constructor(link: Link) {
    this.#link = link;
  }

  /** Programs' top-level windows, front to back. */
  async clients(): Promise<number[]> {
    const link = this.#link;
    const [all, stacked] = await Promise.all([
      link.numbers(link.root, '_NET_CLIENT_LIST'),
      link.numbers(link.root, '_NET_CLIENT_LIST_STACKING'),
    ]);
    // xfwm4 leaves a window out of the second list until there is another to stack it against.
    if (all.length > 0) return [...new Set([...stacked, ...all])].reverse();
    // Some managers keep no list, but all of them mark the windows that they have framed.
    const marked = async (id: number) => (await link.numbers(id, 'WM_STATE')).length > 0;
    const [layers, managed] = await Promise.all([this.layers(), this.managed()]);
    const frames = layers.filter(({ kind }) => kind === 'frame');
    const inside = await Promise.all(frames.map(({ id }) => this.descendant([id], marked).catch(unlessGone)));
    return frames.flatMap(({ id }, at) => inside[at] ?? (managed ? [] : id));
  }

  /** Whether a manager that follows EWMH is running. One that has ended leaves its properties, but not its window. */
  async managed(): Promise<boolean> {
    const link = this.#link;
    const [check] = await link.numbers(link.root, '_NET_SUPPORTING_WM_CHECK');
    return check !== undefined && (await link.ask(link.x.GetGeometry, check).catch(unlessGone)) !== undefined;
  }

  /** Front to back. */
  async layers(): Promise<Layer[]> {
    const { children } = await this.#link.ask(this.#link.x.QueryTree, this.#link.root);
    const layers = await Promise.all(children.reverse().map((id) => this.layer(id)));
    return layers.filter((layer) => layer !== undefined);
  }

  layer(id: number): Promise<Layer | undefined> {
    return this.#layer(id).catch(unlessGone);
  }

  /** The window, its parent, and so on up to the child of the root. */
  async lineage(window: number): Promise<number[]> {
    if (window === 0 || window === this.#link.root) return [];
    const { parent } = await this.#link.ask(this.#link.x.QueryTree, window);
    return [window, ...(await this.lineage(parent))];
  }

  /** The first of these windows that matches, or else of their children, and so on. */
  async descendant(
    windows: number[],
    matches: (id: number) => boolean | Promise<boolean>,
  ): Promise<number | undefined> {
    const found = windows[(await Promise.all(windows.map(matches))).indexOf(true)];
    if (found !== undefined || windows.length === 0) return found;
    const trees = await Promise.all(windows.map((id) => this.#link.ask(this.#link.x.QueryTree, id)));
    return this.descendant(
      trees.flatMap(({ children }) => children),
      matches,
    );
  }

  async #layer(id: number): Promise<Layer | undefined> {
    const link = this.#link;
    const { x, atoms } = link;
    const { mapState, klass, overrideRedirect } = await link.ask(x.GetWindowAttributes, id);
    if (mapState !== VIEWABLE || klass !== INPUT_OUTPUT) return undefined;
    const [{ xPos, yPos, width, height, borderWidth }, [type]] = await Promise.all([
      link.ask(x.GetGeometry, id),
      link.numbers(id, '_NET_WM_WINDOW_TYPE'),
    ]);
    // Managers and toolkits keep tiny windows out of sight, to park the focus or hold a grab.
    if ((width <= 1 && height <= 1) || xPos + width <= 0 || yPos + height <= 0) return undefined;
    const rect = { x: xPos, y: yPos, width: width + 2 * borderWidth, height: height + 2 * borderWidth };
    if (!overrideRedirect) return { id, rect, kind: 'frame' };
    if (type === atoms._NET_WM_WINDOW_TYPE_TOOLTIP) return { id, rect, kind: 'tooltip' };
    const isSign = type === atoms._NET_WM_WINDOW_TYPE_NOTIFICATION || type === atoms._NET_WM_WINDOW_TYPE_DOCK;
    return { id, rect, kind: isSign ? 'sign' : 'menu' };
  }
}
