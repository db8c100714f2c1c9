// A window's lines at one moment, and how they differ from those of another.
import { contains, type Rect } from '../../core/geometry.ts';
import { clip } from '../../core/text.ts';
import type { ZonedLine } from '../../elements/budget.ts';
import { diffLines, renderDifference } from '../../elements/difference.ts';
import type { ElementChanges } from '../../steps/result.ts';
import type { DesktopContext } from '../context.ts';
import type { Control } from '../platform/accessibility.ts';
import type { DesktopWindow } from '../platform/platform.ts';
import { Layers } from './layers.ts';
import { foldBars, hasCrowdedBars } from './lines/bars.ts';
import { condense } from './lines/condense.ts';
import { controlLines } from './lines/controls.ts';
import { renderLines, type WindowLine } from './lines/line.ts';
import { recognisedLines } from './lines/recognised.ts';
import { everyEntry } from './outline.ts';
import { recogniseWindow } from './recognition.ts';
import { DesktopRefs } from './refs.ts';
import { FIELDS } from './roles.ts';
import { readTree } from './tree.ts';

/** Enough to see a change anywhere in a long text. */
const MAX_COMPARED_CHARS = 20_000;
const MAX_SHOWN_CHARS = 2000;
const MAX_SCROLLED_LINES = 200;
/** Enough to see what a table holds, or how it is now sorted. */
const MAX_SHOWN_ROWS = 8;
/** A list with one column is most often a choice, of which all is wanted. */
const MAX_SHOWN_ITEMS = 25;

export interface WindowView {
  window: DesktopWindow;
  /** With its open menus. */
  lines: WindowLine[];
  /** It has no tree, so all of it was read by recognition. */
  recognised: boolean;
  popups: Rect[];
  /** The fields and buttons that a click would reach, outer ones first. */
  controls: Control[];
}

export async function readView(desktop: DesktopContext, window: DesktopWindow): Promise<WindowView> {
  const layers = await Layers.of(desktop);
  const tree = await readTree(desktop, layers, window);
  const { ocrElements } = await recogniseWindow(desktop, layers, window, tree.unread);
  const refs = desktop.app.use(DesktopRefs);
  const refOf = refs.forControl.bind(refs, window);
  const lines = [...controlLines(tree, { refOf, maxChars: MAX_COMPARED_CHARS }), ...recognisedLines(refs, ocrElements)];
  return {
    window,
    lines,
    recognised: tree.entries.length === 0,
    popups: layers.popupsOf(window).map(({ rect }) => rect),
    controls: everyEntry(tree.entries)
      .map(({ control }) => control)
      .filter(({ role }) => layers.popupsOf(window).length === 0 && (FIELDS.has(role) || role === 'button')),
  };
}

/** What appeared, changed or went; undefined if nothing did. Without `before`, the window is new. */
export function changesBetween(before: WindowView | undefined, after: WindowView): ElementChanges | undefined {
  const earlier = new Map(before?.lines.map((line) => [line.identity, line]));
  // A tree and the pixels of a program that has stopped answering differ in every line, so the window is shown anew.
  const all =
    before?.recognised === after.recognised
      ? diffLines(comparable(before, after).map(standingAlone), comparable(after, after), {
          identityOf: ({ identity }) => identity,
        })
      : after.lines.map((line): WindowLine => ({ ...line, mark: '+' }));
  if (all.length === 0) return undefined;
  const shown = withFewRows(condense(foldBars(all))).map((line) => ({
    ...line,
    value:
      line.value &&
      shortened(line.value, line.mark === '~' && 'identity' in line ? earlier.get(line.identity)?.value : undefined),
  }));
  const { text } = renderDifference(shown, (lines) => renderLines(lines, true).join('\n'));
  return { kind: 'elements', all, lines: text };
}

/** The lines without the states whose change says nothing new. */
function comparable({ lines }: WindowView, after: WindowView): WindowLine[] {
  const focused = new Set(
    after.lines.filter(({ states }) => states?.includes('focused')).map(({ identity }) => identity),
  );
  // Dozens of buttons are turned on and off with each change of selection.
  const crowded = hasCrowdedBars(after.lines);
  // Recognition cannot see what a menu covers, which has not gone for that.
  const isHidden = ({ zone, recognised }: WindowLine) =>
    recognised && zone !== 'dialog' && after.popups.some((rect) => contains(rect, recognised));
  return lines
    .filter((line) => !isHidden(line))
    .map((line) => ({
      ...line,
      states: line.states?.filter((state) =>
        state === 'focused' ? focused.has(line.identity) : !(state === 'disabled' && crowded && line.inBar),
      ),
    }));
}

/** Recognised text does not hold what is beside it, so that has not gone with it unsaid. */
function standingAlone(line: WindowLine): WindowLine {
  return line.recognised ? { ...line, depth: 0 } : line;
}

/** Of a run of a table's rows, the first few and a count of the rest. */
function withFewRows(lines: WindowLine[]): (WindowLine | ZonedLine)[] {
  const shown: (WindowLine | ZonedLine)[] = [];
  let run: { rows: number; depth: number; gap?: ZonedLine & { gap: number } } | undefined;
  for (const [at, line] of lines.entries()) {
    if (line.startsRow && line.mark !== '-') {
      run = { ...run, rows: (run?.rows ?? 0) + 1, depth: line.depth };
    } else if (run && line.depth <= run.depth) run = undefined;
    const isShortItem =
      line.startsRow && line.value === undefined && !line.recognised && (lines[at + 1]?.depth ?? 0) <= line.depth;
    if (
      !run ||
      run.rows <= (isShortItem && !run.gap ? MAX_SHOWN_ITEMS : MAX_SHOWN_ROWS) ||
      line.states?.includes('focused')
    )
      shown.push(line);
    else if (line.startsRow) {
      run.gap ??= { depth: line.depth, zone: line.zone, name: '', gap: 0 };
      if (run.gap.gap++ === 0) shown.push(run.gap);
    }
  }
  return shown;
}

/** A text of several lines without those at its start and end that it had before, even if they have scrolled. */
function shortened(value: string, before = ''): string {
  if (value === before && value.includes('\n')) return '…';
  const [now, old] = [value.split('\n'), before.split('\n')];
  const runFrom = (start: number) => {
    let length = 0;
    while (length < now.length - 1 && now[length] === old[start + length]) length++;
    return length;
  };
  const from = before ? Math.max(...old.slice(0, MAX_SCROLLED_LINES).map((_, start) => runFrom(start))) : 0;
  let to = now.length;
  while (before && to > from + 1 && now[to - 1] === old[old.length - (now.length - to) - 1]) to--;
  const text = `${from > 0 ? '…' : ''}${now.slice(from, to).join('\n')}${to < now.length ? '…' : ''}`;
  if (!before || text.length <= MAX_SHOWN_CHARS) return clip(text, MAX_SHOWN_CHARS);
  // What a terminal printed last matters as much as what it printed first.
  return clip(text, MAX_SHOWN_CHARS / 2) + text.slice(-MAX_SHOWN_CHARS / 2).toWellFormed();
}
