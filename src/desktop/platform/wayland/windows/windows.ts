import { isDeepStrictEqual } from 'node:util';
import { crc32 } from 'node:zlib';
import type { Deadline } from '../../../../core/deadline.ts';
import { contains, type Point, type Rect } from '../../../../core/geometry.ts';
import { SUPPORTED } from '../../capability.ts';
import { launch, listApplications } from '../../freedesktop/launch.ts';
import type { DesktopWindow, Hit, Popup, WindowAction, Windows } from '../../platform.ts';
import { ancestorProcesses, ProcessTree, processName } from '../../procfs.ts';
import type { Compositor } from '../compositor.ts';
import type { Shell, ShellWindow, Surface, WindowCommand } from './shell.ts';

/** How long a program gets to follow a command. It may also refuse, as with a size below its minimum. */
const FOLLOW_MS = 2_000;
const POLL_MS = 10;
/** GNOME's portal connects through a socket that the Shell makes, so its windows carry the Shell's process id. */
const PORTAL_PROGRAM = /^(xdg-desktop-por|gnome-shell$)/;
/** One step asks for the windows some twenty times. A reading this young is given again, unless input came between. */
const FRESH_MS = 4;

type Layer = DesktopWindow | Surface;
const isWindow = (layer: Layer): layer is DesktopWindow => 'hwnd' in layer;

interface Reading {
  scene: Promise<{ layers: Layer[]; focused?: number }>;
  freshUntil: number;
}

export class WaylandWindows implements Windows {
  readonly applications = listApplications;
  readonly launch = launch;
  readonly #compositor: Compositor;
  readonly #shell: Shell;
  readonly #processes = new ProcessTree();
  #reading: Reading | undefined;

  constructor(compositor: Compositor, shell: Shell) {
    this.#compositor = compositor;
    this.#shell = shell;
  }

  get capabilities(): Windows['capabilities'] {
    return { ...this.#shell.capabilities, launch: SUPPORTED, events: SUPPORTED };
  }

  get hidesPopups(): boolean {
    return this.#shell.hidesPopups ?? false;
  }

  displays() {
    return this.#compositor.displays();
  }

  async list(): Promise<DesktopWindow[]> {
    return (await this.#scene()).layers.filter(isWindow);
  }

  async find(hwnd: number | undefined): Promise<DesktopWindow | undefined> {
    return (await this.list()).find((window) => window.hwnd === hwnd);
  }

  async popups(): Promise<Popup[]> {
    const { layers } = await this.#scene();
    return layers.flatMap((layer) =>
      !isWindow(layer) && layer.kind === 'popup' ? [{ rect: layer.rect, processId: layer.processId }] : [],
    );
  }

  /** The window at that point, if the desktop does not tell whether something else lies over it. */
  async mayBeCoveredAt(point: Point): Promise<ShellWindow | undefined> {
    const layer = this.#shell.hidesOverlays && (await this.#layerAt(point));
    return layer && isWindow(layer) ? layer : undefined;
  }

  async focused(): Promise<number | undefined> {
    return (await this.focusedWindow())?.hwnd;
  }

  async focusedWindow(): Promise<DesktopWindow | undefined> {
    const { layers, focused } = await this.#scene();
    return layers.filter(isWindow).find(({ hwnd }) => hwnd === focused);
  }

  async hitTest(point: Point): Promise<Hit | undefined> {
    const [hit, isCovered] = await Promise.all([this.#layerAt(point), this.#shell.coversPoint?.(point)]);
    if (!hit || isCovered) return undefined;
    const { processId } = hit;
    if (isWindow(hit)) return { hwnd: hit.hwnd, processId };
    return hit.kind === 'opaque' ? undefined : { processId, tooltip: hit.kind === 'tooltip' };
  }

  async ancestorProcesses(processId?: number): Promise<number[]> {
    return ancestorProcesses(processId);
  }

  async activate(hwnd: number, deadline: Deadline): Promise<void> {
    await this.#command(hwnd, { action: 'activate' });
    const isInFront = async () => {
      const window = await this.find(hwnd);
      return !window || (window.visible && (await this.focused()) === hwnd);
    };
    await followed(isInFront, deadline);
  }

  async setBounds(hwnd: number, bounds: Partial<Rect>, deadline: Deadline): Promise<void> {
    const before = (await this.find(hwnd))?.window;
    if (!before) return;
    const { x = before.x, y = before.y, width = before.width, height = before.height } = bounds;
    const rect = { x, y, width, height };
    await this.#command(hwnd, { action: 'place', rect });
    await followed(async () => isDeepStrictEqual((await this.find(hwnd))?.window, rect), deadline);
  }

  setState(hwnd: number, action: WindowAction): Promise<void> {
    return this.#command(hwnd, { action });
  }

  /** No desktop reports events, so this is a checksum of where the windows are. */
  async eventCount(): Promise<number> {
    const { layers, focused } = await this.#scene();
    const places = layers.map((each) => (isWindow(each) ? [each.hwnd, each.visible, each.window] : each.rect));
    return crc32(JSON.stringify([focused, places]));
  }

  async isBusy(processId: number): Promise<boolean> {
    return this.#processes.isBusy(processId);
  }

  async #layerAt(point: Point): Promise<Layer | undefined> {
    const { layers } = await this.#scene();
    return layers.find((each) =>
      isWindow(each) ? each.visible && contains(each.window, point) : contains(each.rect, point),
    );
  }

  /** The windows may have changed since they were last read. */
  forgetScene(): void {
    this.#reading = undefined;
  }

  async #command(hwnd: number, command: WindowCommand): Promise<void> {
    await this.#shell.command(hwnd, command).finally(() => this.forgetScene());
  }

  #scene(): Reading['scene'] {
    if (this.#reading && performance.now() < this.#reading.freshUntil) return this.#reading.scene;
    const scene = this.#shell.scene().then(({ layers, focused }) => {
      reading.freshUntil = performance.now() + FRESH_MS;
      const named = (window: ShellWindow) => ({ ...window, processName: processName(window.processId) });
      return { focused, layers: layers.map((each) => ('hwnd' in each ? withoutConsentDialog(named(each)) : each)) };
    });
    const reading: Reading = { scene, freshUntil: performance.now() + FRESH_MS };
    this.#reading = reading;
    return scene;
  }
}

/**
 * Only the person may answer the portal's questions, so its windows are not listed, and then neither input nor
 * accessibility reaches them. One that belongs to a program's window, such as a file chooser, is that program's dialog.
 */
function withoutConsentDialog(window: DesktopWindow): Layer {
  if (!PORTAL_PROGRAM.test(window.processName) || window.ownerHwnd !== undefined) return window;
  return { kind: 'opaque', rect: window.visible ? window.window : { x: 0, y: 0, width: 0, height: 0 }, processId: 0 };
}

async function followed(isDone: () => Promise<boolean>, deadline: Deadline): Promise<void> {
  const end = performance.now() + FOLLOW_MS;
  while (!(await isDone()) && performance.now() < end) await deadline.sleep(POLL_MS);
}
