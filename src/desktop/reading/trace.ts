import { centerOf, contains, type Point, type Rect } from '../../core/geometry.ts';
import type { SeenElement } from '../../perception/element.ts';
import { gapX, gapY, moved, offsetX, offsetY } from '../../perception/layout/boxes.ts';
import { matchText } from '../../perception/match.ts';
import type { Screenshot } from '../context.ts';
import type { Layer } from './layers.ts';
import { fingerprint, showSame, thumbnail } from './pixels.ts';
import type { Sighting } from './sighting.ts';

/** How far a box's edges may wander between two readings of the same thing. */
const SLACK = 4;

interface Mark {
  text: string;
  /** From the layer's corner, so that it holds when the window is moved. */
  rect: Rect;
  fingerprint: number;
}

/** What is kept of something recognised, to know it again. */
export interface Trace extends Mark, Pick<SeenElement, 'kind' | 'source'> {
  /** A field is the same field whatever has been typed into it, so it is known by its outline. */
  isField: boolean;
  /** For an icon, which has no text to be known by. */
  thumbnail?: Uint8Array;
  /** Nothing else like it was in sight. */
  alone: boolean;
  /** The labels beside it, which tell one row's "Delete" from another's. */
  neighbours: Mark[];
}

/** Makes traces for the sightings of one reading. */
export function tracer(all: Sighting[]): (sighting: Sighting) => Trace {
  const byLayer = Map.groupBy(all, ({ layer }) => layer);
  const landmarks = new Map(
    [...byLayer].map(([layer, sightings]) => {
      const byText = Map.groupBy(sightings, ({ text }) => text);
      return [layer, sightings.filter(({ text, kind }) => text && kind !== 'input' && byText.get(text)?.length === 1)];
    }),
  );
  return (sighting) => {
    const { kind, source, text, rect, shot, layer } = sighting;
    const marks = landmarks.get(layer) ?? [];
    const neighbours = neighboursOf(sighting, marks);
    // The rows of a list can look like filled fields, but they have no labels and come many of a size.
    const isField =
      kind === 'input' &&
      (text === '' ||
        neighbours.some((each) => inRow(each.rect, rect)) ||
        fieldsLike(outlineOf(sighting), all).length === 1);
    return {
      ...markOf(isField ? { ...sighting, rect: outlineOf(sighting) } : sighting),
      kind,
      source,
      isField,
      thumbnail: text === '' && !isField ? thumbnail(shot, rect) : undefined,
      alone: marks.includes(sighting),
      neighbours: neighbours.map(markOf),
    };
  };
}

/** Its place, if it and its neighbours are there pixel for pixel. That needs no recognition. */
export function unmoved(trace: Trace, shot: Screenshot, layer: Layer): Rect | undefined {
  return [trace, ...trace.neighbours].every((mark) => isStill(mark, shot, layer))
    ? moved(trace.rect, layer.rect)
    : undefined;
}

/** The one among new sightings that the trace was made of, if there is no doubt. */
export function findAgain(trace: Trace, sightings: Sighting[]): Sighting | undefined {
  const alike = likes(trace, sightings);
  const amongNeighbours = alike.filter((each) => {
    const [then, now] = [centerOf(trace.rect), centerOf(each.rect)];
    const shift = { x: now.x - then.x, y: now.y - then.y };
    const stayed = near(moved(trace.rect, each.layer.rect), each.rect);
    const isThere = (mark: Mark) =>
      fingerprint(each.shot, moved(mark.rect, shift)) === mark.fingerprint ||
      matchText(sightings, mark.text).some(({ rect }) => near(rect, moved(mark.rect, shift), 2 * SLACK));
    return trace.neighbours.length > 0 ? trace.neighbours.every(isThere) : stayed;
  });
  if (amongNeighbours.length === 1) return amongNeighbours[0];
  return trace.alone && alike.length === 1 ? alike[0] : fieldInPlace(trace, sightings);
}

/** A caret or a selection changes how a field is seen, but a part of it is still there beside the same label. */
function fieldInPlace({ isField, rect: own, neighbours }: Trace, sightings: Sighting[]): Sighting | undefined {
  if (!isField || neighbours.length === 0) return undefined;
  const part = sightings.find(
    (each) => each.kind === 'input' && contains(moved(own, each.layer.rect), centerOf(each.rect)),
  );
  if (!part || !neighbours.every((mark) => isStill(mark, part.shot, part.layer))) return undefined;
  return { ...part, rect: moved(own, part.layer.rect) };
}

function isStill(mark: Mark, shot: Screenshot, layer: Layer): boolean {
  return fingerprint(shot, moved(mark.rect, layer.rect)) === mark.fingerprint;
}

function likes({ isField, text, rect, thumbnail: look }: Trace, sightings: Sighting[]): Sighting[] {
  if (isField) return fieldsLike(rect, sightings);
  if (!look) return matchText(sightings, text).flatMap(({ item, whole }) => (whole ? [item] : []));
  const sized = sightings.filter((each) => sameSize(each.rect, rect));
  return sized.filter((each) => showSame(look, thumbnail(each.shot, centredOn(centerOf(each.rect), rect))));
}

function fieldsLike(outline: Rect, sightings: Sighting[]): Sighting[] {
  const fields = sightings.filter((each) => each.kind === 'input' && sameSize(outlineOf(each), outline));
  return fields.map((each) => ({ ...each, rect: outlineOf(each) }));
}

/** The nearest on each side in its row, or with none there the nearest of all. */
function neighboursOf(sighting: Sighting, landmarks: Sighting[]): Sighting[] {
  const own = sighting.rect;
  const gap = ({ rect }: Sighting) => Math.hypot(Math.max(0, gapX(rect, own)), Math.max(0, gapY(rect, own)));
  const nearest = (among: Sighting[]) => (among.length > 0 ? [among.reduce((a, b) => (gap(b) < gap(a) ? b : a))] : []);
  const others = landmarks.filter((each) => each !== sighting);
  const row = others.filter(({ rect }) => inRow(rect, own));
  if (row.length === 0) return nearest(others);
  return [...nearest(row.filter(({ rect }) => rect.x < own.x)), ...nearest(row.filter(({ rect }) => rect.x >= own.x))];
}

function markOf({ text, rect, shot, layer }: Sighting): Mark {
  return { text, rect: moved(rect, { x: -layer.rect.x, y: -layer.rect.y }), fingerprint: fingerprint(shot, rect) };
}

function outlineOf({ outline, rect }: Sighting): Rect {
  return outline ?? rect;
}

function centredOn({ x, y }: Point, { width, height }: Rect): Rect {
  return { x: x - (width >> 1), y: y - (height >> 1), width, height };
}

function inRow(a: Rect, b: Rect): boolean {
  return offsetY(a, b) <= Math.max(a.height, b.height) / 2;
}

function sameSize(a: Rect, b: Rect): boolean {
  return Math.abs(a.width - b.width) + Math.abs(a.height - b.height) <= 4 * SLACK;
}

function near(a: Rect, b: Rect, slack = SLACK): boolean {
  return offsetX(a, b) <= slack && offsetY(a, b) <= slack;
}
