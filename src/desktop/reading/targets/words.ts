// Where words stand in a paragraph or a document, as its program tells.
import { centerOf, contains, type Rect } from '../../../core/geometry.ts';
import { type Span, TextMatcher } from '../../../elements/matching.ts';
import type { Match } from '../../../perception/match.ts';
import type { DesktopContext } from '../../context.ts';
import type { Control } from '../../platform/accessibility.ts';
import type { DesktopWindow } from '../../platform/platform.ts';
import { PLAIN_TEXT } from '../roles.ts';
import type { Candidate } from './candidates.ts';

const MAX_PLACES = 200;
/** A tick box or an expander's arrow. */
const MARK_PIXELS = 20;

export interface WordsMatch extends Match<Candidate> {
  span?: Span;
}

/** The text that `textRect` counts in; empty where that is not known, as when a secret in it has been masked. */
export function exactTextOf({ role, name, value = '', multiline }: Control): string {
  const text = multiline || role === 'article' ? value : PLAIN_TEXT.has(role) ? name : '';
  return text.startsWith('…') || text.includes('{{') ? '' : text;
}

/** Undefined if the program does not tell. */
export async function rectOfWords(
  { platform: { accessibility }, call }: DesktopContext,
  window: DesktopWindow,
  control: Control,
  span: Span,
): Promise<Rect | undefined> {
  if (!accessibility.capabilities.text.supported) return undefined;
  return accessibility.textRect(window, control.id, span, call.deadline);
}

/** Each place in view where `wanted` stands in these controls' text. Undefined if a program does not tell one. */
export async function wordsIn(
  desktop: DesktopContext,
  candidates: Candidate[],
  wanted: string,
): Promise<WordsMatch[] | undefined> {
  const matcher = new TextMatcher(wanted);
  const places = candidates.flatMap((item) => {
    const { control, window } = item;
    const spans = control && window ? matcher.spansIn({ text: exactTextOf(control) }, false) : [];
    return control && window ? spans.map((span) => ({ item, control, window, span })) : [];
  });
  if (places.length > MAX_PLACES) return undefined;
  const matches: WordsMatch[] = [];
  for (const { item, control, window, span } of places) {
    const rect = await rectOfWords(desktop, window, control, span);
    if (!rect) return undefined;
    if (contains(control.rect, centerOf(rect))) matches.push({ item, rect, span, whole: false });
  }
  return matches;
}

/** Where to click. A control's box may be far wider than its text and its mark, and a click beside those misses. */
export async function rectOfText(desktop: DesktopContext, window: DesktopWindow, control: Control): Promise<Rect> {
  const { role, name, states, rect: box } = control;
  const isExpander = role === 'button' && states.some((state) => state === 'collapsed' || state === 'expanded');
  if (name && (isExpander || role === 'checkbox' || role === 'radio') && box.width > 5 * MARK_PIXELS) {
    // One that is higher than a line holds other controls, under its title.
    const height = box.height > 3 * MARK_PIXELS ? MARK_PIXELS : box.height;
    return { ...box, width: MARK_PIXELS, height: states.includes('expanded') ? MARK_PIXELS : height };
  }
  const to = /^(paragraph|heading)$/.test(control.role) ? exactTextOf(control).trimEnd().length : 0;
  const rect = to > 0 ? await rectOfWords(desktop, window, control, { from: 0, to }) : undefined;
  return rect && contains(control.rect, centerOf(rect)) ? rect : control.rect;
}
