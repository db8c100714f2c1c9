// Reads a grid that draws only the rows and columns near its view, by scrolling through it and back.
import { closest, isWithin, queryAll, rootsIn, selfAndAncestors } from '../dom/tree.ts';
import { scrollsAlong } from '../dom/visibility.ts';
import { nextChange, nextFrame } from '../settling/waits.ts';
import type { TableReading } from './protocol.ts';
import { cellsOf, mergeCells, type Row, rowsOf } from './tables.ts';

/** How long to wait for rows that are being fetched, and for rows that may be blank or the last. */
const PATIENCE_MS = { loading: 5000, blank: 1000, end: 300 };
/** Rows further apart than this have undrawn rows between them. */
const MAX_GAP_PX = 60;
/** A list with more pieces of text than this in the DOM is not virtual. */
const MAX_DRAWN_ITEMS = 3000;
/** Headers, footers and spacers are looked for among this many rows at each end. */
const EDGE_ROWS = 6;
const LOADING = '[aria-busy=true],[loading],[class*=loading i],[class*=skeleton i]';

type ReadRow = (row: Element, mayBeHeader: boolean) => Row;

const pageScroller = () => document.scrollingElement ?? document.documentElement;
const hasContent = (row: Element) => row.ariaRowIndex !== null || row.textContent.trim() !== '';

/** The grid's own count of its rows, headers included. */
function rowCountOf(table: Element): number | undefined {
  return Number(table.ariaRowCount) > 0 ? Number(table.ariaRowCount) : undefined;
}

function scrollerOf(rows: Element[], axis: 'x' | 'y'): Element | undefined {
  const body = rows[rows.length >> 1];
  const cell = body && cellsOf(body).at(-1);
  return (
    body && selfAndAncestors(cell ?? body).find((each) => each !== cell && each !== body && scrollsAlong(each, axis))
  );
}

function lacksColumns(table: Element, rows: Element[]): boolean {
  const drawn = () =>
    new Set(
      rows
        .slice(0, 3)
        .flatMap(cellsOf)
        .map((cell) => cell.ariaColIndex),
    );
  return Number(table.ariaColCount) > 1 && !drawn().has(null) && drawn().size < Number(table.ariaColCount);
}

/** By the grid's own counts, or else because its rows fill only a part of the height that is kept for them. */
export function isVirtual(table: Element, rows: Element[]): boolean {
  const count = rowCountOf(table);
  if (table.ariaRowCount === '-1' || lacksColumns(table, rows)) return true;
  if (count) return count > new Set(rows.map((row) => row.ariaRowIndex ?? row)).size;
  const isBody = (row: Element) =>
    hasContent(row) &&
    !row.closest('tfoot') &&
    !row.querySelector('th:not([scope=row]):last-child,[role=columnheader]');
  const body = rows.filter((row, at) => (at >= EDGE_ROWS && at < rows.length - EDGE_ROWS) || isBody(row));
  const [first, last] = [body[0]?.getBoundingClientRect(), body.at(-1)?.getBoundingClientRect()];
  if (!first || !last || body.length < 3 || first.height === 0) return false;
  const scroller = scrollerOf(rows, 'y');
  const drawn = Math.abs(last.bottom - first.top);
  if (table.getBoundingClientRect().height > drawn + innerHeight) return true;
  if (!scroller || scroller.scrollHeight < drawn + scroller.clientHeight) return false;
  return isWithin(scroller, table) || scroller.textContent.trim() === table.textContent.trim();
}

/** Whether a scroller's items fill only a small part of its height. A table in it speaks for itself. */
export function isVirtualList(scroller: Element): boolean {
  const { scrollHeight, clientHeight } = scroller;
  if (scrollHeight < 4 * clientHeight || scroller.querySelector('table,[role=row]')) return false;
  const drawn = [...scroller.querySelectorAll('*')].filter(
    (each) => !each.firstElementChild && (each.matches('img') || each.textContent.trim()),
  );
  if (drawn.length < 3 || drawn.length > MAX_DRAWN_ITEMS) return false;
  const boxes = drawn.map((each) => each.getBoundingClientRect()).filter(({ height }) => height > 0);
  const extent = Math.max(...boxes.map(({ bottom }) => bottom)) - Math.min(...boxes.map(({ top }) => top));
  return boxes.length > 0 && extent < scrollHeight / 2;
}

