import type { Deadline } from '../../../core/deadline.ts';
import { centerOf, intersection, type Rect } from '../../../core/geometry.ts';
import { inReadingOrder } from '../../../perception/element.ts';
import type { Control } from '../platform.ts';
import type { Accessible } from './accessible.ts';
import { cellsInUse, cellsInView } from './cells.ts';
import { type Basics, contentOf, textOf } from './content.ts';
import { ariaRole, ROLE } from './vocabulary.ts';

const MOST_VISITS = 30_000;
/** With more children than this, a table is searched by place; any other control, with more than the second. */
const MOST_CELLS_LISTED = 200;
const MOST_CHILDREN_LISTED = 10_000;

/** Nothing inside these says more than they do. */
const LEAVES = new Set(['separator', 'scrollbar', 'slider', 'progressbar', 'meter', 'spinbutton']);
/** What these open lies outside their own box, and may lie outside the window. */
const OPENERS = new Set(['menu', 'menuitem', 'combobox']);
const PROSE = new Set(['paragraph', 'heading', 'text', 'listitem', 'cell']);
const ANYWHERE: Rect = { x: -(2 ** 20), y: -(2 ** 20), width: 2 ** 21, height: 2 ** 21 };

/** A control that is showing. Its `rect` is the part that is in view, in the program's own units. */
export interface Node extends Omit<Control, 'depth'> {
  accessible: Accessible;
  children: Node[];
}

interface Place {
  view: Rect;
  parent?: { id: string; role: string };
  /** The role of the nearest document around it. */
  document?: number;
  foundByPlace?: boolean;
  /** The ids on the way to the one control that is wanted, where the rest is not. */
  route?: ReadonlySet<string>;
}

/** One reading of a tree. The questions about all of a level are in flight together. */
export class Walk {
  readonly #deadline: Deadline;
  readonly #isPopup: (extents: Rect) => boolean;
  readonly #visited = new Set<string>();

  /** `isPopup` tells a control that has a window of its own, and so is not confined to its parent. */
  constructor(deadline: Deadline, isPopup: (extents: Rect) => boolean) {
    this.#isPopup = isPopup;
    this.#deadline = deadline;
  }

  from(root: Accessible, route?: ReadonlySet<string>): Promise<Node | undefined> {
    return this.#read(root, { view: ANYWHERE, route });
  }

  async #read(accessible: Accessible, place: Place): Promise<Node | undefined> {
    const { id, program } = accessible;
    this.#deadline.check();
    if (this.#visited.has(id) || this.#visited.size >= MOST_VISITS || place.route?.has(id) === false) return undefined;
    this.#visited.add(id);
    const states = await accessible.states();
    if (!states.has(program.gtk4 ? 'visible' : 'showing')) return undefined;

    const [number, extents, name, count] = await Promise.all([
      accessible.role(),
      accessible.extents(),
      accessible.text('Name'),
      accessible.childCount(),
    ]);
    // In GTK 3 the item that opens a menu is that menu. Closed, it still has dozens of items.
    const opens = ariaRole(number) === 'menu' && name !== '' && /^menu(bar|item)?$/.test(place.parent?.role ?? '');
    const closed = opens && !program.gtk4 && !states.has('selected');
    const role = opens ? 'menuitem' : ariaRole(number);
    const inView = this.#isPopup(extents) ? extents : intersection(extents, place.view);
    // A page with no tab drawn, and a web element with no box of its own, still have children that show.
    const holdsNothingIn = role === 'tab' || (place.document === ROLE.webDocument && role !== 'document');
    if (!inView && !holdsNothingIn) return undefined;

    const basics = { accessible, role: number, name, states, rect: inView ?? { ...extents, width: 0, height: 0 } };
    const inside: Place = {
      ...place,
      view: OPENERS.has(role) ? ANYWHERE : holdsNothingIn ? place.view : basics.rect,
      parent: { id, role },
      document: role === 'document' ? number : place.document,
    };
    const leaf = count === 0 || closed || LEAVES.has(role) || number === ROLE.password;
    const [content, children] = await Promise.all([
      contentOf(basics),
      leaf ? [] : this.#childrenOf(basics, count, inside),
    ]);
    const node = { accessible, id, ...content, ...(opens && { role }), rect: basics.rect, children };
    if (closed && place.parent?.role !== 'menubar') node.states.push('collapsed');
    if (!inView) return children.length > 0 ? { ...node, role: 'generic', name: '' } : undefined;
    return completed(node, basics, place);
  }

  async #childrenOf({ accessible, states, rect }: Basics, count: number, place: Place): Promise<Node[]> {
    const listed = count <= (states.has('managesDescendants') ? MOST_CELLS_LISTED : MOST_CHILDREN_LISTED);
    let children = await (listed ? accessible.children() : cellsInView(accessible, rect));
    if (!listed && place.document === ROLE.spreadsheet) children = await cellsInUse(children);
    const nodes = await Promise.all(children.map((child) => this.#read(child, { ...place, foundByPlace: !listed })));
    const showing = await withoutHiddenPages(nodes.filter((node) => node !== undefined));
    // Toolkits list a grid's children in the order in which they were made, or in its reverse.
    return place.document === ROLE.webDocument ? showing : inReadingOrder(showing);
  }
}

async function completed(node: Node, basics: Basics, { document, parent, foundByPlace }: Place): Promise<Node> {
  // A spreadsheet's cell is named by its address, and is a new object each time that it is asked for.
  if (document === ROLE.spreadsheet && node.role === 'cell') {
    return { ...node, id: `${parent?.id} ${node.name}`, value: await textOf(basics) };
  }
  // So is what Qt finds at a place.
  if (foundByPlace && node.accessible.program.qt) {
    return { ...node, id: `${parent?.id} ${await node.accessible.indexInParent()} ${node.role}` };
  }
  // Firefox and LibreOffice keep a paragraph's text in the paragraph; Chromium repeats it in children.
  const unsaid = PROSE.has(node.role) && node.name === '' && !node.children.some((child) => PROSE.has(child.role));
  return unsaid ? { ...node, name: (await textOf(basics)) ?? '' } : node;
}

/** In GTK 4 a page that was once in front still counts as visible there, but no longer covers its own middle. */
async function withoutHiddenPages(siblings: Node[]): Promise<Node[]> {
  if (!siblings[0]?.accessible.program.gtk4) return siblings;
  const shows = await Promise.all(
    siblings.map((node) => {
      const stacked = siblings.some((other) => other !== node && intersection(other.rect, node.rect));
      return !stacked || node.accessible.covers(centerOf(node.rect));
    }),
  );
  return siblings.filter((_, at) => shows[at]);
}
