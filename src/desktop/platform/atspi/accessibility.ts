import { LRUCache } from 'lru-cache';
import type { Deadline } from '../../../core/deadline.ts';
import type { Rect } from '../../../core/geometry.ts';
import type { Span } from '../../../elements/matching.ts';
import {
  type Accessibility,
  ALL_CAPABILITIES,
  type CellRange,
  type ChangeWatcher,
  type Control,
  type ControlValue,
  type Item,
  type TableCell,
} from '../accessibility.ts';
import type { DesktopWindow, Popup } from '../platform.ts';
import { Accessible } from './accessible.ts';
import { invoke, menuItemsOf, optionsOf, setValue } from './actions.ts';
import { watchEvents } from './events.ts';
import { Registry, type RegistryOptions } from './registry.ts';
import { readCells, tableInfo } from './table.ts';
import { spanExtents, wholeText } from './text.ts';
import { completeFormulas } from './toolkits/formulas.ts';
import { remedyForNoTree } from './toolkits/remedy.ts';
import { frameFor, framesOf } from './tree/frame.ts';
import type { Node } from './tree/node.ts';
import { placeInPopups } from './tree/popups.ts';
import { cellId } from './tree/sheet.ts';
import { Transform } from './tree/transform.ts';
import { TreeWalk } from './tree/walk.ts';

const MAX_CACHED_PARENTS = 50_000;
const MAX_CACHED_WINDOWS = 100;
const FIELD_ROLES = new Set(['textbox', 'spinbutton', 'combobox']);

/** What AT-SPI needs from the display server's platform. */
interface AtSpiOptions extends RegistryOptions {
  popups(): Promise<Popup[]>;
}

interface AtSpiControl extends Control, Pick<Node, 'accessible' | 'paragraphField'> {
  transform: Transform;
}

/** The accessibility trees of Linux programs, over AT-SPI. */
export class AtSpi implements Accessibility {
  readonly capabilities = ALL_CAPABILITIES;
  readonly #registry: Registry;
  readonly #popups: AtSpiOptions['popups'];
  readonly #screenCoordinates: boolean;
  /** The id of each control's parent when it was last read. */
  readonly #parents = new LRUCache<string, string>({ max: MAX_CACHED_PARENTS });
  /** By hwnd, the ids of the menu bar and the focused field when the window was last read whole. */
  readonly #lastSeen = new LRUCache<number, { menuBar?: string; field?: string }>({ max: MAX_CACHED_WINDOWS });

  constructor(options: AtSpiOptions) {
    this.#registry = new Registry(options);
    this.#popups = options.popups;
    this.#screenCoordinates = options.screenCoordinates;
  }

