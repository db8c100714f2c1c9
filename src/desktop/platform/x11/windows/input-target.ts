import type { Point } from '../../../../core/geometry.ts';
import type { Hit } from '../../platform.ts';
import { ignoreXError, type XConnection } from '../connection.ts';
import type { WindowList } from './list.ts';
import type { WindowTree } from './tree.ts';

const POINTER_ROOT = 1;
const ALREADY_GRABBED = 1;

/**
 * Finds the window that would get input. An open menu grabs all input, whatever has the focus or is under the pointer.
 */
export class InputTarget {
  readonly #connection: XConnection;
  readonly #tree: WindowTree;
  readonly #windows: WindowList;

  constructor(connection: XConnection, tree: WindowTree, windows: WindowList) {
    this.#connection = connection;
    this.#tree = tree;
    this.#windows = windows;
  }

  async forKeys(): Promise<number | undefined> {
    const connection = this.#connection;
    const [clients, { focus }, { child }, grabber] = await Promise.all([
      this.#tree.clients(),
      connection.request(connection.x.GetInputFocus),
      connection.request(connection.x.QueryPointer, connection.root),
      this.#keyboardGrabber(),
    ]);
    const chain = (await this.#tree.ancestry(focus === POINTER_ROOT ? child : focus).catch(ignoreXError)) ?? [];
    const holder =
      focus === POINTER_ROOT ? await this.#clientInFrame(child, clients) : chain.find((id) => clients.includes(id));
    if (holder && (grabber ?? connection.root) === connection.root) return holder;
    const popup = grabber ?? (await this.#tree.topLevel(chain.at(-1) ?? 0))?.id;
    return popup && ([holder ?? 0, ...clients].find((id) => this.#sameClient(id, popup)) ?? popup);
  }

  async forClick({ x, y }: Point): Promise<Hit | undefined> {
    const connection = this.#connection;
    const [clients, { child }, grabber = connection.root, pointerGrab] = await Promise.all([
      this.#tree.clients(),
      connection.request(connection.x.TranslateCoordinates, connection.root, connection.root, x, y),
      this.#keyboardGrabber(),
      connection.request(connection.x.GrabPointer, connection.window, 0, 0, 1, 1, 0, 0, 0),
    ]);
    const framed = await this.#clientInFrame(child, clients);
    const diverted = grabber !== connection.root && !this.#sameClient(grabber, framed ?? child);
    const receiver = diverted ? grabber : (framed ?? child);
    if (receiver === 0) return undefined;
    const processId = (await this.#windows.processOf(receiver).catch(ignoreXError)) ?? 0;
    if (receiver === framed) return { hwnd: framed, processId, grabbed: pointerGrab === ALREADY_GRABBED };
    return { processId, tooltip: (await this.#tree.topLevel(receiver))?.kind === 'tooltip' };
  }

  async #clientInFrame(frame: number, clients: number[]): Promise<number | undefined> {
    return frame === 0 ? undefined : this.#tree.descendant([frame], (id) => clients.includes(id)).catch(ignoreXError);
  }

  /** The open menu that has grabbed the keyboard; the root window if the grab has no menu, as with a desktop shell. */
  async #keyboardGrabber(): Promise<number | undefined> {
    const connection = this.#connection;
    // A grab by an unmapped window always fails, and its status shows whether another client has the keyboard.
    if ((await connection.request(connection.x.GrabKeyboard, connection.window, 0, 0, 1, 1)) !== ALREADY_GRABBED)
      return undefined;
    return (await this.#tree.topLevels()).find(({ kind }) => kind === 'menu')?.id ?? connection.root;
  }

  #sameClient(a: number, b: number): boolean {
    return ((a ^ b) & ~this.#connection.setup.resource_mask) === 0;
  }
}
