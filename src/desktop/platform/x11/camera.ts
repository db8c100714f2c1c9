import type { Extensions, XEvent } from 'x11';
import type { Deadline } from '../../../core/deadline.ts';
import { DeskhandError } from '../../../core/error.ts';
import { intersection, type Rect } from '../../../core/geometry.ts';
import type { Bitmap } from '../../../core/pictures/bitmap.ts';
import { type Link, unlessGone } from './link.ts';
import type { Pixels } from './pixels.ts';
import type { Receipts } from './receipts.ts';
import type { Layer, Tree } from './tree.ts';
import type { Windows } from './windows.ts';

const UNREDIRECT_WINDOW = 3;
const EVERY_RECTANGLE = 0;
const FIRST_PAINT_MS = 2_000;
/** No event says that a program has finished painting; three frames without any must do. */
const QUIET_MS = 50;
const ANIMATION_MS = 400;

/** Takes pictures of the screen, and of windows whether or not they are covered. */
export class Camera {
  readonly #link: Link;
  readonly #tree: Tree;
  readonly #windows: Windows;
  readonly #receipts: Receipts;
  readonly #pixels: Pixels;
  readonly #wayland: boolean;

  constructor(link: Link, tree: Tree, windows: Windows, receipts: Receipts, pixels: Pixels, wayland: boolean) {
    this.#link = link;
    this.#tree = tree;
    this.#windows = windows;
    this.#receipts = receipts;
    this.#pixels = pixels;
    this.#wayland = wayland;
  }

  async screen(region: Rect): Promise<Bitmap> {
    const bitmap = await this.#pixels.read(this.#link.root, region).catch(unlessGone);
    if (bitmap && (!this.#wayland || bitmap.data.some((byte, at) => at % 4 !== 3 && byte !== 0))) return bitmap;
    if (!this.#wayland) throw new DeskhandError('failed', 'The screen changed its size during the picture.');
    const remedy = 'Give the hwnd of an X11 window (desktop_window_screenshot), or log in to an X11 session.';
    throw new DeskhandError('unavailable', 'Wayland does not let X11 programs see the screen.', remedy);
  }

  async window(hwnd: number, deadline: Deadline): Promise<{ bitmap: Bitmap; rect: Rect }> {
    const picture = await this.#window(hwnd, deadline).catch(unlessGone);
    if (picture) return picture;
    throw new DeskhandError('failed', `The window with hwnd ${hwnd} closed or changed during the picture.`);
  }

  async #window(hwnd: number, deadline: Deadline): Promise<{ bitmap: Bitmap; rect: Rect } | undefined> {
    const link = this.#link;
    const [{ window, client }, lineage, layers, screen, compositor] = await Promise.all([
      this.#windows.describe(hwnd),
      this.#tree.lineage(hwnd),
      this.#tree.layers(),
      link.ask(link.x.GetGeometry, link.root),
      link.ask(link.x.GetSelectionOwner, link.atoms._NET_WM_CM_S0),
    ]);
    const depth = layers.findIndex(({ id }) => id === lineage.at(-1));
    const frame = layers[depth];
    const rect = frame && intersection(window, frame.rect);
    if (!frame || !rect) return undefined;
    const above = layers.slice(0, depth);
    const isHidden = ({ x, y, width, height }: Rect) =>
      Math.min(x, y, screen.width - x - width, screen.height - y - height) < 0 ||
      above.some((layer) => intersection(layer.rect, { x, y, width, height }));
    // A compositor shows what a window has painted only some frames later.
    if (!isHidden(rect) && !this.#wayland && compositor === 0) return { bitmap: await this.screen(rect), rect };
    return { bitmap: await this.#offScreen(hwnd, frame, rect, isHidden(client), deadline), rect };
  }

  /** The server keeps no pixels of what is covered, so the window is given a buffer of its own and paints into that. */
  async #offScreen(hwnd: number, frame: Layer, rect: Rect, repaints: boolean, deadline: Deadline): Promise<Bitmap> {
    const link = this.#link;
    const [composite, damage] = await Promise.all([link.extension('composite'), link.extension('damage')]);
    if (!composite || !damage) {
      const cause = 'The window is covered, and this X server lacks the Composite or DAMAGE extension.';
      throw new DeskhandError('unavailable', cause, 'Call desktop_window_activate first.');
    }
    const pixmap = link.x.AllocID();
    const read = () => this.#pixels.read(pixmap, { ...rect, x: rect.x - frame.rect.x, y: rect.y - frame.rect.y });
    try {
      // Under a compositor it has such a buffer already.
      composite.NameWindowPixmap(frame.id, pixmap);
      if (await link.ask(link.x.GetGeometry, pixmap).catch(unlessGone)) return await read();
      composite.RedirectWindow(frame.id, 0);
      try {
        await this.#painted(hwnd, damage, repaints, deadline);
        composite.NameWindowPixmap(frame.id, pixmap);
        return await read();
      } finally {
        // The package's own UnredirectWindow is four bytes short.
        const request = Buffer.from([composite.majorOpcode, UNREDIRECT_WINDOW, ...new Array(10).fill(0)]);
        request.writeUInt32LE(frame.id, 4);
        link.send(request);
      }
    } finally {
      link.x.FreePixmap(pixmap);
      link.x.ReleaseID(pixmap);
    }
  }

  async #painted(hwnd: number, damage: Extensions['damage'], repaints: boolean, deadline: Deadline): Promise<void> {
    const link = this.#link;
    const id = link.x.AllocID();
    const isPaint = (event: XEvent) => event.name === 'DamageNotify' && event.damage === id;
    // The first report only says that the watch has begun.
    let reports = 0;
    const count = (event: XEvent) => isPaint(event) && reports++;
    link.x.on('event', count);
    damage.Create(id, hwnd, EVERY_RECTANGLE);
    try {
      await this.#receipts.fromManager(deadline);
      if (!(await this.#receipts.fromProgram(hwnd, deadline))) {
        throw new DeskhandError('failed', 'The window is covered, and its program is not responding to paint it.');
      }
      // Programs that answer pings paint on a later frame; the others have painted by the time that they rest.
      if (!repaints || !(await this.#receipts.answersPings(hwnd))) return;
      if (reports <= 1) await link.next(isPaint, FIRST_PAINT_MS, deadline);
      const end = performance.now() + ANIMATION_MS;
      while ((await link.next(isPaint, QUIET_MS, deadline)) && performance.now() < end);
      await this.#receipts.fromProgram(hwnd, deadline);
    } finally {
      link.x.off('event', count);
      damage.Destroy(id);
      link.x.ReleaseID(id);
    }
  }
}
