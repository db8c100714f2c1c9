import type { Deadline } from '../../../call/deadline.ts';
import { inReadingOrder } from '../../../perception/element.ts';
import { centerOf, intersection, type Rect } from '../../../pictures/bitmap.ts';
import type { Control } from '../../backend.ts';
import type { Accessible } from './accessible.ts';
import { cellsInView } from './cells.ts';
import { contentOf, textOf } from './content.ts';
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
  parentRole?: string;
  /** In a web page the order of the tree is the order of reading, and a child may lie outside its parent. */
  inPage: boolean;
}

/** One reading of a tree. The questions about all of a level are in flight together. */
export class Walk {
  readonly #deadline: Deadline;
  readonly #visited = new Set<string>();

  constructor(deadline: Deadline) {
    this.#deadline = deadline;
  }

  async read(accessible: Accessible, place: Place = { view: ANYWHERE, inPage: false }): Promise<Node | undefined> {
    this.#deadline.check();
    if (this.#visited.has(accessible.id) || this.#visited.size >= MOST_VISITS) return undefined;
    this.#visited.add(accessible.id);
    const states = await accessible.states();
    if (!states.has(accessible.program.gtk4 ? 'visible' : 'showing')) return undefined;

    const [number, extents, name, count] = await Promise.all([
      accessible.role(),
      accessible.extents(),
      accessible.text('Name'),
      accessible.childCount(),
    ]);
    // In GTK 3 the item that opens a menu is that menu.
    const opens = ariaRole(number) === 'menu' && /^menu(bar)?$/.test(place.parentRole ?? '') && name !== '';
    const role = opens ? 'menuitem' : ariaRole(number);
    const inView = intersection(extents, place.view);
    // A page with no tab drawn, and an element with no box of its own, still have children that show.
    if (!inView && role !== 'tab' && !place.inPage) return undefined;
    const rect = inView ?? { ...extents, width: 0, height: 0 };

    const inside: Place = {
      view: OPENERS.has(role) ? ANYWHERE : role === 'tab' || (place.inPage && role !== 'document') ? place.view : rect,
      parentRole: opens ? 'menu' : role,
      inPage: place.inPage || number === ROLE.webDocument,
    };
    // A closed menu has dozens of items, and none of them shows.
    const closed = opens && !accessible.program.gtk4 && !states.has('selected');
    const leaf = count === 0 || closed || LEAVES.has(role) || number === ROLE.password;
    const listed = count <= (states.has('managesDescendants') ? MOST_CELLS_LISTED : MOST_CHILDREN_LISTED);
    const basics = { accessible, role: number, name, states, rect };
    const [content, children] = await Promise.all([
      contentOf(basics),
      leaf ? [] : this.#readAll(listed ? accessible.children() : cellsInView(accessible, rect), inside),
    ]);
    const node = { accessible, id: accessible.id, ...content, rect, children };
    if (!inView) return children.length > 0 ? { ...node, role: 'generic', name: '' } : undefined;
    if (opens) return { ...node, role };
    // Firefox and LibreOffice keep a paragraph's text in the paragraph; Chromium repeats it in children.
    const unsaid = PROSE.has(node.role) && name === '' && !children.some((child) => PROSE.has(child.role));
    return unsaid ? { ...node, name: (await textOf(basics)) ?? '' } : node;
  }

  async #readAll(children: Promise<Accessible[]>, place: Place): Promise<Node[]> {
    const nodes = await Promise.all((await children).map((child) => this.read(child, place)));
    const showing = await withoutHiddenPages(nodes.filter((node) => node !== undefined));
    // Toolkits list a grid's children in the order in which they were made, or in its reverse.
    return place.inPage ? showing : inReadingOrder(showing);
  }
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
