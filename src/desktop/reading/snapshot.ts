import { DeskhandError } from '../../core/error.ts';
import { clip, quote } from '../../core/text.ts';
import { type Line, renderLine } from '../../elements/line.ts';
import { holdsText } from '../../elements/search.ts';
import { inRows, type SeenElement } from '../../perception/element.ts';
import { type DesktopContext, nameOf } from '../context.ts';
import type { Control, DesktopWindow } from '../platform/platform.ts';
import { Layers } from './layers.ts';
import { type Entry, isRow } from './outline.ts';
import { DesktopRefs } from './refs.ts';
import { type Sighting, seeWindow } from './sighting.ts';
import { tracer } from './trace.ts';
import { noTree, readTree } from './tree.ts';

export const SEEN_ROLES: Record<SeenElement['kind'], string> = {
  text: 'text',
  button: 'button',
  input: 'textbox',
  icon: 'img',
};

export interface SnapshotRequest {
  hwnd?: number;
  find?: string;
  ocr?: boolean;
  max_chars: number;
}

/** A window in the format of a page's snapshot. */
export async function snapshot(desktop: DesktopContext, request: SnapshotRequest): Promise<string> {
  const { hwnd, find, ocr } = request;
  const [window, layers] = await Promise.all([
    hwnd === undefined ? desktop.frontWindow() : desktop.window(hwnd),
    Layers.of(desktop),
  ]);
  if (!window)
    throw new DeskhandError('not_found', 'No window is showing.', 'desktop_windows_list shows minimized ones too.');
  const { entries, unread, trouble } = ocr ? noTree(layers, window) : await readTree(desktop, layers, window);
  if (trouble) desktop.call.notices.push(`Its controls could not be read. ${trouble}`);
  const described = controlLines(desktop, window, entries, request).map(renderLine);
  const { sightings } = await seeWindow(desktop, layers, window, unread);
  const seen = seenLines(desktop, sightings, find).map(renderLine);

  const heading = `Window ${nameOf(window)}${entries.length === 0 ? ', by text recognition' : ''}`;
  if (entries.length > 0 && seen.length > 0) seen.unshift('By text recognition:');
  const nothing =
    find === undefined ? 'No text was found in it.' : `Nothing that shows in it holds ${quote(clip(find, 120))}.`;
  return [heading, ...(described.length + seen.length > 0 ? [...described, ...seen] : [nothing])].join('\n');
}

function controlLines(
  desktop: DesktopContext,
  window: DesktopWindow,
  entries: Entry[],
  { find, max_chars }: SnapshotRequest,
): Line[] {
  const refs = desktop.app.use(DesktopRefs);
  // One long document must leave room for the rest of the window.
  const longest = Math.max(200, max_chars >> 2);
  const sought = (text = '') => find === undefined || holdsText(text, find, true);
  const linesOf = (entry: Entry, depth: number, inMatch: boolean, parentRole = ''): Line[] => {
    const { control, role, name } = entry;
    const matches = inMatch || sought(name) || sought(control.value);
    // A row is of use only as a whole.
    const whole = matches || (isRow(role, parentRole) && entry.children.some((child) => sought(child.name)));
    const ref = role !== 'text' ? refs.forControl(window, entry) : undefined;
    const inside = entry.children.flatMap((child) => linesOf(child, depth + 1, whole, role));
    if (!matches && inside.length === 0) return [];
    const matchingLines = find !== undefined && control.value?.split('\n').filter(sought).join('\n');
    const value = clip(matchingLines || fromView(control, longest), longest) || undefined;
    return [
      {
        depth,
        ref,
        role: role === 'text' ? undefined : role,
        name: clip(name, longest),
        value,
        states: control.states,
      },
      ...inside,
    ];
  };
  return entries.flatMap((entry) => linesOf(entry, 0, false));
}

/** A value that is too long to show whole loses what has scrolled out of view first. */
function fromView({ value = '', inViewFrom = 0 }: Control, longest: number): string {
  if (value.length <= longest || inViewFrom === 0) return value;
  return `…${value.slice(Math.min(inViewFrom, value.length - longest + 1))}`;
}

function seenLines(desktop: DesktopContext, sightings: Sighting[], find: string | undefined): Line[] {
  const trace = tracer(sightings);
  const refs = desktop.app.use(DesktopRefs);
  // An icon's line would say nothing; desktop_perceive gives its place.
  const worded = sightings.filter(({ text, kind }) => text || kind === 'input');
  const rows = [...Map.groupBy(worded, ({ layer }) => layer).values()].flatMap((ofLayer) => inRows(ofLayer));
  // As in a table, the first of a row holds the others: a field stands under its label, and a price under its item.
  return rows
    .filter((row) => find === undefined || row.some(({ text }) => holdsText(text, find)))
    .flatMap((row) =>
      row.map((each, at) => ({
        depth: Math.min(at, 1),
        ref: refs.forSighting(each, trace(each)),
        role: SEEN_ROLES[each.kind],
        name: each.text,
      })),
    );
}
