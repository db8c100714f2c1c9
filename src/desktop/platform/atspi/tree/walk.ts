import type { Deadline } from '../../../../core/deadline.ts';
import { centerOf, intersection, type Rect } from '../../../../core/geometry.ts';
import { inReadingOrder } from '../../../../perception/element.ts';
import type { Accessible } from '../accessible.ts';
import { ariaRole, ROLE } from '../roles.ts';
import {
  asField,
  isLoneParagraph,
  listedChildren,
  markDropDown,
  mayShowAnyway,
  shiftInto,
} from '../toolkits/libreoffice.ts';
import { widgetsOn } from '../toolkits/qt-widgets.ts';
import { cellsInView } from './cells.ts';
import { type CommonProperties, contentOf, textOf } from './content.ts';
import type { Node, WalkContext } from './node.ts';
import { sheetCells } from './sheet.ts';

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
    const showing = states.has(program.gtk4 ? 'visible' : 'showing');
    if (!showing && !(await mayShowAnyway(accessible, states, context))) return undefined;
    const placeUnknown = !showing && context.listsOnlyInView;

    const [given, extents] = await Promise.all([accessible.role(), accessible.extents()]);
    const shift = program.gtk4 || program.qt || context.document ? undefined : shiftInto(context.box, extents);
    const view = shift ? { ...context.view, x: context.view.x - shift.x, y: context.view.y - shift.y } : context.view;
    const inView = placeUnknown ? view : this.#isPopup(extents) ? extents : intersection(extents, view);
    // A page with no tab drawn, and a web element with no box of its own, still have children that show.
    const doesNotClip =
      ariaRole(given) === 'tab' || (context.document === ROLE.webDocument && ariaRole(given) !== 'document');
    if (!inView && !doesNotClip) return undefined;

    // Nothing more is asked of what is not in view: asking a deleted chart for its name can crash LibreOffice.
    const [name, count] = await Promise.all([accessible.text('Name'), accessible.childCount()]);
    const number = (await isLoneParagraph(accessible, given, context)) ? ROLE.entry : given;
    // In GTK 3 the item that opens a menu is that menu. Closed, it still has dozens of items.
    const opens = ariaRole(number) === 'menu' && name !== '' && /^menu(bar|item)?$/.test(context.parent?.role ?? '');
    const closed = opens && !program.gtk4 && !states.has('selected');
    const role = opens ? 'menuitem' : ariaRole(number);
    const common = { accessible, role: number, name, states, rect: inView ?? { ...extents, width: 0, height: 0 } };
    const isTreeView = !program.qt && !program.gtk4 && !context.document && states.has('managesDescendants');
    const inside: WalkContext = {
      ...context,
      view: POPUP_OWNER_ROLES.has(role) ? UNCLIPPED : doesNotClip ? view : common.rect,
      parent: { id, role, number },
      listsOnlyInView: context.listsOnlyInView || (number === ROLE.textDocument && states.has('managesDescendants')),
      box: count === 1 && number === ROLE.panel ? extents : undefined,
      treeView: isTreeView ? id : context.treeView,
      document: role === 'document' ? number : context.document,
    };
    const sheet = role === 'table' && context.document === ROLE.spreadsheet;
    const leaf = count === 0 || closed || LEAF_ROLES.has(role) || number === ROLE.password;
    const [content, children] = await Promise.all([
      contentOf(common),
      sheet
        ? sheetCells(accessible, common.rect, states.has('focused'), context.route).then(inReadingOrder)
        : leaf
          ? []
          : this.#childrenOf(common, count, inside),
    ]);
    const node: Node = {
      accessible,
      id,
      ...content,
      ...(opens && { role }),
      rect: common.rect,
      children,
      shift,
      placeUnknown,
    };
    if (sheet) node.sheet = true;
    if (role === 'cell' && context.treeView) node.cachedBy = context.treeView;
    if (number !== given) Object.assign(node, asField(node, context));
    if (closed && context.parent?.role !== 'menubar') node.states.push('collapsed');
    if (!inView) return children.length > 0 ? { ...node, role: 'generic', name: '' } : undefined;
    return withIdAndText(node, common, context);
  }

  async #childrenOf(common: CommonProperties, count: number, context: WalkContext): Promise<Node[]> {
    const { accessible, states, rect } = common;
    const listed = count <= (states.has('managesDescendants') ? MAX_CELLS_LISTED : MAX_CHILDREN_LISTED);
    const children = await (listed ? listedChildren(common, count) : cellsInView(accessible, rect));
    const qtCell = accessible.program.qt && states.has('managesDescendants');
    const widgets = qtCell ? await widgetsOn(accessible, children) : [];
    const nodes = await Promise.all([
      ...children.map((child) => this.#read(child, { ...context, qtCell })),
      ...widgets.map((widget) => this.#read(widget, { ...context, qtCell: false })),
    ]);
    const showing = await withoutHiddenPages(nodes.filter((node) => node !== undefined));
    await markDropDown(showing, children);
    // Toolkits list a grid's children in the order in which they were made, or in its reverse.
    return context.document === ROLE.webDocument || context.listsOnlyInView ? showing : inReadingOrder(showing);
  }
}

async function withIdAndText(node: Node, common: CommonProperties, { parent, qtCell }: WalkContext): Promise<Node> {
  if (qtCell) {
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
