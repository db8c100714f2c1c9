// The net often leaves spaces out, and blanks alone mislead after a 1 or around a dot. Together they seldom do.
import type { Span } from '../layout/ink.ts';
import type { Plane } from '../layout/plane.ts';
import type { Glyph } from './decode.ts';
import { type Font, HAN } from './metrics.ts';

export interface Blank {
  start: number;
  end: number;
  /** In font sizes, counting the pale pixels at its sides in part. */
  width: number;
}

/** The blanks that are spaces, by the index of the glyph that follows each. */
export function spacesIn(strip: Plane, blobs: Span[], glyphs: Glyph[], font: Font): Map<number, Blank> {
  const blanks = new Map<number, Blank>();
  for (const blank of blanksOf(strip, blobs, font)) {
    const at = glyphAfter(blank, glyphs, font);
    if (at > 0 && blank.width > (blanks.get(at)?.width ?? 0)) blanks.set(at, blank);
  }
  const widths = glyphs.slice(1).map((_, at) => blanks.get(at + 1)?.width ?? 0);
  const usual = widths.sort((a, b) => a - b)[widths.length >> 1] ?? 0;
  return new Map([...blanks].filter(([at, { width }]) => isSpace(width, usual, glyphs[at - 1]!, glyphs[at]!, font)));
}

function blanksOf({ width, height, data }: Plane, blobs: Span[], { size }: Font): Blank[] {
  const paleness = (x: number) => {
    let most = 0;
    for (let y = 0; y < height; y++) most = Math.max(most, data[y * width + x]!);
    return 1 - most / 255;
  };
  return blobs.slice(1).map(([end], at) => {
    const start = blobs[at]![1];
    let pixels = 0;
    for (let x = start - 1; x <= end; x++) pixels += paleness(x);
    return { start, end, width: pixels / size };
  });
}

/** The net may place a narrow letter on the wrong side of a blank, but then it also says where the space is. */
function glyphAfter({ start, end, width }: Blank, glyphs: Glyph[], { size }: Font): number {
  const at = glyphs.findIndex(({ x }) => x > (start + end) / 2);
  const [before, after, next] = [glyphs[at - 1], glyphs[at], glyphs[at + 1]];
  if (width < 0.2 || !before || !after || after.spaced > 0.1) return at;
  if (next && next.spaced > 0.2 && after.x < end + 0.05 * size) return at + 1;
  return before.spaced > 0.2 && before.x > start - 0.05 * size ? at - 1 : at;
}

function isSpace(
  width: number,
  usual: number,
  { text: left }: Glyph,
  { text: right, spaced }: Glyph,
  font: Font,
): boolean {
  if (/[，。、：；！？（）《》]/.test(left + right) && font.chinese) return false;
  if (HAN.test(left + right)) return width >= (HAN.test(left) && HAN.test(right) ? 0.36 : 0.3) - 0.1 * spaced;
  const is = (kind: RegExp, text: string) => Number(kind.test(text));
  // A logistic regression over some 20,000 pairs of characters in a dozen fonts, in tenths of the font size.
  const evidence = 10 * width - 1.7 * usual + 0.39 * Math.log((spaced + 0.002) / (1.002 - spaced));
  const needed =
    (font.pitch ? 1.95 : 0.88) +
    2.4 * is(/[.,:;!|']/, right) +
    1.35 * is(/[.,:;!|']/, left) +
    0.45 * is(/^[\d.,:]{2}$/, left + right) +
    0.85 * (is(/[([]/, left) + is(/[)\]]/, right)) +
    0.23 * (is(/[il]/, left) + is(/[il]/, right)) -
    0.25 * (is(/[frtvwyATVWY1]/, left) + is(/[fjtvwyAJTVWY1]/, right));
  // In code, a bracket stands in the middle of a wide cell.
  if (right === '(' && spaced < 0.1 && width < 0.55 && /[a-z]/.test(left)) return false;
  return evidence > needed || width > 1.2;
}
