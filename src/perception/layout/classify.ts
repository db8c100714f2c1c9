// Classifies blobs as glyphs and icons, borders and rules, or textures.
import type { Rect } from '../../core/geometry.ts';
import { type Blob, blobsOf, eachRun } from './blobs.ts';
import { area, around, BoxIndex, grown, holds, offsetX, offsetY, overlap } from './boxes.ts';
import type { Edges } from './edges.ts';

export interface ClassifiedBlobs {
  /** Glyphs, parts or runs of glyphs, and icons. */
  marks: Rect[];
  /** Closed borders, with square or round corners. */
  borders: Blob[];
  /** Large and intricate: a picture or a pattern, in which text may be caught. */
  textures: Blob[];
  /** Icons so large that they have straight lines, as those of files do, or the parts of them that are not too pale. */
  pictures: Rect[];
}

const MAX_GLYPH_HEIGHT = 240;
const MIN_RULE_LENGTH = 24;
const MIN_CONTROL_HEIGHT = 16;

export function classifyBlobs(edges: Edges): ClassifiedBlobs {
  const blobs = edges.blobs();
  const index = new BoxIndex(
    blobs.filter((blob) => blob.height <= MAX_GLYPH_HEIGHT),
    (blob) => blob,
  );
  const classified: ClassifiedBlobs = { marks: [], borders: [], textures: [], pictures: [] };
  for (const blob of blobs) {
    if (!isStructure(blob, edges, index)) {
      classified.marks.push(blob);
      continue;
    }
    const closed = blob.height >= MIN_CONTROL_HEIGHT && blob.height <= MAX_GLYPH_HEIGHT && isClosed(blob);
    if (closed) classified.borders.push(blob);
    const { x, y, width, height } = blob;
    if (Math.max(width, height) <= MAX_GLYPH_HEIGHT && width >= MIN_RULE_LENGTH)
      classified.pictures.push({ x, y, width, height });
    // Text that touches a border is one blob with it.
    for (const piece of edges
      .withoutLines(blob, Math.max(14, Math.min(blob.height * 0.8, 32)))
      .flatMap(withoutDashes)) {
      if (isTexture(piece)) classified.textures.push(piece);
      else if (isGlyph(piece, blob, edges) && !(closed && isCorner(piece, blob))) classified.marks.push(piece);
      else edges.markAsBorder(piece);
    }
  }
  return classified;
}

/** Edge pixels divided by width plus height: 4 for a rectangle's outline, and more for a more intricate shape. */
const intricacy = (blob: Blob) => blob.pixels / (blob.width + blob.height);
const isTexture = (blob: Blob) => Math.min(blob.width, blob.height) > 64 && intricacy(blob) > 14;
const isDense = (blob: Blob) =>
  blob.height >= 6 && intricacy(blob) >= 2.2 && blob.pixels > (intricacy(blob) >= 3.2 ? 0.35 : 0.6) * area(blob);

/** Whether what is left of a blob without its lines is text. A crossing or a round corner is left too. */
function isGlyph(piece: Blob, whole: Rect, edges: Edges): boolean {
  const inCorner = offsetX(piece, whole) > whole.width / 2 - 8 && offsetY(piece, whole) > whole.height / 2 - 8;
  if (inCorner && piece.width <= 7 && piece.height <= 7) return false;
  if (isDense(piece)) return true;
  if (piece.height >= 8 && piece.width >= 5) return intricacy(piece) >= 1.9 && piece.pixels > 0.38 * area(piece);
  // A dot, an accent or a comma.
  return piece.width > 1 && piece.height > 1 && piece.width <= 6 && piece.height <= 6 && !edges.isAtJunction(piece);
}

/** Removes a dashed focus ring, whose edges merge into long runs though it has no straight line. */
function withoutDashes(piece: Blob): Blob[] {
  if (piece.width < 64 || isDense(piece) || isTexture(piece)) return [piece];
  const short: number[] = [];
  eachRun(piece, (y, start, end) => end - start < 48 && short.push(y, start, end));
  return blobsOf(short);
}