export async function readVirtualGrid(table: Element, read: ReadRow, maxChars: number, ms: number) {
  const rows = rowsOf(table);
  const down = scrollerOf(rows, 'y') ?? pageScroller();
  const across = lacksColumns(table, rows) ? (scrollerOf(rows, 'x') ?? widestScrollerIn(table)) : undefined;
  const start = { top: down.scrollTop, left: across?.scrollLeft };
  const scan = new Scan(table, down, across, read);
  try {
    const stopped = await scan.run(maxChars, performance.now() + ms);
    const found = scan.rows();
    const total = rowCountOf(table);
    const headers = found.filter(({ isHeader }) => isHeader).length;
    const cause = stopped ?? (scan.hasGaps || (total && found.length < total) ? 'not-loaded' : undefined);
    const missing: TableReading['missing'] = cause && {
      cause,
      read: found.length - headers,
      total: total && total - headers,
    };
    return { rows: found, missing };
  } finally {
    down.scrollTo({ top: start.top, behavior: 'instant' });
    across?.scrollTo({ left: start.left, behavior: 'instant' });
    await nextFrame();
  }
}

/** Some grids scroll sideways by a scroll bar that is not around their rows. */
function widestScrollerIn(table: Element): Element | undefined {
  return queryAll('div', rootsIn(table))
    .filter((element) => scrollsAlong(element, 'x'))
    .sort((a, b) => b.scrollWidth - a.scrollWidth)[0];
}

class Scan {
  /** Some rows never loaded. */
  hasGaps = false;
  readonly #table: Element;
  readonly #down: Element;
  readonly #across: Element | undefined;
  readonly #read: ReadRow;
  /** The scroller has other content before or after the table. */
  readonly #holdsMore: boolean;
  /** By `aria-rowindex` or, in a grid that has none, by their distance from its top. */
  readonly #rows = new Map<number, Row>();
  /** The middle of the lowest row so far. A row that begins below it is new. */
  #lastOffset = -Infinity;
  #chars = 0;
  #blankMs = PATIENCE_MS.blank;

  constructor(table: Element, down: Element, across: Element | undefined, read: ReadRow) {
    this.#table = table;
    this.#down = down;
    this.#across = across;
    this.#read = read;
    this.#holdsMore =
      down === pageScroller() || (!isWithin(down, table) && down.textContent.trim() !== table.textContent.trim());
  }

