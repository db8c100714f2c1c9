import { LRUCache } from 'lru-cache';
import type { Deadline } from '../../../core/deadline.ts';
import { SUPPORTED } from '../capability.ts';
import type { Accessibility, Control, DesktopWindow, Popup } from '../platform.ts';
import { frameFor, framesOf } from './frame.ts';
import { Registry, type RegistryOptions } from './registry.ts';
import { Transform } from './transform.ts';
import { type Node, TreeWalk } from './walk.ts';

const MAX_CACHED_PARENTS = 50_000;

/** What AT-SPI needs from the display server's platform. */
interface AtSpiOptions extends RegistryOptions {
  popups(): Promise<Popup[]>;
}

type AtSpiControl = Control & Pick<Node, 'accessible'>;

/** The accessibility trees of Linux programs, read over AT-SPI. */
export class AtSpi implements Accessibility {
  readonly capabilities = { focus: SUPPORTED };
  readonly #registry: Registry;
  readonly #popups: AtSpiOptions['popups'];
  /** The id of each control's parent when it was last read. */
  readonly #parents = new LRUCache<string, string>({ max: MAX_CACHED_PARENTS });

  constructor(options: AtSpiOptions) {
    this.#registry = new Registry(options);
    this.#popups = options.popups;
  }

  controls(window: DesktopWindow, deadline: Deadline): Promise<Control[] | undefined> {
    return deadline.race(this.#read(window, deadline));
  }

  async control(window: DesktopWindow, id: string, deadline: Deadline): Promise<AtSpiControl | undefined> {
    const find = async (route?: Set<string>) =>
      (await this.#read(window, deadline, route))?.find((each) => each.id === id);
    // A control's visibility and clipping depend on its ancestors, so read only those first, and the whole tree if that
    // fails.
    const route = new Set([id]);
    for (const each of route) route.add(this.#parents.get(each) ?? each);
    return (await deadline.race(find(route))) ?? deadline.race(find());
  }

  async focus(window: DesktopWindow, id: string, deadline: Deadline): Promise<boolean> {
    const accessible = (await this.control(window, id, deadline))?.accessible;
    if (!accessible) return false;
    await deadline.race(accessible.grabFocus());
    return (await deadline.race(accessible.states())).has('focused');
  }

  close(): void {
    this.#registry.close();
  }

  async #read(window: DesktopWindow, deadline: Deadline, ancestors?: Set<string>): Promise<AtSpiControl[] | undefined> {
    const applications = await this.#registry.applicationsOf(window.processId, deadline);
    const frames = (await Promise.all(applications.map(framesOf))).flat();
    const frame = frameFor(window, frames);
    if (!frame) return undefined;
    const { gtk4 } = frame.accessible.program;
    const transform = Transform.of(frame, window, gtk4 ? await this.#popups() : []);
    // In GTK 4 a hidden page can be recognised only by comparing it with its siblings, so the whole tree is read.
    const route = gtk4 ? undefined : ancestors;
    const walk = new TreeWalk(deadline, (extents) => transform.popupOf(extents) !== undefined);
    const root = await walk.from(frame.accessible, route);
    // Read pop-ups after the window, so that a menu of the menu bar keeps its place in the window's tree.
    const popups = frames.filter((each) => each.popup && each !== frame);
    const open = await Promise.all(popups.map((popup) => walk.from(popup.accessible, route)));

    const flatten = ({ children, ...node }: Node, depth: number, parent: string, around: Transform): AtSpiControl[] => {
      this.#parents.set(node.id, parent);
      const here = around.within(node.rect);
      const inside = children.flatMap((child) => flatten(child, depth + 1, node.id, here));
      return [{ ...node, depth, rect: here.toDesktop(node.rect) }, ...inside];
    };
    const tops = [...open, ...(root?.children ?? [])].filter((node) => node !== undefined);
    return tops.flatMap((node) => flatten(node, 0, frame.accessible.id, transform));
  }
}
