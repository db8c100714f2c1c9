import type { Deadline } from '../../../core/deadline.ts';
import type { Accessibility, Control, DesktopWindow, Platform } from '../platform.ts';
import { frameFor, framesOf } from './frame.ts';
import { Placing } from './placing.ts';
import { Registry } from './registry.ts';
import { type Node, Walk } from './walk.ts';

const MOST_REMEMBERED = 50_000;

type Popups = NonNullable<Platform['popups']>;
type Placed = Control & Pick<Node, 'accessible'>;

/** The accessibility trees of Linux programs, read over AT-SPI. */
export class AtSpi implements Accessibility {
  readonly #registry: Registry;
  readonly #popups: Popups;
  /** Where each control was last seen. */
  readonly #parents = new Map<string, string>();

  /** `announcedAddress` gives the root window's AT_SPI_BUS property. */
  constructor(announcedAddress: () => Promise<string | undefined>, popups: Popups) {
    this.#registry = new Registry(announcedAddress);
    this.#popups = popups;
  }

  controls(window: DesktopWindow, deadline: Deadline): Promise<Control[] | undefined> {
    return deadline.race(this.#read(window, deadline));
  }

  async control(window: DesktopWindow, id: string, deadline: Deadline): Promise<Placed | undefined> {
    const find = async (route?: Set<string>) =>
      (await this.#read(window, deadline, route))?.find((each) => each.id === id);
    // Whether a control shows, and how much of it, depends on all that it lies in, but on little else.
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

  async #read(window: DesktopWindow, deadline: Deadline, way?: Set<string>): Promise<Placed[] | undefined> {
    const applications = await this.#registry.applicationsOf(window.processId, deadline);
    const frames = (await Promise.all(applications.map(framesOf))).flat();
    const frame = frameFor(window, frames);
    if (!frame) return undefined;
    const { gtk4 } = frame.accessible.program;
    const placing = Placing.of(frame, window, gtk4 ? await this.#popups() : []);
    // GTK 4's hidden pages show themselves only beside their siblings.
    const route = gtk4 ? undefined : way;
    const walk = new Walk(deadline, (extents) => placing.popupOf(extents) !== undefined);
    const root = await walk.from(frame.accessible, route);
    // After the window, since a menu of its menu bar is a pop-up too, and is better read in its place.
    const popups = frames.filter((each) => each.popup && each !== frame);
    const open = await Promise.all(popups.map((popup) => walk.from(popup.accessible, route)));

    if (this.#parents.size > MOST_REMEMBERED) this.#parents.clear();
    const flatten = ({ children, ...node }: Node, depth: number, parent: string, around: Placing): Placed[] => {
      this.#parents.set(node.id, parent);
      const here = around.within(node.rect);
      const inside = children.flatMap((child) => flatten(child, depth + 1, node.id, here));
      return [{ ...node, depth, rect: here.toDesktop(node.rect) }, ...inside];
    };
    const tops = [...open, ...(root?.children ?? [])].filter((node) => node !== undefined);
    return tops.flatMap((node) => flatten(node, 0, frame.accessible.id, placing));
  }
}
