// Changes a list item by item, so that the comments in it stay. JSONC and TOML write a list of strings alike.

/** An item, and where it stands in the text. */
export interface ListItem {
  value: unknown;
  start: number;
  end: number;
}

const COMMENT = String.raw`(?:#|\/\/)[^\r\n]*|\/\*[^]*?\*\/`;
/** Between two items there is nothing but white space, comments and one comma. */
const COMMA_OR_COMMENT = new RegExp(`${COMMENT}|,`, 'g');

/** `text` with `wanted` in the list whose brackets are at `open` and `close`. */
export function editList(text: string, [open, close]: [number, number], items: ListItem[], wanted: string[]): string {
  const gapBefore = (index: number) =>
    text.slice(items[index - 1]?.end ?? open + 1, items[index]?.start ?? close).replace(COMMA_OR_COMMENT, dropComma);
  let inside = '';
  let done = 0;
  // Each comma goes straight after its item, ahead of any comment.
  const take = (literal: string) => literal + (++done < wanted.length ? ',' : '');
  const addUpTo = (end: number) => wanted.slice(done, end).map((value) => take(JSON.stringify(value)));
  const places = placesOf(items, wanted);
  for (const [index, { start, end }] of items.entries()) {
    const place = places[index];
    const gap = gapBefore(index);
    const isLastKept = places.slice(index + 1).every((each) => each === undefined);
    if (place === undefined) inside += gap.trim() === '' ? '' : gap;
    else {
      const written = [...addUpTo(place), take(text.slice(start, end)), ...(isLastKept ? addUpTo(wanted.length) : [])];
      inside += gap + written.join(' ');
    }
  }
  inside += addUpTo(wanted.length).join(' ') + gapBefore(items.length);
  return text.slice(0, open + 1) + inside + text.slice(close);
}

const dropComma = (found: string) => (found === ',' ? '' : found);

/** For each item, its index in `wanted`, keeping their order. Undefined for one that goes. */
function placesOf(items: ListItem[], wanted: string[]): (number | undefined)[] {
  let next = 0;
  return items.map(({ value }) => {
    const place = wanted.indexOf(value as string, next);
    if (place < 0) return undefined;
    next = place + 1;
    return place;
  });
}
