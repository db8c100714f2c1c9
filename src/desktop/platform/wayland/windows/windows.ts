import { isDeepStrictEqual } from 'node:util';
import type { Deadline } from '../../../../core/deadline.ts';
import { DeskhandError } from '../../../../core/error.ts';
import { contains, type Point, type Rect } from '../../../../core/geometry.ts';
import { SUPPORTED } from '../../capability.ts';
import { launch, listApplications } from '../../freedesktop/launch.ts';
import type { DesktopWindow, Hit, Popup, WindowAction, Windows } from '../../platform.ts';
import { ancestorProcesses, ProcessTree, processName } from '../../procfs.ts';
import type { Compositor } from '../compositor.ts';
import type { Shell, ShellWindow, Surface } from './shell.ts';

/** How long a program gets to follow a command. It may also refuse, as with a size below its minimum. */
const FOLLOW_MS = 2_000;
const POLL_MS = 10;
/** GNOME's portal connects through a socket that the Shell makes, so its windows carry the Shell's process id. */
const PORTAL_PROGRAM = /^(xdg-desktop-por|gnome-shell$)/;
const NO_EVENTS = { supported: false, reason: 'Wayland does not report changes to windows.' } as const;

type Layer = DesktopWindow | Surface;
const isWindow = (layer: Layer): layer is DesktopWindow => 'hwnd' in layer;

export class WaylandWindows implements Windows {
  readonly applications = listApplications;
  readonly launch = launch;
  readonly #compositor: Compositor;
  readonly #shell: Shell;
  readonly #processes = new ProcessTree();
  /** Callers in one tick share one reading. */
  #reading: Promise<{ layers: Layer[]; focused?: number }> | undefined;

  constructor(compositor: Compositor, shell: Shell) {
    this.#compositor = compositor;
    this.#shell = shell;
  }

  get capabilities(): Windows['capabilities'] {
    return { ...this.#shell.capabilities, launch: SUPPORTED, events: NO_EVENTS };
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
    await this.#shell.command(hwnd, { action: 'activate' });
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
    await this.#shell.command(hwnd, { action: 'place', rect });
    await followed(async () => isDeepStrictEqual((await this.find(hwnd))?.window, rect), deadline);
  }

  setState(hwnd: number, action: WindowAction): Promise<void> {
    return this.#shell.command(hwnd, { action });
  }

  async eventCount(): Promise<number> {
    throw new DeskhandError('unavailable', NO_EVENTS.reason);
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

  #scene() {
    if (!this.#reading) {
      setImmediate(() => {
        this.#reading = undefined;
      });
      this.#reading = this.#shell.scene().then(({ layers, focused }) => ({
        focused,
        layers: layers.map((layer) =>
          'hwnd' in layer ? withoutConsentDialog({ ...layer, processName: processName(layer.processId) }) : layer,
        ),
      }));
    }
    return this.#reading;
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
