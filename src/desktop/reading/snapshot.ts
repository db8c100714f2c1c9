import { clip, quote } from '../../core/text.ts';
import { selectLines, type ZonedLine } from '../../elements/budget.ts';
import { unreadableNotice } from '../../perception/element.ts';
import { type DesktopContext, nameOf } from '../context.ts';
import type { DesktopWindow } from '../platform/platform.ts';
import { Layers } from './layers.ts';
import { foldBars, hasCrowdedBars } from './lines/bars.ts';
import { controlLines } from './lines/controls.ts';
import { OCR_HEADING, renderLines } from './lines/line.ts';
import { recognisedLines } from './lines/recognised.ts';
import { everyEntry } from './outline.ts';
import { recogniseWindow } from './recognition.ts';
import { DesktopRefs } from './refs.ts';
import { addCell, noTree, readTree, whyNoTree } from './tree.ts';

export interface SnapshotRequest {
  find?: string;
  ocr?: boolean;
  max_chars: number;
  offset?: number;
}

/** A window in the format of a page's snapshot. The `notes` say what it lacks. */
export async function snapshot(
  desktop: DesktopContext,
  window: DesktopWindow,
  { find, ocr, max_chars, offset }: SnapshotRequest,
): Promise<{ text: string; notes: string[] }> {
  const layers = await Layers.of(desktop);
  const tree = ocr ? noTree(layers, window) : await readTree(desktop, layers, window);
  const { entries, inPopup, unread } = tree;
  const notes = ocr ? [] : await whyNoTree(desktop, window, tree);
  if (find !== undefined) await addCell(desktop, window, tree, find);
  const menusOnly =
    find === undefined &&
    everyEntry(entries).some(
      ({ role, control }) =>
        inPopup.has(control.id) && (role.startsWith('menuitem') || control.states.includes('focused')),
    );
  if (menusOnly) notes.push('A menu is open, so the rest of the window is left out. find searches all of it.');

  const refs = desktop.app.use(DesktopRefs);
  // One long document must leave room for the rest of the window.
  const maxChars = Math.max(200, max_chars >> 2);
  const described = controlLines(tree, { refOf: refs.forControl.bind(refs, window), maxChars, find, menusOnly });
  const { ocrElements } = await recogniseWindow(
    desktop,
    layers,
    window,
    menusOnly ? { popups: unread.popups } : unread,
  );
  const all = [
    ...(find === undefined && hasCrowdedBars(described) ? foldBars(described) : described),
    ...recognisedLines(refs, ocrElements, find),
  ];

  const heading = `Window ${nameOf(window)}${entries.length === 0 ? ', by text recognition' : ''}`;
  if (all.length === 0) {
    const nothing =
      find === undefined ? 'No text was found in it.' : `Nothing that shows in it holds ${quote(clip(find, 120))}.`;
    return { text: [heading, nothing, unreadableNotice(ocrElements)].filter(Boolean).join('\n'), notes };
  }
  const render = (lines: ZonedLine[]) => [heading, ...renderLines(lines, entries.length > 0)].join('\n');
  const whole = render(all);
  // With an offset the answer is paged in order, by characters, as any long text is.
  if (offset !== undefined || whole.length <= max_chars) return { text: whole, notes };
  const { lines, firstMissing } = selectLines(all, max_chars - heading.length - OCR_HEADING.length - 2, true);
  if (lines.every(({ gap }) => gap)) return { text: whole, notes };
  const next = render(all.slice(0, firstMissing)).length + 1;
  notes.push(`Some lines are left out. Use find, a larger max_chars, or offset:${next} to read on.`);
  return { text: render(lines), notes };
}
