import type { Extensions, XEvent } from 'x11';
import type { Deadline } from '../../../../core/deadline.ts';
import { DeskhandError } from '../../../../core/error.ts';
import { intersection, type Rect } from '../../../../core/geometry.ts';
import type { Bitmap } from '../../../../core/pictures/bitmap.ts';
import { SUPPORTED } from '../../capability.ts';
import type { Capture, Screenshot } from '../../platform.ts';
import { ignoreXError, type XConnection } from '../connection.ts';
import type { Acknowledgements } from '../windows/acknowledgements.ts';
import type { WindowList } from '../windows/list.ts';
import type { TopLevel, WindowTree } from '../windows/tree.ts';
import { ImageReader } from './image-reader.ts';
import { Paints } from './paints.ts';

const UNREDIRECT_WINDOW = 3;
const EVERY_RECTANGLE = 0;
const FIRST_PAINT_MS = 2_000;
/** No event marks the end of painting, so three frames without damage count as the end. */
const QUIET_MS = 50;
const ANIMATION_MS = 400;

const NO_COMPOSITE = {
  supported: false,
  reason: 'The window is covered, and this X server lacks the Composite or DAMAGE extension.',
  remedy: 'Call desktop_window_activate first.',
} as const;

const NO_DAMAGE = { supported: false, reason: 'This X server lacks the DAMAGE extension.' } as const;

/** The server's optional extensions, and whether it is Xwayland. */
type ServerFeatures = Partial<Pick<Extensions, 'shm' | 'composite' | 'damage'>> & { xwayland: boolean };

/** Captures the screen, and windows whether or not they are covered. */
export class X11Capture implements Capture {
  readonly capabilities: Capture['capabilities'];
  readonly #connection: XConnection;
  readonly #tree: WindowTree;
  readonly #windows: WindowList;
  readonly #acknowledgements: Acknowledgements;
  readonly #images: ImageReader;
  readonly #paints: Paints | undefined;
  readonly #server: ServerFeatures;

  constructor(
    connection: XConnection,
    tree: WindowTree,
    windows: WindowList,
    acknowledgements: Acknowledgements,
    server: ServerFeatures,
  ) {
    this.capabilities = {
      coveredWindows: server.composite && server.damage ? SUPPORTED : NO_COMPOSITE,
      paintCount: server.damage ? SUPPORTED : NO_DAMAGE,
    };
    this.#paints = server.damage && new Paints(connection, server.damage);
    this.#connection = connection;
    this.#tree = tree;
    this.#windows = windows;
    this.#acknowledgements = acknowledgements;
    this.#images = new ImageReader(connection, server.shm);
    this.#server = server;
  }

  close(): void {
    this.#images.close();
  }

  async paintCount(hwnd: number): Promise<number> {
    return this.#paints?.count(hwnd) ?? 0;
  }

