import { DeskhandError } from '../../core/error.ts';
import { clip, quote } from '../../core/text.ts';
import { renderZoned, selectLines, type Zone, type ZonedLine } from '../../elements/budget.ts';
import type { Line } from '../../elements/line.ts';
import { holdsText } from '../../elements/search.ts';
import { groupIntoRows } from '../../elements/table.ts';
import type { SeenElement } from '../../perception/element.ts';
import { type DesktopContext, nameOf } from '../context.ts';
import type { Control } from '../platform/accessibility.ts';
import type { DesktopWindow } from '../platform/platform.ts';
import { fingerprinter } from './fingerprint.ts';
import { Layers } from './layers.ts';
import { type Entry, isRow } from './outline.ts';
import { type OcrElement, recogniseWindow } from './recognition.ts';
import { DesktopRefs } from './refs.ts';
import { noTree, readTree } from './tree.ts';

export const OCR_ROLES: Record<SeenElement['kind'], string> = {
  text: 'text',
  button: 'button',
  input: 'textbox',
  icon: 'img',
  checkbox: 'checkbox',
  radio: 'radio',
  cell: 'cell',
  unreadable: 'unreadable',
};

const OCR_HEADING = 'By text recognition:';
/** These come first when a window does not fit in one answer. */
const POPUPS = new Set(['dialog', 'alertdialog', 'alert', 'menu', 'menuitem', 'menuitemcheckbox', 'menuitemradio']);

export interface SnapshotRequest {
  hwnd?: number;
  find?: string;
  ocr?: boolean;
  max_chars: number;
  offset?: number;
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
  const { entries, unread, failure } = ocr ? noTree(layers, window) : await readTree(desktop, layers, window);
  if (failure) desktop.call.notices.push(`Its controls could not be read. ${failure}`);
  const described = controlLines(desktop, window, entries, request);
  const { ocrElements } = await recogniseWindow(desktop, layers, window, unread);
  const ocrLines = recognisedLines(desktop, ocrElements, find);

  const heading = `Window ${nameOf(window)}${entries.length === 0 ? ', by text recognition' : ''}`;
  if (described.length + ocrLines.length === 0) {
    const nothing =
      find === undefined ? 'No text was found in it.' : `Nothing that shows in it holds ${quote(clip(find, 120))}.`;
    return `${heading}\n${nothing}`;
  }
  const firstRecognised = (lines: ZonedLine[]) => {
    const recognised = new Set(ocrLines);
    return entries.length > 0 ? lines.find((line) => recognised.has(line)) : undefined;
  };
  const render = (lines: ZonedLine[]) => {
    const first = firstRecognised(lines);
    return [heading, ...lines.flatMap((line) => [...(line === first ? [OCR_HEADING] : []), renderZoned(line)])].join(
      '\n',
    );
  };
  const all = [...described, ...ocrLines];
  const whole = render(all);
  // With an offset the answer is paged in order, by characters, as any long text is.
  if (request.offset !== undefined || whole.length <= request.max_chars) return whole;
  const { lines, firstMissing } = selectLines(all, request.max_chars - heading.length - OCR_HEADING.length - 2, true);
  if (lines.every(({ gap }) => gap)) return whole;
  const offset = render(all.slice(0, firstMissing)).length + 1;
  desktop.call.notices.push(`Some lines are left out. Use find, a larger max_chars, or offset:${offset} to read on.`);
  return render(lines);
}

function controlLines(
  desktop: DesktopContext,
  window: DesktopWindow,
  entries: Entry[],
  { find, max_chars }: SnapshotRequest,
): ZonedLine[] {
  const refs = desktop.app.use(DesktopRefs);
  // One long document must leave room for the rest of the window.
  const maxChars = Math.max(200, max_chars >> 2);
  const isWanted = (text = '') => find === undefined || holdsText(text, find, true);
  const linesOf = (entry: Entry, depth: number, inMatch: boolean, outerZone: Zone, parentRole = ''): ZonedLine[] => {
    const { control, role, name } = entry;
    const zone = POPUPS.has(role) ? 'dialog' : outerZone;
    const matches = inMatch || isWanted(name) || isWanted(control.value);
    // A row is shown whole if any of its cells matches.
    const whole = matches || (isRow(role, parentRole) && entry.children.some((child) => isWanted(child.name)));
    const ref = role !== 'text' ? refs.forControl(window, entry) : undefined;
    const inside = entry.children.flatMap((child) => linesOf(child, depth + 1, whole, zone, role));
    if (!matches && inside.length === 0) return [];
    const matchingLines = find !== undefined && control.value?.split('\n').filter(isWanted).join('\n');
    const value = clip(matchingLines || fromView(control, maxChars), maxChars) || undefined;
    return [
      {
        depth,
        zone,
        ref,
        role: role === 'text' ? undefined : role,
        name: clip(name, maxChars),
        value,
        states: control.states,
      },
      ...inside,
    ];
  };
  return entries.flatMap((entry) => linesOf(entry, 0, false, 'view'));
}

/** A value that is too long to show whole loses what has scrolled out of view first. */
function fromView({ value = '', inViewFrom = 0 }: Control, maxChars: number): string {
  if (value.length <= maxChars || inViewFrom === 0) return value;
  return `…${value.slice(Math.min(inViewFrom, value.length - maxChars + 1))}`;
}

function recognisedLines(desktop: DesktopContext, ocrElements: OcrElement[], find: string | undefined): ZonedLine[] {
  const fingerprintOf = fingerprinter(ocrElements);
  const refs = desktop.app.use(DesktopRefs);
  // An icon's line would say nothing; desktop_perceive gives its place.
  const withText = ocrElements.filter(({ text, kind }) => text || kind === 'input');
  const rows = [...Map.groupBy(withText, ({ layer }) => layer).values()].flatMap((ofLayer) => groupIntoRows(ofLayer));
  // As in a table, the first of a row holds the others: a field stands under its label, and a price under its item.
  return rows
    .filter((row) => find === undefined || row.some(({ text }) => holdsText(text, find)))
    .flatMap((row) =>
      row.map(
        (each, at): ZonedLine => ({
          ...recognisedLine(each),
          depth: Math.min(at, 1),
          zone: each.layer.kind === 'popup' ? 'dialog' : 'view',
          ref: refs.forOcrElement(each, fingerprintOf(each)),
        }),
      ),
    );
}

function recognisedLine({ kind, text }: SeenElement): Omit<Line, 'depth'> {
  return { role: OCR_ROLES[kind], name: text };
}
