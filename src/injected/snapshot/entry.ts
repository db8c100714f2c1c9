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

/** A snapshot line that still knows where it came from: its element, or the block that its text is in. */
export interface Entry extends Omit<PageLine, 'id'> {
  node: Element;
  zone: Zone;
  /** It was read later than the lines around it, so its place among them says nothing. */
  late?: boolean;
}

/** The roles that snapshots have given to elements that have none. */
const givenRoles = new WeakMap<Element, string>();

export const MAX_LENGTH = { name: 300, value: 500, row: 1000 };

/** Numbers the element, so call it only for lines that are sent. `whole` leaves long text uncut. */
export function lineOf({ node, late: _late, ...line }: Entry, whole = false): PageLine {
  const sent: PageLine = line;
  if (line.role && node.isConnected) sent.id = idOf(node);
  if (line.role && !roleOf(node)) givenRoles.set(node, line.role);
  if (whole) return sent;
  if (line.role) sent.name = clip(line.name, line.role === 'row' ? MAX_LENGTH.row : MAX_LENGTH.name);
  if (line.value) sent.value = clip(line.value, MAX_LENGTH.value);
  return sent;
}

const plainRole = (element: Element) =>
  hasClickListener(element) || getComputedStyle(element).cursor === 'pointer' ? 'clickable' : 'generic';

/** Any element on a line of its own, as an answer or an error names it. */
export function lineForElement(element: Element, withCaption = false): PageLine {
  const role = roleOf(element) ?? givenRoles.get(element);
  const description = role
    ? describe(element, role)
    : { role: plainRole(element), name: nameOf(element, role), states: [] };
  if (!description.name && !FIELDS.has(role ?? '')) {
    description.name = normalizeWhiteSpace(renderedText(element).slice(0, 400));
  }
  description.name = clip(description.name, 80);
  const caption = withCaption && itemTitleOf(element);
  const states = caption && caption !== description.name ? [`in=${quote(caption)}`] : [];
  return lineOf({ ...description, states: [...description.states, ...states], depth: 0, zone: 'view', node: element });
}
