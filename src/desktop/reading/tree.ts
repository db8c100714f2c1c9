import { DeskhandError, explain } from '../../call/error.ts';
import { centerOf, contains, type Rect } from '../../pictures/bitmap.ts';
import type { Control, DesktopWindow } from '../backend.ts';
import type { Turn } from '../turn.ts';
import { type Entry, everyEntry, outline } from './outline.ts';

/** A part that draws its own content is read by recognition if it takes up this much of the window. */
const LEAST_SHARE = 0.2;
const SELF_DRAWN = new Set(['generic', 'group', 'canvas', 'document']);
const DESCRIBED = new Set(['textbox', 'list', 'listbox', 'table', 'tree']);

export interface Tree {
  entries: Entry[];
  /** The part of the window of which the tree says nothing: a canvas, or all of it. */
  unread?: Rect;
  /** Why the tree could not be read, where there is a reason to give. */
  trouble?: string;
}

/** A window's controls, as far as its program describes them. */
export async function readTree({ app, backend, call }: Turn, window: DesktopWindow): Promise<Tree> {
  let given: Control[];
  try {
    given = (await backend.accessibility.controls(window, call.deadline)) ?? [];
  } catch (error) {
    call.deadline.check();
    if (!(error instanceof DeskhandError)) throw error;
    return { entries: [], unread: window.client, trouble: explain(error).replaceAll('\n', ' ') };
  }
  // Secrets go before anything is searched, or a search could spell one out.
  const redact = (text: string) => app.secrets.redact(text);
  const entries = outline(
    given.map((each) => ({ ...each, name: redact(each.name), value: each.value && redact(each.value) })),
  );
  const speaks = everyEntry(entries).some(({ name, control }) => name || control.value);
  return speaks ? { entries, unread: selfDrawnPart(given, window.client) } : { entries: [], unread: window.client };
}

function selfDrawnPart(controls: Control[], client: Rect): Rect | undefined {
  const area = ({ width, height }: Rect) => width * height;
  let describedDepth = Number.POSITIVE_INFINITY;
  const blank = controls.filter(({ role, depth, rect }, at) => {
    if (depth > describedDepth) return false;
    describedDepth = DESCRIBED.has(role) ? depth : Number.POSITIVE_INFINITY;
    const leaf = (controls[at + 1]?.depth ?? 0) <= depth;
    return leaf && SELF_DRAWN.has(role) && area(rect) >= LEAST_SHARE * area(client);
  });
  // An empty box may also lie behind or over the controls that fill its place.
  const filled = (box: Rect) =>
    controls.some(
      (each) =>
        (each.name || each.value) &&
        each.rect !== box &&
        contains(box, centerOf(each.rect)) &&
        area(each.rect) < area(box),
    );
  return blank
    .map(({ rect }) => rect)
    .filter((rect) => !filled(rect))
    .sort((a, b) => area(b) - area(a))[0];
}
