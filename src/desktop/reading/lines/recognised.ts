import { centerOf } from '../../../core/geometry.ts';
import { holdsText } from '../../../elements/search.ts';
import { groupIntoRows } from '../../../elements/table.ts';
import { fingerprinter } from '../fingerprint.ts';
import { type OcrElement, recognisedStates } from '../recognition.ts';
import type { DesktopRefs } from '../refs.ts';
import { OCR_ROLES } from '../roles.ts';
import type { WindowLine } from './line.ts';

/** Two readings are of the same place if they begin in the same square of this size. */
const PLACE_PX = 12;
/** A row of this many pieces is taken for a table's. */
const MIN_COLUMNS = 4;

export function recognisedLines(refs: DesktopRefs, ocrElements: OcrElement[], find?: string): WindowLine[] {
  const fingerprintOf = fingerprinter(ocrElements);
  // An icon's line would say nothing; desktop_perceive gives its place.
  const listed = ocrElements.filter(({ kind }) => kind !== 'icon');
  const rows = [...Map.groupBy(listed, ({ layer }) => layer).values()].flatMap((ofLayer) => groupIntoRows(ofLayer));
  // As in a table, the first of a row holds the others: a field stands under its label, and a price under its item.
  return rows
    .filter((row) => find === undefined || row.some(({ text }) => holdsText(text, find)))
    .flatMap((row) =>
      row.map(
        (each, at): WindowLine => ({
          // Text is known by its words. A field or a tick keeps its place while its content changes.
          identity: /^(text|button)$/.test(each.kind) ? `${each.layer.kind} text ${each.text}` : placeOf(each),
          depth: Math.min(at, 1),
          zone: each.layer.kind === 'popup' ? 'dialog' : 'view',
          ref: refs.forOcrElement(each, fingerprintOf(each)),
          role: OCR_ROLES[each.kind],
          name: each.text,
          states: recognisedStates(each),
          recognised: centerOf(each.rect),
          startsRow: at === 0 && row.length >= MIN_COLUMNS,
        }),
      ),
    );
}

function placeOf({ layer, rect, outline = rect }: OcrElement): string {
  const [x, y] = [outline.x - layer.rect.x, centerOf(outline).y - layer.rect.y];
  return `${layer.kind} ${Math.round(x / PLACE_PX)} ${Math.round(y / PLACE_PX)}`;
}
