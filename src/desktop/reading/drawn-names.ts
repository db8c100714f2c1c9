// GTK 3 reads a cell's text once, and again only if the program reports a change of that row. A program that moves
// rows or changes values without a report draws the new and tells the old, and no request makes GTK read them again.
import { LRUCache } from 'lru-cache';
import { intersection, type Rect } from '../../core/geometry.ts';
import { bestMatches } from '../../elements/matching.ts';
import { holdsText } from '../../elements/search.ts';
import { grown } from '../../perception/layout/boxes.ts';
import type { DesktopContext, Screenshot } from '../context.ts';
import type { Control } from '../platform/accessibility.ts';
import type { DesktopWindow } from '../platform/platform.ts';
import { type Drawn, drawnIn } from './drawn-values.ts';
import type { Layers } from './layers.ts';
import { checksum, isBlank } from './pixels.ts';

const MAX_REMEMBERED_CELLS = 20_000;
const MAX_REMEMBERED_TABLES = 1000;
/** A picture may be a frame behind the tree, so one that contradicts it counts only if the next is the same. */
const MAX_LOOKS = 3;
/** The ring around the cell with the focus is no change of its text. */
const RING_PIXELS = 2;
/** A selection makes text harder to read, so there a difference in fewer characters than this may be a misreading. */
const MIN_CLEAR_DIFFERENCE = 3;
const ELLIPSIS = /…|\.{2,}/;

/** A cell when it was last compared. `drawn` is set if that was not its name. */
interface Look {
  table?: string;
  name: string;
  pixels: number;
  /** Equal for the same size and the same colour behind the text. */
  background: string;
  drawn?: Drawn;
  /** Its own text has changed, and no row has moved. */
  isRewritten?: boolean;
}

/** By id. */
class LastLooks {
  readonly cells = new LRUCache<string, Look>({ max: MAX_REMEMBERED_CELLS });
  readonly tables = new LRUCache<string, true>({ max: MAX_REMEMBERED_TABLES });
}

/** Whether a cell of the table, in view or since scrolled away, is still told by another name than it was seen to show. */
export async function hasMisnamedCells(
  { app, platform, call }: DesktopContext,
  window: DesktopWindow,
  id: string,
): Promise<boolean> {
  for (const [cell, { table, name, drawn }] of [...app.use(LastLooks).cells]) {
    const told = table === id && drawn && (await platform.accessibility.text(window, cell, call.deadline));
    if (told && app.secrets.redact(told.text) === name) return true;
  }
  return false;
}

/** The controls, with each cell whose name is out of date named by what it shows, and marked so. */
export async function withDrawnNames(
  desktop: DesktopContext,
  layers: Layers,
  window: DesktopWindow,
  controls: Control[],
): Promise<Control[]> {
  const popups = layers.popupsOf(window);
  const cells = controls.filter(
    ({ cachedBy, name, rect }) => cachedBy && name && !popups.some((popup) => intersection(popup.rect, rect)),
  );
  if (cells.length === 0) return controls;
  const { cells: last, tables: compared } = desktop.app.use(LastLooks);
  const tables = [...Map.groupBy(cells, ({ cachedBy }) => cachedBy).values()];
  let looks = new Map<string, Look>();
  let shot = await desktop.captureIfAllowed(window);
  for (let count = 0; shot && count < MAX_LOOKS; count++) {
    const comparison = new Comparison(desktop, window, shot);
    looks = new Map((await Promise.all(tables.map((table) => comparison.ofTable(table)))).flat());
    const news = cells.filter(({ id }) => looks.get(id)?.drawn && looks.get(id) !== last.get(id));
    const next = news.length > 0 ? await desktop.captureIfAllowed(window) : undefined;
    shot = next && news.some(({ id, rect }) => textPixels(next, rect) !== looks.get(id)?.pixels) ? next : undefined;
  }
  for (const [id, look] of looks) last.set(id, look);
  for (const { table = '' } of looks.values()) compared.set(table, true);
  return controls.map((control) => {
    const drawn = looks.get(control.id)?.drawn;
    return drawn ? { ...control, name: drawn.text, states: [...control.states, drawn.mark] } : control;
  });
}

