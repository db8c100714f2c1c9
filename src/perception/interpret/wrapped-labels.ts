// Joins the lines of a label that wraps. Lines of prose, and rows of a list, stay apart.
import type { Rect } from '../../core/geometry.ts';
import type { SeenElement } from '../element.ts';
import type { Layout } from '../layout/analyse.ts';
import { around, BoxIndex, bottom, gapX, gapY, grown, holds, offsetX, offsetY } from '../layout/boxes.ts';
import type { Outline } from '../layout/outlines.ts';
import { fontSize } from './font-size.ts';

const MAX_LINES = 3;
/** From the middle of one line to that of the next, in font sizes. */
const MAX_LINE_PITCH = 1.6;

const isCentred = (a: Rect, b: Rect) => offsetX(a, b) <= 1.5 + 0.15 * Math.min(a.height, b.height);

/** A label wraps under a file's icon, in a button, or beside a check box that has no other below it. */
function isOneLabel(
  lines: SeenElement[],
  index: BoxIndex<SeenElement>,
  outlines: BoxIndex<Outline>,
  pictures: BoxIndex<Rect>,
): boolean {
  const [first, size] = [lines[0]!.rect, fontSize(lines[0]!)];
  const box = around(lines.map(({ rect }) => rect));
  if (lines.every(({ rect }) => isCentred(rect, first))) {
    const above = pictures.in({ ...first, y: first.y - 2 * size, height: 2 * size });
    const isFileIcon = (rect: Rect) =>
      rect.width >= 1.5 * size &&
      rect.width <= 10 * size &&
      bottom(rect) <= first.y &&
      offsetX(rect, first) <= 0.4 * size;
    if (above.some(isFileIcon)) return true;
    const isButton = ({ rect }: Outline) =>
      holds(rect, box) &&
      isCentred(rect, box) &&
      rect.height <= box.height + 3 * size &&
      index.in(rect).length === lines.length;
    if (outlines.in(box).some(isButton)) return true;
  }
  const controls = index
    .in({ ...grown(box, 0, 2), x: box.x - 2 * size, width: 2 * size })
    .filter(({ checked, kind, rect }) => checked !== undefined || (kind === 'icon' && rect.height >= 0.8 * size));
  const flush = lines.every(({ rect }) => Math.abs(rect.x - first.x) <= 0.25 * size);
  // A line in a smaller or different style is a description, and most begin as sentences do.
  return (
    flush &&
    controls.length === 1 &&
    controls[0]!.checked !== undefined &&
    lines.slice(1).every(({ text }) => !/^\p{Lu}/u.test(text))
  );
}

function joined(lines: SeenElement[]): SeenElement {
  return {
    kind: 'text',
    // A name breaks after its hyphen, underscore or slash, where it has no space.
    text: lines.reduce(
      (text, line) => (text === '' || /\S[-_/]$/.test(text) || /^\.\w/.test(line.text) ? text : `${text} `) + line.text,
      '',
    ),
    rect: around(lines.map(({ rect }) => rect)),
    confidence: lines.reduce((product, { confidence }) => product * confidence, 1),
    source: 'ocr',
  };
}

export function withWrappedLabelsJoined(elements: SeenElement[], { outlines, pictures }: Layout): SeenElement[] {
  const icons = elements.flatMap(({ kind, rect }) => (kind === 'icon' ? rect : []));
  const pictureIndex = new BoxIndex([...pictures, ...icons], (rect) => rect);
  const index = new BoxIndex(elements, ({ rect }) => rect);
  const outlineIndex = new BoxIndex(outlines, ({ rect }) => rect);
  const nextLine = (line: SeenElement) => {
    const size = fontSize(line);
    return index
      .in({ ...line.rect, y: bottom(line.rect), height: size })
      .find(
        (each) =>
          each !== line &&
          each.kind === 'text' &&
          gapY(each.rect, line.rect) >= -1 &&
          gapX(each.rect, line.rect) < 0 &&
          offsetY(each.rect, line.rect) <= MAX_LINE_PITCH * size &&
          Math.abs(fontSize(each) - size) <= 0.25 * size,
      );
  };
  const texts = elements.filter(({ kind }) => kind === 'text');
  const next = new Map(texts.map((line) => [line, nextLine(line)]));
  const continued = new Set(next.values());
  const result = new Set(elements);
  for (const first of texts.filter((line) => next.get(line) && !continued.has(line))) {
    const lines = [first];
    for (let line = next.get(first); line && lines.length <= MAX_LINES; line = next.get(line)) lines.push(line);
    if (
      lines.length > MAX_LINES ||
      !lines.every((line) => result.has(line)) ||
      !isOneLabel(lines, index, outlineIndex, pictureIndex)
    )
      continue;
    for (const line of lines) result.delete(line);
    result.add(joined(lines));
  }
  return [...result];
}
