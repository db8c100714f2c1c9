// Reads a document, a terminal or a table whole: the one that is named, or else the window's main one.
import { DeskhandError } from '../../../core/error.ts';
import { centerOf, contains } from '../../../core/geometry.ts';
import { type Format, renderTable } from '../../../elements/table-formats.ts';
import { area } from '../../../perception/layout/boxes.ts';
import type { DesktopContext } from '../../context.ts';
import type { DesktopWindow } from '../../platform/platform.ts';
import { hasMisnamedCells } from '../drawn-names.ts';
import { Layers } from '../layers.ts';
import { locate } from '../locate.ts';
import { type Located, labelOf } from '../located.ts';
import { type Entry, everyEntry } from '../outline.ts';
import { DesktopRefs } from '../refs.ts';
import { LISTS } from '../roles.ts';
import { readTree, type Tree, whyNoTree } from '../tree.ts';
import type { Extraction } from './extraction.ts';
import { extractRecognised } from './recognised.ts';
import { extractRowsInView, extractTable, type TableRequest } from './table.ts';

/** Another part is worth naming if it is at least this share of the main one's size. */
const MIN_SHARE = 0.1;
const MAX_OTHERS = 3;

export interface ExtractRequest extends TableRequest {
  ref?: string;
  text?: string;
  label?: string;
  role?: string;
  within?: string;
  format?: Format;
}

/** `given` may be left out only with a ref. Secrets are masked before a format's quoting could hide one. */
export async function extract(
  desktop: DesktopContext,
  given: DesktopWindow | undefined,
  request: ExtractRequest,
): Promise<Extraction> {
  const { content, ...rest } = await read(desktop, given, request);
  const mask = (text: string) => desktop.app.secrets.redact(text);
  if (typeof content === 'string') return { ...rest, content: mask(content) };
  return { ...rest, content: { header: content.header?.map(mask), rows: content.rows.map((row) => row.map(mask)) } };
}

async function read(
  desktop: DesktopContext,
  given: DesktopWindow | undefined,
  request: ExtractRequest,
): Promise<Extraction> {
  const { ref, text, label, role, within, range, formulas, format } = request;
  const named = (ref ?? text ?? label ?? role) !== undefined;
  const target = named ? await locate(desktop, { ref, text, label, role, within, hwnd: given?.hwnd }) : undefined;
  const window = target?.window ?? given;
  if (!window) throw new DeskhandError('bad_argument', `${target?.label ?? 'That'} is in no window.`);
  const layers = await Layers.of(desktop);
  const tree = await readTree(desktop, layers, window);
  const wantsCells = range !== undefined || formulas === true;
  const entry = target ? entryOf(tree, target, wantsCells) : mainPart(tree, wantsCells);

  const extraction = entry && (await extractEntry(desktop, window, entry, request));
  if (wantsCells && typeof extraction?.content !== 'object') {
    const cause = `${range === undefined ? 'formulas' : 'range'} needs a table that its program describes, and this is none.`;
    const remedies = [...(await whyNoTree(desktop, window, tree)), 'Without it, the text is read.'];
    throw new DeskhandError('not_actionable', cause, remedies.join(' '));
  }
  if (entry && extraction)
    return target
      ? extraction
      : { ...extraction, notes: [...othersBeside(desktop, window, tree, entry), ...extraction.notes] };
  if (target && !target.control) {
    const notes = ['By text recognition, so it may not be exact.'];
    return { content: target.name, notes };
  }
  const drawn = target?.rect ?? entry?.control.rect ?? tree.unread.content;
  if (!drawn)
    return { content: textOf(tree.entries), notes: ['It has no document or table, so this is the text that shows.'] };
  const recognised = await extractRecognised(
    desktop,
    layers,
    window,
    drawn,
    format === 'csv' || format === 'json' || format === 'markdown',
  );
  return { ...recognised, notes: [...recognised.notes, ...(await whyNoTree(desktop, window, tree))] };
}

