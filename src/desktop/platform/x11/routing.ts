import type { Point } from '../../../core/geometry.ts';
import type { Hit } from '../platform.ts';
import { type Link, unlessGone } from './link.ts';
import type { Tree } from './tree.ts';
import type { Windows } from './windows.ts';

const POINTER_ROOT = 1;
const ALREADY_GRABBED = 1;

/** Where input would go. An open menu takes it all for its program, whatever has the focus or lies under the pointer. */
export class Routing {
  readonly #link: Link;
  readonly #tree: Tree;
  readonly #windows: Windows;

  constructor(link: Link, tree: Tree, windows: Windows) {
    this.#link = link;
    this.#tree = tree;
    this.#windows = windows;
  }

  async ofKeys(): Promise<number | undefined> {
    const link = this.#link;
    const [clients, { focus }, { child }, grabber] = await Promise.all([
      this.#tree.clients(),
      link.ask(link.x.GetInputFocus),
      link.ask(link.x.QueryPointer, link.root),
      this.#grabber(),
    ]);
    const line = (await this.#tree.lineage(focus === POINTER_ROOT ? child : focus).catch(unlessGone)) ?? [];
    const holder =
      focus === POINTER_ROOT ? await this.#framedBy(child, clients) : line.find((id) => clients.includes(id));
    if (holder && (grabber ?? link.root) === link.root) return holder;
    const popup = grabber ?? (await this.#tree.layer(line.at(-1) ?? 0))?.id;
    return popup && ([holder ?? 0, ...clients].find((id) => this.#oneProgram(id, popup)) ?? popup);
  }

  async ofClick({ x, y }: Point): Promise<Hit | undefined> {
    const link = this.#link;
    const [clients, { child }, grabber = link.root] = await Promise.all([
      this.#tree.clients(),
      link.ask(link.x.TranslateCoordinates, link.root, link.root, x, y),
      this.#grabber(),
    ]);
    const framed = await this.#framedBy(child, clients);
    const diverted = grabber !== link.root && !this.#oneProgram(grabber, framed ?? child);
    const receiver = diverted ? grabber : (framed ?? child);
    if (receiver === 0) return undefined;
    const processId = (await this.#windows.processOf(receiver).catch(unlessGone)) ?? 0;
    if (receiver === framed) return { hwnd: framed, processId };
    return { processId, tooltip: (await this.#tree.layer(receiver))?.kind === 'tooltip' };
  }

  async #framedBy(frame: number, clients: number[]): Promise<number | undefined> {
    return frame === 0 ? undefined : this.#tree.descendant([frame], (id) => clients.includes(id)).catch(unlessGone);
  }

  /** The open menu that holds the keyboard; the root where something holds it that shows none, such as a shell. */
  async #grabber(): Promise<number | undefined> {
    const link = this.#link;
    // A window that is not shown cannot get the keyboard, so this only tells whether someone else holds it.
    if ((await link.ask(link.x.GrabKeyboard, link.window, 0, 0, 1, 1)) !== ALREADY_GRABBED) return undefined;
    return (await this.#tree.layers()).find(({ kind }) => kind === 'menu')?.id ?? link.root;
  }

  #oneProgram(a: number, b: number): boolean {
    return ((a ^ b) & ~this.#link.setup.resource_mask) === 0;
  }
}
