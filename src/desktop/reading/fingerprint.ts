// Recognised text has no identity, so a ref to it keeps a fingerprint by which it is found again.
import { centerOf, contains, type Point, type Rect } from '../../core/geometry.ts';
import type { SeenElement } from '../../perception/element.ts';
import { gapX, gapY, moved, offsetX, offsetY } from '../../perception/layout/boxes.ts';
import { matchText } from '../../perception/match.ts';
import type { Screenshot } from '../context.ts';
import type { Layer } from './layers.ts';
import { checksum, showSame, thumbnail } from './pixels.ts';
import type { OcrElement } from './recognition.ts';

/** How far a box's edges may differ between two readings of the same element. */
const TOLERANCE_PX = 4;

interface Anchor {
  text: string;
  /** From the layer's corner, so that it holds when the window is moved. */
  rect: Rect;
  checksum: number;
}

/** What is kept of a recognised element, to find it again. */
export interface Fingerprint extends Anchor, Pick<SeenElement, 'kind' | 'source'> {
  /** A field is the same field whatever has been typed into it, so it is known by its outline. */
  isField: boolean;
  /** For an icon, which has no text to be known by. */
  thumbnail?: Uint8Array;
  /** No other element had the same text. */
  alone: boolean;
  /** The labels beside it, which tell one row's "Delete" from another's. */
  neighbours: Anchor[];
}

/** Gives the function that fingerprints any element of one reading. */
export function fingerprinter(all: OcrElement[]): (element: OcrElement) => Fingerprint {
  const byLayer = Map.groupBy(all, ({ layer }) => layer);
  const landmarks = new Map(
    [...byLayer].map(([layer, ocrElements]) => {
      const byText = Map.groupBy(ocrElements, ({ text }) => text);
      return [
        layer,
        ocrElements.filter(({ text, kind }) => text && kind !== 'input' && byText.get(text)?.length === 1),
      ];
    }),
  );
  return (element) => {
    const { kind, source, text, rect, shot, layer } = element;
    const unique = landmarks.get(layer) ?? [];
    const neighbours = neighboursOf(element, unique);
    // The rows of a list can look like filled fields, but they have no labels and come many of a size.
    const isField =
      kind === 'input' &&
      (text === '' ||
        neighbours.some((each) => inRow(each.rect, rect)) ||
        fieldsLike(outlineOf(element), all).length === 1);
    return {
      ...anchorOf(isField ? { ...element, rect: outlineOf(element) } : element),
      kind,
      source,
      isField,
      thumbnail: text === '' && !isField ? thumbnail(shot, rect) : undefined,
      alone: unique.includes(element),
      neighbours: neighbours.map(anchorOf),
    };
  };
}

/** Its place, if it and its neighbours are there pixel for pixel. That needs no recognition. */
export function findUnchanged(fingerprint: Fingerprint, shot: Screenshot, layer: Layer): Rect | undefined {
  return [fingerprint, ...fingerprint.neighbours].every((anchor) => isUnchanged(anchor, shot, layer))
    ? moved(fingerprint.rect, layer.rect)
    : undefined;
}

/** The element of a new reading that has this fingerprint, if exactly one does. */
export function findAgain(fingerprint: Fingerprint, ocrElements: OcrElement[]): OcrElement | undefined {
  const alike = lookAlikesOf(fingerprint, ocrElements);
  const amongNeighbours = alike.filter((each) => {
    const [then, now] = [centerOf(fingerprint.rect), centerOf(each.rect)];
    const shift = { x: now.x - then.x, y: now.y - then.y };
    const stayed = near(moved(fingerprint.rect, each.layer.rect), each.rect);
    const isThere = (anchor: Anchor) =>
      checksum(each.shot, moved(anchor.rect, shift)) === anchor.checksum ||
      matchText(ocrElements, anchor.text).some(({ rect }) => near(rect, moved(anchor.rect, shift), 2 * TOLERANCE_PX));
    return fingerprint.neighbours.length > 0 ? fingerprint.neighbours.every(isThere) : stayed;
  });
  if (amongNeighbours.length === 1) return amongNeighbours[0];
  return fingerprint.alone && alike.length === 1 ? alike[0] : fieldInPlace(fingerprint, ocrElements);
}

/** A caret or a selection changes how a field is seen, but a part of it is still there beside the same label. */
function fieldInPlace(
  { isField, rect: own, neighbours }: Fingerprint,
  ocrElements: OcrElement[],
): OcrElement | undefined {
  if (!isField || neighbours.length === 0) return undefined;
  const part = ocrElements.find(
    (each) => each.kind === 'input' && contains(moved(own, each.layer.rect), centerOf(each.rect)),
  );
  if (!part || !neighbours.every((anchor) => isUnchanged(anchor, part.shot, part.layer))) return undefined;
  return { ...part, rect: moved(own, part.layer.rect) };
}

function isUnchanged(anchor: Anchor, shot: Screenshot, layer: Layer): boolean {
  return checksum(shot, moved(anchor.rect, layer.rect)) === anchor.checksum;
}

function lookAlikesOf({ isField, text, rect, thumbnail: look }: Fingerprint, ocrElements: OcrElement[]): OcrElement[] {
  if (isField) return fieldsLike(rect, ocrElements);
  if (!look) return matchText(ocrElements, text).flatMap(({ item, whole }) => (whole ? [item] : []));
  const sized = ocrElements.filter((each) => sameSize(each.rect, rect));
  return sized.filter((each) => showSame(look, thumbnail(each.shot, centredOn(centerOf(each.rect), rect))));
}

function fieldsLike(outline: Rect, ocrElements: OcrElement[]): OcrElement[] {
  const fields = ocrElements.filter((each) => each.kind === 'input' && sameSize(outlineOf(each), outline));
  return fields.map((each) => ({ ...each, rect: outlineOf(each) }));
}

/** The nearest on each side in its row, or with none there the nearest of all. */
function neighboursOf(element: OcrElement, landmarks: OcrElement[]): OcrElement[] {
  const own = element.rect;
  const gap = ({ rect }: OcrElement) => Math.hypot(Math.max(0, gapX(rect, own)), Math.max(0, gapY(rect, own)));
  const nearest = (among: OcrElement[]) =>
    among.length > 0 ? [among.reduce((a, b) => (gap(b) < gap(a) ? b : a))] : [];
  const others = landmarks.filter((each) => each !== element);
  const row = others.filter(({ rect }) => inRow(rect, own));
  if (row.length === 0) return nearest(others);
  return [...nearest(row.filter(({ rect }) => rect.x < own.x)), ...nearest(row.filter(({ rect }) => rect.x >= own.x))];
}

function anchorOf({ text, rect, shot, layer }: OcrElement): Anchor {
  return { text, rect: moved(rect, { x: -layer.rect.x, y: -layer.rect.y }), checksum: checksum(shot, rect) };
}

function outlineOf({ outline, rect }: OcrElement): Rect {
  return outline ?? rect;
}

function centredOn({ x, y }: Point, { width, height }: Rect): Rect {
  return { x: x - (width >> 1), y: y - (height >> 1), width, height };
}

function inRow(a: Rect, b: Rect): boolean {
  return offsetY(a, b) <= Math.max(a.height, b.height) / 2;
}

function sameSize(a: Rect, b: Rect): boolean {
  return Math.abs(a.width - b.width) + Math.abs(a.height - b.height) <= 4 * TOLERANCE_PX;
}

function near(a: Rect, b: Rect, tolerance = TOLERANCE_PX): boolean {
  return offsetX(a, b) <= tolerance && offsetY(a, b) <= tolerance;
}
