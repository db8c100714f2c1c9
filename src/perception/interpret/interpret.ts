// Settles what only the whole screen can tell about the things that were read one by one.

import { inReadingOrder, type SeenElement } from '../element.ts';
import type { Layout } from '../layout/analyse.ts';
import { BoxIndex, moved } from '../layout/boxes.ts';
import type { ReadStrip } from '../overlapping-lines.ts';
import { calibrated, UNCERTAIN_BELOW } from '../text/confidence.ts';
import { scriptSettler } from '../text/scripts.ts';
import { withControls } from './controls.ts';
import { fontSize, usualSize } from './font-size.ts';
import { isStroke, withLoneCharactersSettled } from './lone-characters.ts';
import { withSentencesJoined } from './sentences.ts';
import { emptyCellsOf, tablesIn } from './tables.ts';
import { withWrappedLabelsJoined } from './wrapped-labels.ts';

const DEFAULT_FONT_SIZE = 13;

export function interpret(strips: ReadStrip[], layout: Layout): SeenElement[] {
  const usual = usualSize(strips.flatMap(({ elements }) => elements)) ?? DEFAULT_FONT_SIZE;
  const read = strips.flatMap((strip) => strip.elements.map((each) => placed(each, strip, usual)));
  const inScript = scriptSettler(
    read.flatMap(({ text, confidence }) => (text.length > 2 && confidence > 0.5 ? text : [])),
  );
  for (const each of read) each.text = inScript(each.text);
  doubtKanji(read);
  const labels = withWrappedLabelsJoined(withLoneCharactersSettled(read, usual), layout);
  const tables = tablesIn(labels);
  // Two lines of prose may happen to break in the same places.
  const elements = withControls(
    withSentencesJoined(labels, new Set(tables.filter((rows) => rows.length > 2).flat(2)), layout.outlines),
    layout.outlines,
    usual,
  );
  // A dash or a dot by itself is text only as a key or in a table.
  const hasText = (rows: SeenElement[][]) => rows.filter((row) => row.some(({ text }) => !isStroke(text))).length >= 2;
  const cells = new Set(
    tables
      .filter(hasText)
      .flat()
      .filter((row) => row.some(({ text }) => !isStroke(text)))
      .flat(),
  );
  const kept = elements.filter((each) => each.kind !== 'text' || !isStroke(each.text) || cells.has(each));
  const controls = new BoxIndex(
    kept.filter(({ kind }) => kind === 'input' || kind === 'button'),
    ({ rect, outline }) => outline ?? rect,
  );
  const empty = tables.flatMap(emptyCellsOf).filter(({ rect }) => controls.in(rect).length === 0);
  return inReadingOrder([...kept, ...empty]).map(withConfidence);
}

/** In the picture's pixels. Half of a line, at the edge of a scrolled view, reads like other letters in a smaller font. */
function placed(element: SeenElement, { rect, againstBorder }: ReadStrip, usual: number): SeenElement {
  const cutOff = againstBorder && element.text !== '' && fontSize(element) < 0.85 * usual;
  return { ...element, rect: moved(element.rect, rect), confidence: element.confidence * (cutOff ? 0.3 : 1) };
}

/** Among much that cannot be read, Chinese characters are most likely Japanese ones, which are read as near misses. */
function doubtKanji(elements: SeenElement[]): void {
  const chinese = elements.filter(({ text }) => /\p{sc=Han}/u.test(text));
  const unread = elements.filter(({ kind, rect }) => kind === 'unreadable' && rect.width > 2 * rect.height);
  if (unread.length > chinese.length) for (const each of chinese) each.confidence *= 0.3;
}

function withConfidence(element: SeenElement): SeenElement {
  if (element.text === '' && element.checked === undefined) return element;
  const confidence = calibrated(element.text, element.confidence);
  return confidence < UNCERTAIN_BELOW ? { ...element, confidence, uncertain: true } : { ...element, confidence };
}
