import { Deadline } from '../../../../core/deadline.ts';
import type { Rect } from '../../../../core/geometry.ts';
import { around } from '../../../../perception/layout/boxes.ts';
import type { Accessible } from '../../atspi/accessible.ts';
import type { Registry } from '../../atspi/registry.ts';
import { type Frame, framesOf } from '../../atspi/tree/frame.ts';
import { requireCapability } from '../../capability.ts';
import type { Compositor } from '../compositor.ts';
import type { SessionBus } from '../transport/bus.ts';
import { hwndOf, type Scene, type Shell, type ShellWindow, type Surface } from './shell.ts';

const SHELL = { destination: 'org.gnome.Shell', path: '/org/gnome/Shell', interface: 'org.gnome.Shell' };
const NEEDS_EXTENSION = {
  supported: false,
  reason: "GNOME lets only a Shell extension activate, move or close a window, and Deskhand's is not running.",
  remedy: 'Click a part of the window that shows, or ask the person to run `deskhand install gnome` and log in again.',
} as const;
const ACCESSIBLE_ONLY = {
  supported: false,
  reason: 'Only windows that show and have an accessibility tree are listed. `deskhand install gnome` adds the rest.',
} as const;
const READ_MS = 15_000;
/** The Shell does not translate these names. */
const WINDOW_ACTOR = /^(Wayland|X11) window$/;
/** Below the stage: the UI group, the window group, a window's actor. */
const ACTOR_DEPTH = 4;
/** The most that a shadow adds to a window's width or height, and that a title bar and border drawn for it do. */
const MAX_MARGINS = 140;

interface Candidate extends Frame {
  processId: number;
  active: boolean;
  modal: boolean;
}

/**
 * GNOME with nothing installed. The Shell's accessibility tree has each window's rectangle but no name, and a program's
 * has the name and the size but no position. A window is listed only where the two can be paired beyond doubt.
 */
export class GnomeAccessibleWindows implements Shell {
  readonly capabilities = { listAll: ACCESSIBLE_ONLY, setBounds: NEEDS_EXTENSION, setState: NEEDS_EXTENSION };
  readonly hidesOverlays = true;
  readonly #compositor: Compositor;
  readonly #bus: SessionBus;
  readonly #registry: Registry;
  /** The frame that each actor was once seen to be. */
  #pairs = new Map<string, string>();
  #group: Accessible | undefined;

  constructor(compositor: Compositor, bus: SessionBus, registry: Registry) {
    this.#compositor = compositor;
    this.#bus = bus;
    this.#registry = registry;
  }

