// `label`: a field by its name, the label beside it or the title of a group that holds no other; a cell by its column.
import { centerOf, contains, type Rect } from '../../../core/geometry.ts';
import { parseAddress } from '../../../elements/address.ts';
import { TextMatcher } from '../../../elements/matching.ts';
import { isSameRow } from '../../../elements/table.ts';
import { type Match, matchText } from '../../../perception/match.ts';
import { FIELDS, LISTS, TICKS } from '../roles.ts';
import type { Candidate } from './candidates.ts';
import type { Group } from './containers.ts';

/** In heights of the label: how far under it its field may begin, and how far before it its tick may end. */
const MAX_GAP = 2;

export function takesLabel(role: string): boolean {
  return FIELDS.has(role) || TICKS.has(role) || LISTS.has(role) || role === 'cell';
}

/** By the first rule that finds any that `narrow` keeps. */
export function fieldsLabelled(
  all: Candidate[],
  groups: Group[],
  label: string,
  narrow: (matches: Match<Candidate>[]) => Match<Candidate>[],
): Match<Candidate>[] {
  const matcher = new TextMatcher(label);
  const wholly = <T extends Candidate | Group>(items: T[]) =>
    matchText(items, label)
      .filter(({ whole }) => whole)
      .map(({ item }) => item);
  // A toggle button is ticked too, and a spreadsheet's cell is named by its address.
  const isField = ({ role, text, control, column, isValue }: Candidate) =>
    !(isValue && control) &&
    (role === 'cell'
      ? control?.name === text && !column && parseAddress(text)
      : takesLabel(role) || control?.states.includes('pressed'));
  const fields = all.filter(isField);
  const named = wholly(fields.filter(({ isValue }) => !isValue));
  // Only a text with a field beside it counts, or a column's title "Name" would outrank the label "Name:".
  const beside = () => {
    const texts = all.filter(({ role, control }) => role === 'text' || (!control && role === 'button'));
    const labels = texts
      .flatMap((text) => wholly([text]))
      .map((text) => ({ ...text, field: fieldBeside(text, all, fields) }));
    return wholly(labels.filter(({ field }) => field)).flatMap(({ field }) => field ?? []);
  };
  const alone = () =>
    wholly(groups.filter(({ role }) => role !== 'window')).flatMap((group) => {
      const inside = fields.filter(
        ({ role, rect, window }) =>
          FIELDS.has(role) && window?.hwnd === group.window?.hwnd && contains(group.rect, centerOf(rect)),
      );
      return inside.length === 1 ? inside : [];
    });
  const inColumn = () => all.filter(({ column, isValue }) => column && !isValue && matcher.isWhole(column));
  for (const find of [() => named, beside, alone, inColumn]) {
    const found = narrow([...new Set(find())].map((item) => ({ item, rect: item.rect, whole: true })));
    if (found.length > 0) return found;
  }
  return [];
}

function fieldBeside(label: Candidate, all: Candidate[], fields: Candidate[]): Candidate | undefined {
  const { rect } = label;
  const others = all.filter(
    (each) =>
      each !== label &&
      each.window?.hwnd === label.window?.hwnd &&
      !(each.holdsOthers && (each.role === 'document' || contains(each.rect, centerOf(rect)))) &&
      !(each.isValue && each.control),
  );
  const inRow = others
    .filter((each) => contains(each.rect, { x: each.rect.x, y: centerOf(rect).y }) || isSameRow(each.rect, rect))
    .sort((a, b) => a.rect.x - b.rect.x);
  const before = inRow.findLast((each) => each.rect.x < rect.x);
  if (before && TICKS.has(before.role) && before.text === '' && rect.x - rightOf(before.rect) < MAX_GAP * rect.height)
    return before;
  // Recognition takes a drop-down list for a button.
  const isField = (each: Candidate) =>
    fields.includes(each) || (!each.control && each.role === 'button' && /[:：]$/.test(label.text));
  const after = inRow.find((each) => each.rect.x > rect.x);
  const [under] = others
    .filter((each) => each.rect.y > centerOf(rect).y && each.rect.x < rightOf(rect) && rightOf(each.rect) > rect.x)
    .sort((a, b) => a.rect.y - b.rect.y);
  const close = under && under.rect.y - rect.y - rect.height < MAX_GAP * rect.height;
  // A field with a label of its own on its left is not this one's.
  const labelled =
    under &&
    others.some((each) => each.role === 'text' && isSameRow(each.rect, under.rect) && each.rect.x < under.rect.x);
  const below = close && !labelled && (FIELDS.has(under.role) || LISTS.has(under.role)) ? under : undefined;
  // A tall field that stands beside both the label and the field under it is another pane.
  const isPane =
    after &&
    below &&
    after.rect.x >= rightOf(below.rect) &&
    contains(after.rect, { x: after.rect.x, y: centerOf(below.rect).y });
  return after && isField(after) && !(TICKS.has(after.role) && after.text) && !isPane ? after : below;
}

function rightOf({ x, width }: Rect): number {
  return x + width;
}