/** What is left of an outline's round corner or end. Text that touches the outline is more intricate. */
function isCorner(piece: Blob, outline: Rect): boolean {
  const atEnd = !holds(grown(outline, -outline.height / 2, 0), grown(piece, -piece.width / 2, 0));
  if (piece.width > 3 && (!atEnd || intricacy(piece) >= 3.2)) return false;
  return (
    !holds(grown(outline, piece.width <= 3 ? -4 : -1, -1), piece) ||
    (atEnd && offsetY(piece, outline) > piece.height / 2 && !holds(grown(outline, 0, -4), piece))
  );
}

function isHollow(blob: Blob): boolean {
  const middle = grown(blob, -0.25 * blob.width, -0.25 * blob.height);
  let hollow = true;
  eachRun(blob, (y, x, end) => {
    hollow &&= overlap(middle, { x, y, width: end - x, height: 1 }) === 0;
  });
  return hollow;
}

/** A thin vertical line, with a word or a corner that touches it. */
function isMostlyRule(blob: Blob): boolean {
  const { lefts, rights } = sidesOf(blob);
  return rights.filter((end, row) => end - lefts[row]! <= 3).length > 0.6 * blob.height;
}

/** Where each row of the blob begins and ends. */
function sidesOf(blob: Blob) {
  const [lefts, rights] = [new Int32Array(blob.height).fill(blob.width), new Int32Array(blob.height)];
  eachRun(blob, (y, start, end) => {
    lefts[y - blob.y] = Math.min(lefts[y - blob.y]!, start - blob.x);
    rights[y - blob.y] = end - blob.x;
  });
  return { lefts, rights };
}

function isStructure(blob: Blob, edges: Edges, index: BoxIndex<Blob>): boolean {
  const { width, height } = blob;
  if (height >= Math.max(MIN_RULE_LENGTH, 12 * width)) return true;
  if (height > MAX_GLYPH_HEIGHT || (height > 100 && blob.pixels > 0.3 * area(blob) && isTexture(blob))) return true;
  if (height >= 40 && isMostlyRule(blob)) return true;
  const line = edges.firstHorizontalLine(blob, Math.max(MIN_RULE_LENGTH, Math.min(1.2 * height, MAX_GLYPH_HEIGHT)));
  if (line !== undefined) {
    const underlined = line > blob.y + 0.65 * height && blob.pixels > 0.3 * area(blob);
    return !underlined;
  }
  if (blob.pixels < 0.08 * area(blob) && edges.firstHorizontalLine(blob, MIN_RULE_LENGTH) !== undefined) return true;
  if (height < MIN_CONTROL_HEIGHT + 2 || width < 0.8 * height) return false;
  const inside = index.in(blob).filter((each) => holds(grown(blob, -2), each));
  if (inside.length === 0) return false;
  if (height > 40 && blob.pixels < 0.12 * area(blob) && inside.length >= 6) return true;
  if (!isHollow(blob)) return false;
  if (width > 1.3 * height) return around(inside).height < 0.75 * height;
  // A square key with its label, unless it is an O or a 回 in a word.
  const isLetter = (each: Blob) =>
    each !== blob &&
    !holds(blob, each) &&
    each.height > 0.6 * height &&
    offsetY(each, blob) < 0.25 * height &&
    !(isClosed(each) && isHollow(each));
  const isCounter = inside.length === 1 && inside[0]!.width > 0.35 * width && isClosed(inside[0]!);
  return (
    isClosed(blob) &&
    !isCounter &&
    around(inside).height <= 0.62 * height &&
    !index.in(grown(blob, 0.25 * height, 0)).some(isLetter)
  );
}

/** Whether the blob's outline follows its whole bounding box, allowing for rounded corners. */
function isClosed(blob: Blob): boolean {
  const { x, y, width, height } = blob;
  const { lefts, rights } = sidesOf(blob);
  const [tops, bottoms] = [new Int32Array(width).fill(height), new Int32Array(width)];
  eachRun(blob, (row, start, end) => {
    for (let column = start - x; column < end - x; column++) {
      tops[column] = Math.min(tops[column]!, row - y);
      bottoms[column] = row - y + 1;
    }
  });
  const spanned = (from: Int32Array, to: Int32Array) => to.reduce((sum, end, at) => sum + end - from[at]!, 0);
  const corners = 0.24 * Math.min(width, height) ** 2;
  return Math.min(spanned(lefts, rights), spanned(tops, bottoms)) >= 0.97 * area(blob) - corners;
}