  rows(): Row[] {
    return [...this.#rows].sort(([a], [b]) => a - b).map(([, row]) => row);
  }

  /** Returns why it stopped before the end, if it did. */
  async run(maxChars: number, end: number): Promise<'length' | 'time' | undefined> {
    const down = this.#down;
    const tableTop = down.scrollTop + this.#table.getBoundingClientRect().top - this.#viewTop();
    down.scrollTo({ top: this.#holdsMore ? tableTop : 0, behavior: 'instant' });
    for (;;) {
      const step = await this.#readAcross();
      if (this.#atEnd() && (this.#rows.size >= (rowCountOf(this.#table) ?? Infinity) || !(await this.#grows()))) return;
      if (this.#chars > maxChars) return 'length';
      if (performance.now() > end) return 'time';
      down.scrollBy({ top: Math.max(step, 1), behavior: 'instant' });
    }
  }

  #viewTop(): number {
    return this.#down === pageScroller() ? 0 : this.#down.getBoundingClientRect().top;
  }

  #atEnd(): boolean {
    const { scrollTop, clientHeight, scrollHeight } = this.#down;
    const bottom = this.#viewTop() + clientHeight;
    const pastTable =
      this.#holdsMore &&
      [this.#table, ...rowsOf(this.#table).slice(-1)].every((each) => each.getBoundingClientRect().bottom <= bottom);
    return pastTable || scrollTop + clientHeight >= scrollHeight - 1;
  }

  /** A grid may fetch more rows once its last is in view. */
  async #grows(): Promise<boolean> {
    const end = performance.now() + (this.#table.ariaRowCount === '-1' ? PATIENCE_MS.blank : PATIENCE_MS.end);
    while (this.#atEnd() && performance.now() < end) await nextChange(PATIENCE_MS.end);
    await this.#readAcross();
    return !this.#atEnd();
  }

  /** Reads the rows at this height, through all of their columns. Returns how far down the next reading can be. */
  async #readAcross(): Promise<number> {
    const across = this.#across;
    across?.scrollTo({ left: 0, behavior: 'instant' });
    let step = await this.#readView();
    const forward = across && getComputedStyle(across).direction === 'rtl' ? -1 : 1;
    while (across) {
      const from = across.scrollLeft;
      across.scrollBy({ left: forward * across.clientWidth * 0.75, behavior: 'instant' });
      if (Math.abs(across.scrollLeft - from) < 1) break;
      step = Math.min(step, await this.#readView());
    }
    return step;
  }

  /** Waits until the rows in view are drawn and filled, and records them. */
  async #readView(): Promise<number> {
    const since = performance.now();
    await nextFrame();
    for (;;) {
      const waited = performance.now() - since;
      const { step, obstacle } = this.#record(waited > this.#blankMs);
      if (waited > this.#blankMs) this.#blankMs = 0;
      if (!obstacle) return step;
      if (waited > (obstacle === 'undrawn' && this.#atEnd() ? PATIENCE_MS.end : PATIENCE_MS.loading)) {
        this.hasGaps ||= !this.#atEnd() || obstacle === 'loading';
        return Math.max(step, this.#down.clientHeight);
      }
      await nextChange(PATIENCE_MS.end);
    }
  }

  /** Records the rows from the top of the view down to the first that is not ready. `step` leads to the last of them. */
  #record(takesBlanks: boolean): { step: number; obstacle?: 'undrawn' | 'loading' | 'blank' } {
    const down = this.#down;
    const top = this.#viewTop();
    const isFirstView = this.#lastOffset === -Infinity;
    const bottom = top + down.clientHeight;
    const drawn = rowsOf(this.#table)
      .filter(hasContent)
      .map((element) => ({ element, box: element.getBoundingClientRect() }))
      .sort((a, b) => a.box.top - b.box.top);
    let reach = down.scrollTop === 0 || (this.#holdsMore && isFirstView) ? undefined : top;
    let step = 0;
    let obstacle: 'undrawn' | 'loading' | 'blank' | undefined;
    for (const { element, box } of drawn) {
      const index = Number(element.ariaRowIndex);
      const row = this.#read(element, !index || (index <= this.#rows.size + 1 && index < 10));
      const isFooter = closest(element, 'tfoot') !== undefined;
      if (row.isHeader || isFooter || !isWithin(element, down)) {
        // These stay in place while the rest scrolls.
        const place = drawn.findIndex((each) => each.element === element);
        if (index || isFirstView) this.#keep(index || (isFooter || box.top > bottom - 1 ? 1e12 : -1e12) + place, row);
        if (row.isHeader && reach !== undefined && box.top <= reach + MAX_GAP_PX) reach = Math.max(reach, box.bottom);
        continue;
      }
      if (obstacle || box.bottom <= top) continue;
      const isBlank = row.cells.every(({ text }) => !text);
      if (box.top > (reach ?? box.top) + MAX_GAP_PX) obstacle = 'undrawn';
      else if (element.matches(LOADING) || (isBlank && element.querySelector(LOADING))) obstacle = 'loading';
      else if (isBlank && !takesBlanks) obstacle = 'blank';
      else {
        reach = Math.max(reach ?? top, box.bottom);
        step = Math.max(box.top - top, box.height > bottom - top ? box.bottom - top - MAX_GAP_PX : 0);
        const offset = box.top - top + down.scrollTop;
        if (index) this.#keep(index, row);
        else if (offset > this.#lastOffset) this.#keep(offset, row);
        this.#lastOffset = Math.max(this.#lastOffset, offset + box.height / 2);
      }
    }
    // What is not ready below the view is read after the next step.
    const end = this.#holdsMore ? Math.min(bottom, this.#table.getBoundingClientRect().bottom - MAX_GAP_PX) : bottom;
    if ((reach ?? top) >= end - MAX_GAP_PX / 4 || (step > (bottom - top) / 2 && !this.#atEnd())) return { step };
    const isComplete = this.#rows.size >= (rowCountOf(this.#table) ?? Infinity) && !obstacle;
    return { step, obstacle: isComplete ? undefined : (obstacle ?? 'undrawn') };
  }

  #keep(key: number, row: Row): void {
    const known = this.#rows.get(key);
    if (known) known.cells = mergeCells(known.cells, row.cells);
    else {
      this.#rows.set(key, row);
      for (const { text } of row.cells) this.#chars += text.length + 1;
    }
  }
}