export function renderContent({ content }: Extraction, format: Format | undefined): string {
  if (typeof content !== 'string') return renderTable(content, format ?? 'markdown');
  if (format === 'json') return JSON.stringify(content);
  return format === 'csv' ? renderTable({ rows: content.split('\n').map((line) => line.split('\t')) }, 'csv') : content;
}

/** Undefined if the program tells nothing of what it holds. */
async function extractEntry(
  desktop: DesktopContext,
  window: DesktopWindow,
  entry: Entry,
  request: TableRequest,
): Promise<Extraction | undefined> {
  const { accessibility } = desktop.platform;
  const { control, role, children } = entry;
  const { deadline } = desktop.call;
  if (control.states.includes('password')) throw new DeskhandError('refused', 'A password field is never read.');
  if (LISTS.has(role)) {
    if (await hasMisnamedCells(desktop, window, control.id)) return extractRowsInView(entry, request);
    const table = await extractTable(desktop, window, entry, request);
    if (table) return table;
    const items =
      accessibility.capabilities.actions.supported && (await accessibility.options(window, control.id, deadline));
    if (items) return { content: { rows: items.map(({ name }) => [name]) }, notes: [] };
  }
  const told = accessibility.capabilities.text.supported
    ? await accessibility.text(window, control.id, deadline)
    : undefined;
  const isField = role === 'textbox';
  if (told && (told.text.trim() || isField)) return { content: told.text, notes: [], partial: told.partial };
  const shown = children.length > 0 ? textOf([entry]) : (control.value ?? (isMainPart(entry) ? '' : entry.name));
  if (!shown) return isField || role === 'cell' ? { content: '', notes: [] } : undefined;
  return {
    content: shown,
    notes: [],
    partial: isMainPart(entry) ? 'The program gives only the part that is in view.' : undefined,
  };
}

/** With `wantsCells`, a cell stands for its table. */
function entryOf({ entries }: Tree, { control }: Located, wantsCells: boolean): Entry | undefined {
  if (!control) return undefined;
  const all = everyEntry(entries);
  const isIt = (entry: Entry) => entry.control.id === control.id;
  const table = wantsCells
    ? all.findLast((entry) => LISTS.has(entry.role) && everyEntry([entry]).some(isIt))
    : undefined;
  return table ?? all.find(isIt) ?? { control, role: control.role, name: '', children: [] };
}

function isMainPart({ role, control }: Entry): boolean {
  return role === 'document' || LISTS.has(role) || control.multiline === true;
}

/** The documents and tables that lie in no other, largest first. */
function partsOf(entries: Entry[]): Entry[] {
  return entries
    .flatMap((entry) => (isMainPart(entry) ? [entry] : partsOf(entry.children)))
    .sort((a, b) => area(b.control.rect) - area(a.control.rect));
}

function mainPart({ entries, unread }: Tree, wantsCells: boolean): Entry | undefined {
  if (wantsCells)
    return partsOf(entries)
      .flatMap((part) => everyEntry([part]))
      .find(({ role }) => LISTS.has(role));
  const [main] = partsOf(entries);
  // A part that draws itself may be the content, with a list of places beside it.
  const drawn =
    unread.content &&
    main &&
    area(unread.content) > area(main.control.rect) &&
    !contains(unread.content, centerOf(main.control.rect));
  return drawn ? undefined : main;
}

function othersBeside(desktop: DesktopContext, window: DesktopWindow, { entries }: Tree, main: Entry): string[] {
  const nameOf = (entry: Entry) =>
    labelOf(desktop.app.use(DesktopRefs).forControl(window, entry), entry.role, entry.name);
  const others = partsOf(entries)
    .filter(
      (part) => !everyEntry([part]).includes(main) && area(part.control.rect) >= MIN_SHARE * area(main.control.rect),
    )
    .slice(0, MAX_OTHERS);
  return others.length > 0 ? [`Read ${nameOf(main)}. ref reads another: ${others.map(nameOf).join(', ')}.`] : [];
}

function textOf(entries: Entry[]): string {
  return everyEntry(entries)
    .map(({ name, control }) => [name, control.value].filter(Boolean).join('\t'))
    .filter(Boolean)
    .join('\n');
}
