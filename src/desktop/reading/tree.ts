import { DeskhandError, explain } from '../../core/error.ts';
import { centerOf, contains, type Rect } from '../../core/geometry.ts';
import { area, holds } from '../../perception/layout/boxes.ts';
import type { DesktopContext } from '../context.ts';
import type { Control } from '../platform/accessibility.ts';
import type { DesktopWindow } from '../platform/platform.ts';
import type { Layers } from './layers.ts';
import { type Entry, everyEntry, outline } from './outline.ts';
import { allPartsOf, type Parts } from './recognition.ts';

/** A part that draws its own content is read by recognition if it takes up this much of the window. */
const MIN_SHARE = 0.2;
const MAY_DRAW = new Set(['generic', 'group', 'canvas', 'document', 'list', 'listbox', 'table', 'tree']);

export interface Tree {
  entries: Entry[];
  /** What the tree does not describe: a canvas, some menus, or the whole window. */
  unread: Parts;
  /** The ids of the controls that lie under an open menu. */
  covered: ReadonlySet<string>;
  /** Why the tree could not be read, where there is a reason to give. */
  failure?: string;
}

export function noTree(layers: Layers, window: DesktopWindow): Tree {
  return { entries: [], unread: allPartsOf(layers, window), covered: new Set() };
}

/** A window's controls, as far as its program describes them. */
export async function readTree(
  { app, platform, call }: DesktopContext,
  layers: Layers,
  window: DesktopWindow,
): Promise<Tree> {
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
  const controls =
    given?.map((each) => ({ ...each, name: redact(each.name), value: each.value && redact(each.value) })) ?? [];
  const entries = outline(controls);
  if (!everyEntry(entries).some(({ name, control }) => name || control.value)) return noTree(layers, window);

  const popups = layers.popupsOf(window);
  const members = popups.map(({ rect }) => membersOf(rect, controls));
  const onTop = new Set(members.flat());
  const covered = controls.filter(
    (each) => !onTop.has(each) && popups.some(({ rect }) => contains(rect, centerOf(each.rect))),
  );
  const unread = {
    content: selfDrawnPart(controls, window.client),
    popups: popups.filter((_, at) => !members[at]?.length),
  };
  return { entries, unread, covered: new Set(covered.map(({ id }) => id)) };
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
  const hasContentIn = (box: Rect, { role, name, value, rect }: Control) =>
    contains(box, centerOf(rect)) && (role === 'textbox' || ((name || value) && area(rect) < area(box)));
  return controls
    .filter(({ role, rect }) => MAY_DRAW.has(role) && area(rect) >= MIN_SHARE * area(client))
    .map(({ rect }) => rect)
    .filter((box) => !controls.some((control) => hasContentIn(box, control)))
    .sort((a, b) => area(b) - area(a))[0];
}