  async controls(window: DesktopWindow, deadline: Deadline): Promise<AtSpiControl[] | undefined> {
    const controls = await deadline.race(this.#read(window, deadline));
    const menuBar = controls?.find(({ role }) => role === 'menubar')?.id;
    this.#lastSeen.set(window.hwnd, { menuBar, field: controls?.findLast(isFocusedField)?.id });
    return controls;
  }

  async control(window: DesktopWindow, id: string, deadline: Deadline): Promise<AtSpiControl | undefined> {
    return (
      (await this.#byRoute(window, id, deadline)) ??
      (await this.controls(window, deadline))?.find((each) => each.id === id)
    );
  }

  async focused(window: DesktopWindow, deadline: Deadline): Promise<Control | undefined> {
    const { field } = this.#lastSeen.get(window.hwnd) ?? {};
    const last = field === undefined ? undefined : await this.#byRoute(window, field, deadline);
    if (last && isFocusedField(last)) return last;
    // A table and its current cell keep that state while the cell's editor or another field has the keys.
    const all = (await this.controls(window, deadline))?.filter(({ states }) => states.includes('focused'));
    return all?.findLast(isFocusedField) ?? all?.toSorted((a, b) => b.depth - a.depth)[0];
  }

  async remedyForNoTree({ processId }: DesktopWindow, deadline: Deadline): Promise<string | undefined> {
    await deadline.race(this.#registry.applicationsOf(processId, deadline));
    return remedyForNoTree(processId, this.#registry.connected);
  }

  async focus(window: DesktopWindow, id: string, deadline: Deadline): Promise<boolean> {
    const accessible = (await this.control(window, id, deadline))?.accessible;
    if (!accessible) return false;
    await deadline.race(accessible.grabFocus());
    return (await this.control(window, id, deadline))?.states.includes('focused') ?? false;
  }

  async invoke(window: DesktopWindow, id: string, deadline: Deadline): Promise<boolean> {
    return (await this.#on(window, id, deadline, invoke)) ?? false;
  }

  async setValue(window: DesktopWindow, id: string, value: ControlValue, deadline: Deadline): Promise<boolean> {
    const ids = value.kind === 'option' ? [value.id] : value.kind === 'selection' ? value.ids : [];
    const found = await Promise.all(ids.map((each) => this.#objectOf(window, each, deadline)));
    const options = found.filter((each) => each !== undefined);
    return (await this.#on(window, id, deadline, (accessible) => setValue(accessible, value, options))) ?? false;
  }

  async options(window: DesktopWindow, id: string, deadline: Deadline): Promise<Item[] | undefined> {
    const options = await this.#on(window, id, deadline, (accessible) => optionsOf(accessible));
    return options?.length ? options : undefined;
  }

  async menuItems(window: DesktopWindow, id: string | undefined, deadline: Deadline): Promise<Item[] | undefined> {
    if (id !== undefined) return this.#on(window, id, deadline, menuItemsOf);
    const ofBar = () => {
      const { menuBar } = this.#lastSeen.get(window.hwnd) ?? {};
      return menuBar === undefined ? undefined : this.menuItems(window, menuBar, deadline);
    };
    const items = await ofBar();
    if (items?.length) return items;
    await this.controls(window, deadline);
    return ofBar();
  }

  text(window: DesktopWindow, id: string, deadline: Deadline) {
    return this.#on(window, id, deadline, (accessible) => wholeText(accessible, deadline));
  }

  async textRect(window: DesktopWindow, id: string, span: Span, deadline: Deadline): Promise<Rect | undefined> {
    const control = await this.control(window, id, deadline);
    const extents = control && (await deadline.race(spanExtents(control.accessible, span)));
    return extents && control.transform.toDesktop(extents);
  }

  table(window: DesktopWindow, id: string, deadline: Deadline) {
    return this.#on(window, id, deadline, tableInfo);
  }

  cells(window: DesktopWindow, id: string, range: CellRange, formulas: boolean, deadline: Deadline) {
    return this.#on(window, id, deadline, (table) => readCells(table, range, formulas, deadline));
  }

  async completeFormulas(window: DesktopWindow, id: string, range: CellRange, rows: TableCell[][], deadline: Deadline) {
    const controls = (await this.controls(window, deadline)) ?? [];
    await this.#on(window, id, deadline, (sheet) => completeFormulas(sheet, controls, range, rows, deadline));
  }

  async cellAt(
    window: DesktopWindow,
    id: string,
    row: number,
    column: number,
    deadline: Deadline,
  ): Promise<Control | undefined> {
    const cell = await this.#on(window, id, deadline, async (sheet) => cellId(sheet, row, column));
    if (cell === undefined) return undefined;
    this.#parents.set(cell, id);
    return this.#byRoute(window, cell, deadline);
  }

  async watch({ processId }: DesktopWindow, deadline: Deadline): Promise<ChangeWatcher | undefined> {
    const applications = await deadline.race(this.#registry.applicationsOf(processId, deadline));
    // Not raced against the deadline: a connection that came late would be left open.
    const bus = applications.length > 0 ? await this.#registry.connectAgain() : undefined;
    return (
      bus &&
      watchEvents(
        bus,
        applications.map(({ owner }) => owner),
      )
    );
  }

  close(): void {
    this.#registry.close();
  }

  async #on<T>(
    window: DesktopWindow,
    id: string,
    deadline: Deadline,
    work: (accessible: Accessible) => Promise<T>,
  ): Promise<T | undefined> {
    const accessible = await this.#objectOf(window, id, deadline);
    deadline.check();
    return accessible && deadline.race(work(accessible));
  }

  /** Most ids are a bus name and a path, and so also name what is not showing. A cell's has a space, and is looked up. */
  async #objectOf(window: DesktopWindow, id: string, deadline: Deadline): Promise<Accessible | undefined> {
    if (id.includes(' ')) return (await this.control(window, id, deadline))?.accessible;
    const applications = await deadline.race(this.#registry.applicationsOf(window.processId, deadline));
    const owner = id.slice(0, id.indexOf('/'));
    const application = applications.find((each) => each.owner === owner) ?? applications[0];
    return application && new Accessible(application.program, owner, id.slice(owner.length));
  }

  /** A control's visibility and clipping depend on its ancestors, so those that it last had are read, and no others. */
  async #byRoute(window: DesktopWindow, id: string, deadline: Deadline): Promise<AtSpiControl | undefined> {
    const route = new Set([id]);
    for (const each of route) route.add(this.#parents.get(each) ?? each);
    return (await deadline.race(this.#read(window, deadline, route)))?.find((each) => each.id === id);
  }

  async #read(window: DesktopWindow, deadline: Deadline, ancestors?: Set<string>): Promise<AtSpiControl[] | undefined> {
    const applications = await this.#registry.applicationsOf(window.processId, deadline);
    const frames = (await Promise.all(applications.map(framesOf))).flat();
    const frame = frameFor(window, frames);
    if (!frame) return undefined;
    const { gtk4 } = frame.accessible.program;
    const shown = gtk4 || !this.#screenCoordinates ? await this.#popups() : [];
    const transform = Transform.of(frame, window, gtk4 ? shown : []);
    // In GTK 4 a hidden page can be recognised only by comparing it with its siblings, so the whole tree is read.
    const route = gtk4 || shown.length > 0 ? undefined : ancestors;
    const walk = new TreeWalk(deadline, (extents) => transform.popupOf(extents) !== undefined);
    const root = await walk.from(frame.accessible, route);
    // Read pop-ups after the window, so that a menu of the menu bar keeps its place in the window's tree.
    const popups = frames.filter((each) => each.popup && each !== frame);
    const open = await Promise.all(popups.map((popup) => walk.from(popup.accessible, route)));

    const flatten = (
      { children, shift, ...node }: Node,
      depth: number,
      parent: string,
      around: Transform,
    ): AtSpiControl[] => {
      this.#parents.set(node.id, parent);
      const here = shift ? around.shifted(shift) : around.within(node.rect);
      const inside = children.flatMap((child) => flatten(child, depth + 1, node.id, here));
      return [{ ...node, depth, rect: here.toDesktop(node.rect), transform: here }, ...inside];
    };
    const tops = [...open, ...(root?.children ?? [])].filter((node) => node !== undefined);
    const controls = tops.flatMap((node) => flatten(node, 0, frame.accessible.id, transform));
    if (this.#screenCoordinates) return controls;
    const own = shown.filter(({ processId }) => processId === window.processId).map(({ rect }) => rect);
    return placeInPopups(
      controls,
      own,
      popups.map(({ accessible }) => accessible.id),
    );
  }
}

function isFocusedField({ role, states }: Control): boolean {
  return FIELD_ROLES.has(role) && states.includes('focused');
}
