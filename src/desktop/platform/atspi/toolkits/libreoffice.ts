// Where LibreOffice's own toolkit, which lies inside GTK, says what is not so. Each rule goes by the tree's shape.
import type { Point, Rect } from '../../../../core/geometry.ts';
import type { Accessible } from '../accessible.ts';
import { ariaRole, ROLE, type States } from '../roles.ts';
import type { CommonProperties } from '../tree/content.ts';
import type { Node, WalkContext } from '../tree/node.ts';

/** LibreOffice denies that some things show: their extents then decide, or their being listed at all. */
export async function mayShowAnyway(accessible: Accessible, states: States, context: WalkContext): Promise<boolean> {
  // Its formula bar calls itself defunct for good. A paragraph that was read beyond the view misses being scrolled in.
  if (states.has('defunct') || context.listsOnlyInView) return true;
  // The frozen rows of a sheet are a document of their own.
  if (context.parent?.number === ROLE.spreadsheet) return ariaRole(await accessible.role()) === 'table';
  return context.parent?.number === ROLE.scrollPane && (await accessible.role()) === ROLE.spreadsheet;
}

/** What calls itself defunct gives its children only one by one. */
export async function listedChildren({ accessible, states }: CommonProperties, count: number): Promise<Accessible[]> {
  if (!states.has('defunct')) return accessible.children();
  const children = await Promise.all(Array.from({ length: count }, (_, at) => accessible.child(at)));
  return children.filter((child) => child !== undefined);
}

/** An editable paragraph that is not part of a text document is a field: a formula bar, or a cell's editor. */
export async function isLoneParagraph(
  accessible: Accessible,
  role: number,
  { document }: WalkContext,
): Promise<boolean> {
  return (
    role === ROLE.paragraph &&
    (document ?? ROLE.spreadsheet) === ROLE.spreadsheet &&
    accessible.implements('EditableText')
  );
}

/** A formula bar's paragraph says that it is read-only until it is used, and from then on that it has the focus. */
export function asField({ states }: Node, { document }: WalkContext): Partial<Node> {
  const untrue = document === undefined ? ['readonly', 'focused'] : [];
  return { paragraphField: true, multiline: false, states: states.filter((state) => !untrue.includes(state)) };
}

/**
 * An only child that is as large as its box fills it, wherever it says that it is. Where one toolkit lies inside
 * another, as in LibreOffice, the inner one may not know of the outer one's menu bar.
 */
export function shiftInto(box: Rect | undefined, { x, y, width, height }: Rect): Point | undefined {
  if (box?.width !== width || box.height !== height || (box.x === x && box.y === y)) return undefined;
  return { x: box.x - x, y: box.y - y };
}

/** LibreOffice builds a drop-down list of a hidden one, a button, and an entry that shows if text can be typed. */
export async function markDropDown(showing: Node[], children: Accessible[]): Promise<void> {
  const button = showing.find(({ role, name }) => role === 'button' && name === '');
  if (children.length !== 3 || !button) return;
  const roles = await Promise.all(children.map(async (child) => ariaRole(await child.role())));
  if (roles.toSorted().join() !== 'button,combobox,textbox') return;
  const typed = (await children[roles.indexOf('textbox')]?.states())?.has('showing');
  const open = button.states.includes('pressed');
  button.states = [
    ...button.states.filter((state) => state !== 'pressed'),
    ...(open ? ['expanded'] : typed ? ['collapsed'] : []),
  ];
  if (!typed) Object.assign(button, { role: 'combobox', valueDrawn: true });
}
