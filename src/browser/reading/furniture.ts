// The menus, tool bars, header and footer that every page of a site repeats. The snapshot that comes with an action leaves out
// what the agent has already been shown of them.
import type { DocumentLine } from '../documents/documents.ts';
import type { Tab } from '../tabs/tab.ts';

const LANDMARKS = new Set(['navigation', 'banner', 'contentinfo', 'toolbar']);
/** Fields are always listed, since only a ref may reach them. So are messages. */
const FOLDABLE = new Set([
  undefined,
  ...LANDMARKS,
  ...'link button clickable img heading group list table row menu menubar menuitem'.split(' '),
]);
/** Fewer lines than this are not worth a line that says they are missing. */
const MIN_FOLDED = 6;
const MAX_REMEMBERED = 2000;

const seen = new WeakMap<Tab, { origin: string | undefined; url: string; lines: Set<string> }>();

const keyOf = ({ role, name, value, states = [] }: DocumentLine) =>
  `${role}\0${name}\0${value}\0${states.filter((state) => state === 'pressed' || state === 'disabled')}`;

/** The index ranges of the outermost landmarks' content, and of the bare links that a page without landmarks opens with. */
function rangesIn(lines: DocumentLine[]): [number, number][] {
  const ranges: [number, number][] = [];
  const leading = lines.findIndex(({ role = '', depth }) => depth > 0 || !/^(link|button|clickable|img)$/.test(role));
  if (LANDMARKS.has(lines[leading]?.role ?? '')) ranges.push([0, leading]);
  for (let at = 0; at < lines.length; at++) {
    const { role = '', depth } = lines[at] as DocumentLine;
    if (!LANDMARKS.has(role)) continue;
    const first = at + 1;
    while ((lines[at + 1]?.depth ?? -1) > depth) at++;
    ranges.push([first, at + 1]);
  }
  return ranges;
}

/** Call this with the lines that an answer shows. */
export function rememberFurniture(tab: Tab, shown: DocumentLine[]): void {
  const origin = URL.parse(tab.url)?.origin;
  const known = seen.get(tab);
  const lines = known && known.origin === origin && known.lines.size < MAX_REMEMBERED ? known.lines : new Set<string>();
  for (const [from, to] of rangesIn(shown)) for (const line of shown.slice(from, to)) lines.add(keyOf(line));
  seen.set(tab, { origin, url: tab.url, lines });
}

/** `lines` with one line in place of each landmark's known content. A page that is loaded again is left whole. */
export function foldFurniture(tab: Tab, lines: DocumentLine[]): DocumentLine[] {
  const known = seen.get(tab);
  if (!known || known.url === tab.url || known.origin !== URL.parse(tab.url)?.origin) return lines;
  const result = [...lines];
  for (const [from, to] of rangesIn(lines).reverse()) {
    const kept: DocumentLine[] = [];
    let folded = 0;
    // From the end, so that a line stays if any that is nested in it does.
    for (const line of lines.slice(from, to).reverse()) {
      const holdsKept = (kept.at(-1)?.depth ?? -1) > line.depth;
      if (!holdsKept && !line.gap && FOLDABLE.has(line.role) && known.lines.has(keyOf(line))) folded++;
      else kept.push(line);
    }
    const { depth, zone } = lines[from] ?? { depth: 0, zone: 'view' };
    if (folded >= MIN_FOLDED)
      result.splice(from, to - from, ...kept.reverse(), { depth, zone, name: '', repeated: folded });
  }
  return result;
}
