import { DeskhandError, explain } from '../../core/error.ts';
import { centerOf, contains, type Rect } from '../../core/geometry.ts';
import { addressOf, parseAddress } from '../../elements/address.ts';
import { area, holds } from '../../perception/layout/boxes.ts';
import type { DesktopContext } from '../context.ts';
import type { Control } from '../platform/accessibility.ts';
import type { DesktopWindow } from '../platform/platform.ts';
import { withDrawnNames } from './drawn-names.ts';
import { withDrawnValues } from './drawn-values.ts';
import { Layers } from './layers.ts';
import { addContexts } from './outline/contexts.ts';
import { type Entry, everyEntry, outline } from './outline.ts';
import { allPartsOf, type Parts } from './recognition.ts';

/** A part that draws its own content is read by recognition if it takes up this much of the window. */
const MIN_SHARE = 0.2;
/** A canvas with a name is content, such as a calculator's result. */
const MIN_CANVAS_SHARE = 0.05;
const MAY_DRAW = new Set(['generic', 'group', 'canvas', 'document', 'list', 'listbox', 'table', 'grid', 'tree']);

export interface Tree {
  entries: Entry[];
  /** What the tree does not describe: a canvas, some menus, or the whole window. */
  unread: Parts;
  /** The ids of the controls that lie under an open menu. */
  covered: ReadonlySet<string>;
  /** The ids of those that lie in one. */
  inPopup: ReadonlySet<string>;
  /** Why the tree could not be read, where there is a reason to give. */
  failure?: string;
}

export function noTree(layers: Layers, window: DesktopWindow): Tree {
  return { entries: [], unread: allPartsOf(layers, window), covered: new Set(), inPopup: new Set() };
}

/** A window's controls, as far as its program describes them. */
export async function readTree(desktop: DesktopContext, layers: Layers, window: DesktopWindow): Promise<Tree> {
  const { app, platform, call } = desktop;
  let given: Control[] | undefined;
  try {
    if (window.visible) given = await platform.accessibility.controls(window, call.deadline);
  } catch (error) {
    call.deadline.check();
    if (!(error instanceof DeskhandError)) throw error;
    return { ...noTree(layers, window), failure: explain(error).replaceAll('\n', ' ') };
  }
  // Secrets go before anything is searched, or a search could spell one out.
  const redact = (text: string) => app.secrets.redact(text);
  const told = given?.map((each) => ({ ...each, name: redact(each.name), value: each.value && redact(each.value) }));
  const controls = await withDrawnValues(desktop, window, await withDrawnNames(desktop, layers, window, told ?? []));
  const entries = outline(controls, redact(window.title));
  if (!everyEntry(entries).some(({ name, control }) => name || control.value)) return noTree(layers, window);

  addContexts(entries);

  const popups = layers.popupsOf(window);
  const members = popups.map(({ rect }) => membersOf(rect, controls));
  const onTop = new Set(members.flat());
  const covered =
    platform.windows.hidesPopups && controls.some(isInHiddenMenu)
      ? controls.filter(({ role }) => !role.startsWith('menu'))
      : controls.filter((each) => !onTop.has(each) && popups.some(({ rect }) => contains(rect, centerOf(each.rect))));
  const unread = {
    content: selfDrawnPart(controls, window.client),
    popups: popups.filter((_, at) => !members[at]?.length),
  };
  return { entries, unread, covered: idsOf(covered), inPopup: idsOf([...onTop]) };
}

/** That control as it is now; undefined if it is gone or no longer showing. */
export async function readControl(
  desktop: DesktopContext,
  window: DesktopWindow,
  id: string,
): Promise<Control | undefined> {
  const control = await findControl(desktop, window, id);
  return control && (await withDrawnValues(desktop, window, [control]))[0];
}

/** As `readControl`, without a value that is only drawn. */
export async function findControl(
  desktop: DesktopContext,
  window: DesktopWindow,
  id: string,
): Promise<Control | undefined> {
  const control = await desktop.platform.accessibility.control(window, id, desktop.call.deadline);
  return control?.cachedBy
    ? (await readCells(desktop, window, control.cachedBy)).find((each) => each.id === id)
    : control;
}

/** The cells in view of a table that keeps copies of their names. Only together do they tell which are out of date. */
export async function readCells(desktop: DesktopContext, window: DesktopWindow, table: string): Promise<Control[]> {
  const controls = (await desktop.platform.accessibility.controls(window, desktop.call.deadline)) ?? [];
  const cells = controls
    .filter(({ cachedBy }) => cachedBy === table)
    .map((each) => ({ ...each, name: desktop.app.secrets.redact(each.name) }));
  return withDrawnNames(desktop, await Layers.of(desktop), window, cells);
}

/** A tree leaves out a spreadsheet's empty cells. If `text` is the address of one in view, this adds it. */
export async function addCell(
  { platform: { accessibility }, call }: DesktopContext,
  window: DesktopWindow,
  { entries }: Tree,
  text: string,
): Promise<void> {
  const position = parseAddress(text);
  if (!position || !accessibility.capabilities.tables.supported) return;
  const name = addressOf(position);
  for (const { control: sheet, children, panes = [sheet.id] } of everyEntry(entries)) {
    if (!sheet.sheet || children.some((cell) => cell.name === name)) continue;
    const found = panes.map((id) => accessibility.cellAt(window, id, position.row, position.column, call.deadline));
    const control = (await Promise.all(found)).find(Boolean);
    if (control && !control.value) children.push({ control, role: control.role, name, children: [] });
  }
}

/** For a window that was read by recognition alone: why, and what would help, as far as that is known. */
export async function whyNoTree(
  { platform, call }: DesktopContext,
  window: DesktopWindow,
  { entries, failure }: Tree,
): Promise<string[]> {
  if (failure) return [`Its controls could not be read. ${failure}`];
  const remedy = entries.length === 0 && (await platform.accessibility.remedyForNoTree(window, call.deadline));
  return remedy ? [`Its program does not describe its controls. ${remedy}`] : [];
}

/** An item of an open menu that could lie anywhere. */
export function isInHiddenMenu({ role, placeUnknown }: Control): boolean {
  return role.startsWith('menuitem') && placeUnknown === true;
}

function idsOf(controls: Control[]): Set<string> {
  return new Set(controls.map(({ id }) => id));
}

/** The controls that are in a pop-up, and not under it: menu items, and a box that fills it with all inside that. */
function membersOf(popup: Rect, controls: Control[]): Control[] {
  let box: Control | undefined;
  return controls.filter((control) => {
    const inside = holds(popup, control.rect);
    if (!box || control.depth <= box.depth) box = inside && area(control.rect) >= area(popup) / 2 ? control : undefined;
    return box || (inside && control.role.startsWith('menuitem'));
  });
}

/** The largest box in which no control has a name or a value: the program draws that part itself. */
function selfDrawnPart(controls: Control[], client: Rect): Rect | undefined {
  const hasContentIn = (box: Rect, { role, name, value, rect, sheet }: Control) =>
    contains(box, centerOf(rect)) &&
    (role === 'textbox' || sheet || (role === 'article' && value) || ((name || value) && area(rect) < area(box)));
  return controls
    .filter(
      ({ role, name, rect }) =>
        MAY_DRAW.has(role) && area(rect) >= (role === 'canvas' && name ? MIN_CANVAS_SHARE : MIN_SHARE) * area(client),
    )
    .map(({ rect }) => rect)
    .filter((box) => !controls.some((control) => hasContentIn(box, control)))
    .sort((a, b) => area(b) - area(a))[0];
}
