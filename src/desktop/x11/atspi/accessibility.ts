import type { Deadline } from '../../../call/deadline.ts';
import type { Rect } from '../../../pictures/bitmap.ts';
import type { Accessibility, Control, DesktopWindow } from '../../backend.ts';
import { frameFor, framesOf, toDesktop } from './frame.ts';
import { Registry } from './registry.ts';
import { type Node, Walk } from './walk.ts';

type Placed = Control & Pick<Node, 'accessible'>;

/** The accessibility trees of Linux programs, read over AT-SPI. */
export class AtSpi implements Accessibility {
  readonly #registry: Registry;

  /** `announcedAddress` gives the root window's AT_SPI_BUS property. */
  constructor(announcedAddress: () => Promise<string | undefined>) {
    this.#registry = new Registry(announcedAddress);
  }

  controls(window: DesktopWindow, deadline: Deadline): Promise<Control[] | undefined> {
    return deadline.race(this.#read(window, deadline));
  }

  async control(window: DesktopWindow, id: string, deadline: Deadline): Promise<Placed | undefined> {
    // Whether a control shows, and how much of it, depends on all that it lies in.
    return (await deadline.race(this.#read(window, deadline)))?.find((control) => control.id === id);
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

  async #read(window: DesktopWindow, deadline: Deadline): Promise<Placed[] | undefined> {
    const applications = await this.#registry.applicationsOf(window.processId, deadline);
    const frames = (await Promise.all(applications.map(framesOf))).flat();
    const frame = frameFor(window, frames);
    if (!frame) return undefined;
    const walk = new Walk(deadline);
    const place = toDesktop(frame, window);
    const controls = flatten((await walk.read(frame.accessible))?.children ?? [], 0, place);
    // After the window, since a menu of its menu bar is a pop-up too, and is better read in its place.
    const popups = frames.filter((each) => each.popup && each !== frame);
    const open = await Promise.all(popups.map((popup) => walk.read(popup.accessible)));
    return [
      ...flatten(
        open.filter((node) => node !== undefined),
        0,
        place,
      ),
      ...controls,
    ];
  }
}

function flatten(nodes: Node[], depth: number, place: (rect: Rect) => Rect): Placed[] {
  return nodes.flatMap(({ children, ...node }) => [
    { ...node, depth, rect: place(node.rect) },
    ...flatten(children, depth + 1, place),
  ]);
}
