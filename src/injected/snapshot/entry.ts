import { clip, quote } from '../../core/text.ts';
import type { Zone } from '../../elements/budget.ts';
import { normalizeWhiteSpace } from '../../elements/text.ts';
import { idOf } from '../dom/ids.ts';
import { itemTitleOf } from '../dom/items.ts';
import { hasClickListener } from '../dom/listeners.ts';
import { nameOf } from '../dom/names.ts';
import { FIELDS, roleOf } from '../dom/roles.ts';
import { renderedText } from '../dom/text.ts';
import type { PageLine } from '../protocol.ts';
import { describe } from './describe.ts';
import { regionOf } from './naming/namesakes.ts';

/** A snapshot line with its DOM node: its element or, for text, the block that contains it. */
export interface Entry extends Omit<PageLine, 'id'> {
  node: Element;
  zone: Zone;
  /** It was appended to the baseline later, so its position must not be used to detect a move. */
  late?: boolean;
  /** The other elements whose lines read the same. */
  namesakes?: Element[];
}

/** Roles that snapshots have assigned to elements without one, such as `clickable`. */
const assignedRoles = new WeakMap<Element, string>();

export const MAX_LENGTH = { name: 300, value: 500, row: 1000 };

/** Assigns the element an id, so call it only for lines that are sent. `whole` leaves long text uncut. */
export function lineOf({ node, late: _late, namesakes, ...line }: Entry, whole = false): PageLine {
  const sent: PageLine = line;
  if (line.role && node.isConnected) sent.id = idOf(node);
  if (line.role && !roleOf(node)) assignedRoles.set(node, line.role);
  const region = namesakes && regionOf(node, namesakes);
  if (region) sent.states = [...(line.states ?? []), `in=${quote(region)}`];
  if (whole) return sent;
  if (line.role) sent.name = clip(line.name, line.role === 'row' ? MAX_LENGTH.row : MAX_LENGTH.name);
  if (line.value) sent.value = clip(line.value, MAX_LENGTH.value);
  return sent;
}

const fallbackRole = (element: Element) =>
  hasClickListener(element) || getComputedStyle(element).cursor === 'pointer' ? 'clickable' : 'generic';

/** A single line for any element, for use in a result or an error. */
export function lineForElement(element: Element, withItemTitle = false): PageLine {
  const role = roleOf(element) ?? assignedRoles.get(element);
  const description = role
    ? describe(element, role)
    : { role: fallbackRole(element), name: nameOf(element, role), states: [] };
  if (!description.name && !FIELDS.has(role ?? '')) {
    description.name = normalizeWhiteSpace(renderedText(element).slice(0, 400));
  }
  description.name = clip(description.name, 80);
  const itemTitle = withItemTitle && itemTitleOf(element);
  const states = itemTitle && itemTitle !== description.name ? [`in=${quote(itemTitle)}`] : [];
  return lineOf({ ...description, states: [...description.states, ...states], depth: 0, zone: 'view', node: element });
}