/** Compares cells with one picture. Recognition is slow, so it is kept for those that there is a reason to doubt. */
class Comparison {
  readonly #desktop: DesktopContext;
  readonly #window: DesktopWindow;
  readonly #shot: Screenshot;
  readonly #last: LastLooks['cells'];

  constructor(desktop: DesktopContext, window: DesktopWindow, shot: Screenshot) {
    this.#desktop = desktop;
    this.#window = window;
    this.#shot = shot;
    this.#last = desktop.app.use(LastLooks).cells;
  }

  /** The first column tells whether rows have moved. Only then are all cells read. */
  async ofTable(cells: Control[]): Promise<[string, Look][]> {
    // A row that is cut by the edge of the view would be misread.
    const heights = cells.map(({ rect }) => rect.height).sort((a, b) => a - b);
    const whole = cells.filter(({ rect }) => rect.height >= 0.8 * (heights[heights.length >> 1] ?? 0));
    const [first = [], ...others] = [...Map.groupBy(whole, ({ rect }) => rect.x + rect.width)]
      .sort(([a], [b]) => a - b)
      .map(([, column]) => column);
    const hasMoved = await this.#hasMovedRows(first);
    const compare = async (cell: Control, column: Control[]): Promise<[string, Look]> =>
      hasMoved ? this.#reread(cell, column) : [cell.id, await this.#inPlace(cell, column)];
    return Promise.all([first, ...others].flatMap((column) => column.map((cell) => compare(cell, column))));
  }

  /** A cell that looks different under the same name has other text, unless its row was only lit up. */
  async #inPlace(cell: Control, column: Control[]): Promise<Look> {
    const look = this.#lookAt(cell);
    const last = this.#last.get(cell.id);
    if (last?.name !== look.name) return look;
    if (last.pixels === look.pixels) return last.isRewritten ? last : look;
    const isLitAlike = last.background === look.background;
    if (!isLitAlike && !last.isRewritten && !cell.states.includes('selected')) return look;
    const drawn = await this.#otherText(cell, column);
    if (!drawn) return look;
    const isClear = drawn.mark === 'recognised' && (isLitAlike || differsClearly(drawn.text, cell.name));
    if (!isClear && !last.isRewritten) return look;
    // The edge of the view or of its column may cut the text.
    const { x, y, width, height } = cell.rect;
    const edge = {
      x: x + width - 1,
      y: y + RING_PIXELS,
      width: 1,
      height: height - 2 * RING_PIXELS,
    };
    const text = isBlank(this.#shot, edge) ? drawn.text : `${drawn.text}…`;
    return { ...look, drawn: { ...drawn, text }, isRewritten: true };
  }