  async screen(region: Rect): Promise<Bitmap> {
    const bitmap = await this.#images.read(this.#connection.root, region).catch(ignoreXError);
    // Rootless Xwayland has no screen contents: it refuses the request or returns black.
    if (bitmap && (!this.#server.xwayland || bitmap.data.some((byte, at) => at % 4 !== 3 && byte !== 0))) return bitmap;
    if (!this.#server.xwayland) throw new DeskhandError('failed', 'The screen changed its size during the picture.');
    const remedy = 'Give the hwnd of an X11 window (desktop_window_screenshot), or log in to an X11 session.';
    throw new DeskhandError('unavailable', 'Wayland does not let X11 programs see the screen.', remedy);
  }

  async window(hwnd: number, deadline: Deadline): Promise<Screenshot> {
    const picture = await this.#window(hwnd, deadline).catch(ignoreXError);
    if (picture) return picture;
    throw new DeskhandError('failed', `The window with hwnd ${hwnd} closed or changed during the picture.`);
  }

  async #window(hwnd: number, deadline: Deadline): Promise<Screenshot | undefined> {
    const connection = this.#connection;
    const [{ window, client }, ancestry, topLevels, screen, compositor] = await Promise.all([
      this.#windows.describe(hwnd),
      this.#tree.ancestry(hwnd),
      this.#tree.topLevels(),
      connection.request(connection.x.GetGeometry, connection.root),
      connection.request(connection.x.GetSelectionOwner, connection.atoms._NET_WM_CM_S0),
    ]);
    const depth = topLevels.findIndex(({ id }) => id === ancestry.at(-1));
    const frame = topLevels[depth];
    const rect = frame && intersection(window, frame.rect);
    if (!frame || !rect) return undefined;
    const above = topLevels.slice(0, depth);
    const isHidden = ({ x, y, width, height }: Rect) =>
      Math.min(x, y, screen.width - x - width, screen.height - y - height) < 0 ||
      above.some((topLevel) => intersection(topLevel.rect, { x, y, width, height }));
    // A compositor shows what a window has painted only some frames later.
    if (!isHidden(rect) && !this.#server.xwayland && compositor === 0) return { bitmap: await this.screen(rect), rect };
    return { bitmap: await this.#offScreen(hwnd, frame, rect, isHidden(client), deadline), rect };
  }

  /**
   * The server does not keep covered pixels, so the window is redirected to an off-screen pixmap and repaints there.
   */
  async #offScreen(hwnd: number, frame: TopLevel, rect: Rect, repaints: boolean, deadline: Deadline): Promise<Bitmap> {
    const connection = this.#connection;
    const { composite, damage } = this.#server;
    if (!composite || !damage) throw new DeskhandError('unavailable', NO_COMPOSITE.reason, NO_COMPOSITE.remedy);
    const pixmap = connection.x.AllocID();
    const read = () => this.#images.read(pixmap, { ...rect, x: rect.x - frame.rect.x, y: rect.y - frame.rect.y });
    try {
      // Under a compositor the window is redirected already.
      composite.NameWindowPixmap(frame.id, pixmap);
      if (await connection.request(connection.x.GetGeometry, pixmap).catch(ignoreXError)) return await read();
      composite.RedirectWindow(frame.id, 0);
      try {
        await this.#waitForPaint(hwnd, damage, repaints, deadline);
        composite.NameWindowPixmap(frame.id, pixmap);
        return await read();
      } finally {
        // The package's own UnredirectWindow is four bytes short.
        const request = Buffer.from([composite.majorOpcode, UNREDIRECT_WINDOW, ...new Array(10).fill(0)]);
        request.writeUInt32LE(frame.id, 4);
        connection.send(request);
      }
    } finally {
      connection.x.FreePixmap(pixmap);
      connection.x.ReleaseID(pixmap);
    }
  }

  async #waitForPaint(
    hwnd: number,
    damage: Extensions['damage'],
    repaints: boolean,
    deadline: Deadline,
  ): Promise<void> {
    const connection = this.#connection;
    const id = connection.x.AllocID();
    const isPaint = (event: XEvent) => event.name === 'DamageNotify' && event.damage === id;
    // The first DamageNotify is sent when the damage object is created, and is no paint.
    let reports = 0;
    const count = (event: XEvent) => isPaint(event) && reports++;
    connection.x.on('event', count);
    damage.Create(id, hwnd, EVERY_RECTANGLE);
    try {
      await this.#acknowledgements.fromManager(deadline);
      if (!(await this.#acknowledgements.fromProgram(hwnd, deadline))) {
        throw new DeskhandError('failed', 'The window is covered, and its program is not responding to paint it.');
      }
      // Programs that answer pings paint on a later frame. The others have painted by the time that they are idle.
      if (!repaints || !(await this.#acknowledgements.answersPings(hwnd))) return;
      if (reports <= 1) await connection.waitForEvent(isPaint, FIRST_PAINT_MS, deadline);
      const end = performance.now() + ANIMATION_MS;
      while ((await connection.waitForEvent(isPaint, QUIET_MS, deadline)) && performance.now() < end);
      await this.#acknowledgements.fromProgram(hwnd, deadline);
    } finally {
      connection.x.off('event', count);
      damage.Destroy(id);
      connection.x.ReleaseID(id);
    }
  }
}
