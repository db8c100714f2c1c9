import type { Deadline } from '../../../core/deadline.ts';
import { centerOf, intersection, type Rect } from '../../../core/geometry.ts';
import { inReadingOrder } from '../../../perception/element.ts';
import type { Control } from '../platform.ts';
import type { Accessible } from './accessible.ts';
import { cellsInUse, cellsInView } from './cells.ts';
import { type CommonProperties, contentOf, textOf } from './content.ts';
import { ariaRole, ROLE } from './roles.ts';

const MAX_VISITS = 30_000;
/** A table with more children than this is read by hit testing. Other controls use the next limit. */
const MAX_CELLS_LISTED = 200;
const MAX_CHILDREN_LISTED = 10_000;

/** The children of these roles add no information. */
const LEAF_ROLES = new Set(['separator', 'scrollbar', 'slider', 'progressbar', 'meter', 'spinbutton']);
/** The pop-ups of these roles lie outside the control's rectangle, and may lie outside the window. */
const POPUP_OWNER_ROLES = new Set(['menu', 'menuitem', 'combobox']);
const TEXT_ROLES = new Set(['paragraph', 'heading', 'text', 'listitem', 'cell']);
const UNCLIPPED: Rect = { x: -(2 ** 20), y: -(2 ** 20), width: 2 ** 21, height: 2 ** 21 };

/** A control that is showing. Its `rect` is the part that is in view, in the program's own units. */
export interface Node extends Omit<Control, 'depth'> {
  accessible: Accessible;
  children: Node[];
}

interface WalkContext {
  view: Rect;
  parent?: { id: string; role: string };
  /** The role of the nearest document around it. */
  document?: number;
  foundByHitTest?: boolean;
  /** Set to read only one control: its id and those of its ancestors. */
  route?: ReadonlySet<string>;
}

/** One traversal of a tree. The calls for all nodes of a level are sent concurrently. */
export class TreeWalk {
  readonly #deadline: Deadline;
  readonly #isPopup: (extents: Rect) => boolean;
  readonly #visited = new Set<string>();

  /** `isPopup` recognises a control that has its own window, and so is not clipped to its parent. */
  constructor(deadline: Deadline, isPopup: (extents: Rect) => boolean) {
    this.#isPopup = isPopup;
    this.#deadline = deadline;
  }

  from(root: Accessible, route?: ReadonlySet<string>): Promise<Node | undefined> {
    return this.#read(root, { view: UNCLIPPED, route });
  }

  async #read(accessible: Accessible, context: WalkContext): Promise<Node | undefined> {
    const { id, program } = accessible;
    this.#deadline.check();
    if (this.#visited.has(id) || this.#visited.size >= MAX_VISITS || context.route?.has(id) === false) return undefined;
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
    const opens = ariaRole(number) === 'menu' && name !== '' && /^menu(bar|item)?$/.test(context.parent?.role ?? '');
    const closed = opens && !program.gtk4 && !states.has('selected');
    const role = opens ? 'menuitem' : ariaRole(number);
    const inView = this.#isPopup(extents) ? extents : intersection(extents, context.view);
    // A page with no tab drawn, and a web element with no box of its own, still have children that show.
    const doesNotClip = role === 'tab' || (context.document === ROLE.webDocument && role !== 'document');
    if (!inView && !doesNotClip) return undefined;

    const common = { accessible, role: number, name, states, rect: inView ?? { ...extents, width: 0, height: 0 } };
    const inside: WalkContext = {
      ...context,
      view: POPUP_OWNER_ROLES.has(role) ? UNCLIPPED : doesNotClip ? context.view : common.rect,
      parent: { id, role },
      document: role === 'document' ? number : context.document,
    };
    const leaf = count === 0 || closed || LEAF_ROLES.has(role) || number === ROLE.password;
    const [content, children] = await Promise.all([
      contentOf(common),
      leaf ? [] : this.#childrenOf(common, count, inside),
    ]);
    const node = { accessible, id, ...content, ...(opens && { role }), rect: common.rect, children };
    if (closed && context.parent?.role !== 'menubar') node.states.push('collapsed');
    if (!inView) return children.length > 0 ? { ...node, role: 'generic', name: '' } : undefined;
    return withIdAndText(node, common, context);
  }

  async #childrenOf(
    { accessible, states, rect }: CommonProperties,
    count: number,
    context: WalkContext,
  ): Promise<Node[]> {
    const listed = count <= (states.has('managesDescendants') ? MAX_CELLS_LISTED : MAX_CHILDREN_LISTED);
    let children = await (listed ? accessible.children() : cellsInView(accessible, rect));
    if (!listed && context.document === ROLE.spreadsheet) children = await cellsInUse(children);
    const nodes = await Promise.all(
      children.map((child) => this.#read(child, { ...context, foundByHitTest: !listed })),
    );
    const showing = await withoutHiddenPages(nodes.filter((node) => node !== undefined));
    // Toolkits list a grid's children in the order in which they were made, or in its reverse.
    return context.document === ROLE.webDocument ? showing : inReadingOrder(showing);
  }
}

async function withIdAndText(
  node: Node,
  common: CommonProperties,
  { document, parent, foundByHitTest }: WalkContext,
): Promise<Node> {
  // A spreadsheet's cell is named by its address, and is a new object each time that it is asked for.
  if (document === ROLE.spreadsheet && node.role === 'cell') {
    return { ...node, id: `${parent?.id} ${node.name}`, value: await textOf(common) };
  }
  // Qt's hit test also returns a new object each time.
  if (foundByHitTest && node.accessible.program.qt) {
    return { ...node, id: `${parent?.id} ${await node.accessible.indexInParent()} ${node.role}` };
  }
  // Firefox and LibreOffice keep a paragraph's text in the paragraph; Chromium repeats it in children.
  const needsText =
    TEXT_ROLES.has(node.role) && node.name === '' && !node.children.some((child) => TEXT_ROLES.has(child.role));
  return needsText ? { ...node, name: (await textOf(common)) ?? '' } : node;
}

/** In GTK 4 a page that was shown once keeps its `visible` state, but no longer contains its own centre point. */
async function withoutHiddenPages(siblings: Node[]): Promise<Node[]> {
  if (!siblings[0]?.accessible.program.gtk4) return siblings;
  const shows = await Promise.all(
    siblings.map((node) => {
      const stacked = siblings.some((other) => other !== node && intersection(other.rect, node.rect));
      return !stacked || node.accessible.contains(centerOf(node.rect));
    }),
  );
  return siblings.filter((_, at) => shows[at]);
}