  /** A reading that only differs from a name may be a wrong one. Rows have moved if a name belongs to another row. */
  async #hasMovedRows(column: Control[]): Promise<boolean> {
    if (column.some(({ id }) => this.#last.get(id)?.drawn && !this.#last.get(id)?.isRewritten)) return true;
    const contradicted = await Promise.all(
      column
        .filter((cell) => this.#isInDoubt(cell, column))
        .map(async (cell) => ({ cell, drawn: await this.#otherText(cell, column) })),
    );
    for (const { cell, drawn } of contradicted) {
      if (drawn?.mark !== 'recognised') continue;
      const others = column.filter(({ rect }) => rect.y !== cell.rect.y);
      if (others.some(({ name }) => isReadingOf(drawn.text, name))) return true;
      const shown = await Promise.all(others.map((other) => this.#read(other)));
      if (shown.some((each) => each && isReadingOf(each.text, cell.name))) return true;
    }
    const sure = contradicted.flatMap(({ drawn }) => (drawn?.mark === 'recognised' ? drawn.text : []));
    // One misreading could happen to be the name of some row of a long table.
    if (sure.length < 2) return false;
    const { platform, call } = this.#desktop;
    const rows = (await platform.accessibility.options(this.#window, column[0]?.cachedBy ?? '', call.deadline)) ?? [];
    const names = new Set(rows.map(({ name }) => name));
    return sure.filter((text) => names.has(text)).length > sure.length / 2;
  }

  /**
   * It looks different under the same name; or it has come into view, and may have moved while it was out of it; or at
   * first sight it looks unlike a neighbour with the same name.
   */
  #isInDoubt(cell: Control, column: Control[]): boolean {
    const last = this.#last.get(cell.id);
    const pixels = textPixels(this.#shot, cell.rect);
    if (last) return last.name === cell.name && last.pixels !== pixels;
    if (this.#desktop.app.use(LastLooks).tables.has(cell.cachedBy ?? '')) return true;
    const at = column.indexOf(cell);
    return [column[at - 1], column[at + 1]].some(
      (other) => other?.name === cell.name && textPixels(this.#shot, other.rect) !== pixels,
    );
  }

  async #reread(cell: Control, column: Control[]): Promise<[string, Look]> {
    const look = this.#lookAt(cell);
    const last = this.#last.get(cell.id);
    const isUnchanged = last?.name === look.name && last.pixels === look.pixels;
    if (isUnchanged && last.drawn) return [cell.id, last];
    const drawn = await this.#otherText(cell, column);
    // A doubtful reading does not outweigh the name of a cell that looks as it did.
    if (isUnchanged && drawn?.mark === 'uncertain') return [cell.id, look];
    // Another row's name is exact, and a reading may not be.
    const [told, other] = new Set(
      column.map(({ name }) => name).filter((name) => drawn && isReadingOf(drawn.text, name)),
    );
    return [cell.id, { ...look, drawn: told && !other ? { text: told, mark: 'recognised' } : drawn }];
  }

  #lookAt({ name, rect, cachedBy }: Control): Look {
    const corner = { x: rect.x + RING_PIXELS, y: rect.y + RING_PIXELS, width: 1, height: 1 };
    const background = `${rect.width} ${rect.height} ${checksum(this.#shot, corner)}`;
    return { table: cachedBy, name, pixels: textPixels(this.#shot, rect), background };
  }

  /** What the cell shows, unless that is its name. A column may have several parts, of which only one is drawn. */
  async #otherText(cell: Control, column: Control[]): Promise<Drawn | undefined> {
    const drawn = await this.#read(cell);
    const parts = column.filter(({ rect }) => rect.y === cell.rect.y);
    return drawn && !parts.some(({ name }) => isReadingOf(drawn.text, name) || isShortened(drawn.text, name))
      ? drawn
      : undefined;
  }

  #read({ rect }: Control): Promise<Drawn | undefined> {
    return drawnIn(this.#desktop, this.#window, this.#shot, rect);
  }
}

function textPixels(shot: Screenshot, rect: Rect): number {
  return checksum(shot, grown(rect, -RING_PIXELS));
}

/** Neither is the start of the other, and several characters lie between the start and the end that they share. */
function differsClearly(text: string, name: string): boolean {
  const [a = [], b = []] = [text, name].map((each) => [...each.replace(/\s/g, '')]);
  const start = a.findIndex((each, at) => each !== b[at]);
  const end = a.toReversed().findIndex((each, at) => each !== b.at(-1 - at));
  return start >= 0 && end >= 0 && Math.max(a.length, b.length) - start - end >= MIN_CLEAR_DIFFERENCE;
}

function isReadingOf(text: string, name: string): boolean {
  return bestMatches([text], name, () => ({ text, isControl: true, recognised: true })).length > 0;
}

/** A name that is too long for its column is drawn with an ellipsis. */
function isShortened(text: string, name: string): boolean {
  return ELLIPSIS.test(text) && text.split(ELLIPSIS).every((piece) => !piece.trim() || holdsText(name, piece));
}
