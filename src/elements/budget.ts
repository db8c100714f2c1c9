// Chooses the lines of a snapshot that fit in an answer.
import { type Line, renderLine } from './line.ts';

/** Where a line is, by priority: an open dialog or menu, the view, or anywhere else. */
export type Zone = 'dialog' | 'view' | 'rest';

export interface ZonedLine extends Line {
  zone: Zone;
  /** Set on a placeholder line: the number of items that are left out there. */
  gap?: number;
  /** Set on a placeholder line: the number of lines left out there because earlier pages of the site had them. */
  repeated?: number;
  /** In a difference: appeared, gone or changed. */
  mark?: '+' | '-' | '~';
}

const OUTLINE = new Set('heading main navigation form search region complementary contentinfo table iframe'.split(' '));
/** The share of the budget for headings and landmarks that are out of view. */
const OUTLINE_SHARE = 0.2;
/** Reserved for a ref, which a page's line gets only once it has been chosen. */
const REF_CHARS = 7;
const GAP_CHARS = 14;

export function renderZoned(line: ZonedLine): string {
  if (line.gap) return `${' '.repeat(line.depth)}… ${line.gap} more`;
  if (line.repeated) return `${' '.repeat(line.depth)}… ${line.repeated} as on earlier pages`;
  return line.mark ? `${line.mark} ${renderLine(line)}` : renderLine(line);
}

export function sizeOf(line: ZonedLine): number {
  return renderZoned(line).length + 1 + (line.role && line.ref === undefined ? REF_CHARS : 0);
}

export interface Selection<T> {
  /** In their order, with a gap line wherever some are missing. */
  lines: (T | ZonedLine)[];
  /** The index of the first line that is missing. Unset if none is. */
  firstMissing?: number;
}

/** An open dialog, then the view, then an outline of the rest; and with `fill`, what follows the view. */
export function selectLines<T extends ZonedLine>(lines: T[], budget: number, fill: boolean): Selection<T> {
  const sizes = lines.map(sizeOf);
  if (!lines.some(({ gap }) => gap) && sizes.reduce((sum, size) => sum + size, 0) <= budget) return { lines };
  const parents = parentsOf(lines);
  const chosen = new Set<number>();
  let remaining = budget - GAP_CHARS;

  /** Takes the lines that are wanted, each with those that it is nested in, until `share` is used up. */
  const take = (wanted: (line: T, index: number) => boolean, share = budget) => {
    const floor = Math.max(0, remaining - share);
    for (const [index, line] of lines.entries()) {
      if (line.gap || chosen.has(index) || !wanted(line, index)) continue;
      const needed: number[] = [];
      for (let at: number | undefined = index; at !== undefined && !chosen.has(at); at = parents[at]) needed.push(at);
      const gapAfter = (at: number) =>
        at === 0 || chosen.has(at - 1) || needed.includes(at - 1) ? 0 : GAP_CHARS + line.depth;
      const cost = needed.reduce((sum, at) => sum + (sizes[at] ?? 0) + gapAfter(at), 0);
      if (remaining - cost < floor) return;
      remaining -= cost;
      for (const at of needed) chosen.add(at);
    }
  };
  take(({ zone }) => zone === 'dialog');
  take(({ zone }) => zone === 'view');
  take((line) => line.mark !== undefined || isOutline(line, 2), budget * OUTLINE_SHARE);
  take((line) => isOutline(line, 6), (budget * OUTLINE_SHARE) / (fill ? 4 : 8));
  if (fill) {
    const start = lines.findLastIndex(({ zone }, index) => zone === 'view' && lines[index + 1]?.zone === 'rest');
    const gap = lines.findIndex((line, index) => line.gap && index > start);
    const atTop =
      lines.findIndex((line, index) => !chosen.has(index) && line.zone === 'rest') >= lines.findIndex(isLeafInView);
    const firstGap = lines.findIndex((line) => line.gap);
    const [from, to] = atTop ? [0, firstGap] : [start, gap];
    take((_, index) => index >= from && (to < 0 || index < to));
  }
  const firstMissing = lines.findIndex((_, index) => !chosen.has(index));
  return { lines: withGaps(lines, chosen), firstMissing: firstMissing < 0 ? undefined : firstMissing };
}

function isLeafInView(line: ZonedLine, index: number, lines: ZonedLine[]): boolean {
  return line.zone === 'view' && (lines[index + 1]?.depth ?? 0) <= line.depth;
}

function isOutline({ role = '', states = [] }: Line, deepest: number): boolean {
  const level = Number(states.find((state) => state.startsWith('level='))?.slice('level='.length) ?? 0);
  return OUTLINE.has(role) && level <= deepest;
}

function parentsOf(lines: Line[]): (number | undefined)[] {
  const open: number[] = [];
  return lines.map(({ depth }, index) => {
    while (open.length > 0 && (lines[open.at(-1) ?? 0]?.depth ?? 0) >= depth) open.pop();
    const parent = open.at(-1);
    open.push(index);
    return parent;
  });
}

/** A gap counts what is missing at its own depth, so rows rather than their cells. */
function withGaps<T extends ZonedLine>(lines: T[], chosen: Set<number>): (T | ZonedLine)[] {
  const shown: (T | ZonedLine)[] = [];
  let gap: (ZonedLine & { gap: number }) | undefined;
  let outermost = 0;
  for (const [index, line] of lines.entries()) {
    if (chosen.has(index)) {
      gap = undefined;
      shown.push(line);
      continue;
    }
    if (!gap) {
      gap = { depth: line.depth, name: '', zone: 'rest', gap: 0 };
      outermost = line.depth;
      shown.push(gap);
    }
    outermost = Math.min(outermost, line.depth);
    if (line.gap || line.depth === outermost) gap.gap += line.gap ?? 1;
  }
  return shown;
}