  async scene(): Promise<Scene> {
    using deadline = new Deadline(READ_MS);
    const shellProcess = this.#compositor.wire.socket.peerProcess;
    const processes = (await this.#registry.processes(deadline)).filter((each) => each !== shellProcess);
    const [actors, candidates, inOverview] = await Promise.all([
      this.#actors(shellProcess, deadline),
      Promise.all(processes.map((each) => this.#candidatesOf(each, deadline).catch(() => []))),
      this.#bus.property<boolean>(SHELL, 'OverviewActive'),
    ]);
    const paired = this.#pair(actors, candidates.flat());
    const layers = actors.map((actor) => layerOf(actor, paired.get(actor.id)));
    if (inOverview) return { layers: [opaque(around(await this.#compositor.outputs())), ...layers] };
    const active = [...paired.values()].find((each) => each.active && !each.popup);
    return { layers, focused: active && hwndOf(active.accessible.id) };
  }

  async command(hwnd: number): Promise<void> {
    if ((await this.scene()).focused !== hwnd) requireCapability(NEEDS_EXTENSION);
  }

  #pair(actors: Actor[], candidates: Candidate[]): Map<string, Candidate> {
    const paired = new Map<string, Candidate>();
    const free = new Set(candidates);
    const pair = (actor: Actor | undefined, candidate: Candidate | undefined) => {
      if (actor && candidate && free.delete(candidate)) paired.set(actor.id, candidate);
    };
    const open = () => actors.filter(({ id }) => !paired.has(id));
    for (const actor of actors) {
      pair(
        actor,
        candidates.find(({ accessible }) => accessible.id === this.#pairs.get(actor.id)),
      );
    }
    for (const fits of [fitsExactly, fitsWithMargins]) {
      for (const candidate of [...free].sort((a, b) => Number(b.active) - Number(a.active))) {
        const [first, second] = open().filter((actor) => fits(actor.rect, candidate.extents));
        if (!first) continue;
        const isAlone = !second && [...free].filter(({ extents }) => fits(first.rect, extents)).length === 1;
        // The window with the focus is the one in front.
        if (isAlone || (candidate.active && first === actors[0])) pair(first, candidate);
      }
    }
    this.#pairs = new Map([...paired].map(([id, { accessible }]) => [id, accessible.id]));
    return paired;
  }

  async #candidatesOf(processId: number, deadline: Deadline): Promise<Candidate[]> {
    const frames = await Promise.all((await this.#registry.applicationsOf(processId, deadline)).map(framesOf));
    return Promise.all(
      frames.flat().map(async (frame) => {
        const states = await frame.accessible.states();
        return { ...frame, processId, active: states.has('active'), modal: states.has('modal') };
      }),
    );
  }

  /** Front to back. */
  async #actors(shellProcess: number, deadline: Deadline): Promise<Actor[]> {
    this.#group ??= await windowGroup(await this.#registry.applicationsOf(shellProcess, deadline));
    const actors = await Promise.all(
      ((await this.#group?.children()) ?? []).map(async (actor) => {
        const [name, states, rect] = await Promise.all([actor.text('Name'), actor.states(), actor.extents()]);
        const xwayland = name.startsWith('X11');
        return WINDOW_ACTOR.test(name) && states.has('visible') ? [{ id: actor.id, rect, xwayland }] : [];
      }),
    );
    return actors.flat().reverse();
  }
}

interface Actor {
  id: string;
  rect: Rect;
  xwayland: boolean;
}

/** The parent of the windows' actors. It can be told only once it has one. */
async function windowGroup(roots: Accessible[]): Promise<Accessible | undefined> {
  let level = roots;
  for (let depth = 0; depth < ACTOR_DEPTH; depth++) {
    level = (await Promise.all(level.map((each) => each.children()))).flat();
    const names = await Promise.all(level.map((each) => each.text('Name')));
    const actor = level[names.findIndex((name) => WINDOW_ACTOR.test(name))];
    if (actor) return actor.parent();
  }
  return undefined;
}

const opaque = (rect: Rect): Surface => ({ kind: 'opaque', rect, processId: 0 });

function fitsExactly(actor: Rect, extents: Rect): boolean {
  return actor.width === extents.width && actor.height === extents.height;
}

function fitsWithMargins(actor: Rect, extents: Rect): boolean {
  return [actor.width - extents.width, actor.height - extents.height].every((more) => more >= 0 && more <= MAX_MARGINS);
}

function layerOf({ rect: surface, xwayland }: Actor, frame: Candidate | undefined): ShellWindow | Surface {
  if (!frame) return opaque(surface);
  const { processId, extents, accessible, modal } = frame;
  if (frame.popup) return { kind: 'popup', rect: surface, processId };
  const { width, height } = extents;
  const side = Math.round((surface.width - width) / 2);
  // GTK 4 leaves out its shadow, and Qt its title bar.
  const top = accessible.program.qt ? surface.height - height - side : Math.round((surface.height - height) / 2);
  const client = { x: surface.x + side, y: surface.y + top, width, height };
  const state = { visible: true, minimized: false, maximized: false, modal, xwayland };
  const window = accessible.program.qt ? surface : client;
  return { hwnd: hwndOf(accessible.id), title: frame.name, ...state, window, client, processId, className: '' };
}
