import type { Rect } from '../../../core/geometry.ts';
import { gridOfBoxes, groupIntoRows } from '../../../elements/table.ts';
import { unreadableNotice } from '../../../perception/element.ts';
import type { DesktopContext } from '../../context.ts';
import type { DesktopWindow } from '../../platform/platform.ts';
import type { Layers } from '../layers.ts';
import { type OcrElement, recogniseWindow } from '../recognition.ts';
import type { Extraction } from './extraction.ts';

const DOUBT = '[?]';
const MIN_COLUMNS = 3;

/** The text that shows in a part of a window: as a table, or as lines with a tab between the pieces of each. */
export async function extractRecognised(
  desktop: DesktopContext,
  layers: Layers,
  window: DesktopWindow,
  content: Rect,
  asTable: boolean,
): Promise<Extraction> {
  const { ocrElements } = await recogniseWindow(desktop, layers, window, { content, popups: [] });
  const cells = ocrElements
    .filter(({ kind }) => kind !== 'icon')
    .map((each) => ({ rect: each.rect, text: textOf(each) }));
  const rows = groupIntoRows(cells).map((row) => row.map(({ text }) => text));
  // In what looks like a table, an empty cell keeps its place in the lines too.
  const tabular = rows.filter(({ length }) => length >= MIN_COLUMNS).length * 2 > rows.length;
  const lines = () => (tabular ? gridOfBoxes(cells) : rows).map((row) => row.join('\t').replace(/\t+$/, '')).join('\n');
  const doubts = cells.some(({ text }) => text.endsWith(DOUBT)) ? ` ${DOUBT} follows what may be misread.` : '';
  return {
    content: asTable ? { rows: gridOfBoxes(cells) } : lines(),
    notes: [
      `By text recognition: this is only what shows, and may not be exact.${doubts}`,
      unreadableNotice(ocrElements) ?? [],
    ].flat(),
  };
}

function textOf({ kind, text, checked, uncertain }: OcrElement): string {
  const shown = kind === 'checkbox' || kind === 'radio' ? `[${checked ? 'x' : ' '}]` : text;
  return uncertain || kind === 'unreadable' ? shown + DOUBT : shown;
}
