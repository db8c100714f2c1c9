// Turns the screen model's output for a strip into words and pictures, each with its own ink.
import { columnsOf, type Ink, profiles, type Span, spans } from '../layout/ink.ts';
import { beamSearch, type Frame, type Hypothesis } from './ctc.ts';
import { MARKS, type Output } from './screen-model.ts';
import { shapeOf, spelled } from './scripts.ts';
import type { WordCounts } from './word-counts.ts';

/** A word, or one of the `MARKS` for an icon, check box or radio button. */
export interface Token {
  text: string;
  ink: Ink;
  /** About the middle of each UTF-16 unit, in the coordinates of `ink.rect`. */
  centres: number[];
  probability: number;
  /** The other texts that it may be, the likeliest first. */
  alternatives: Hypothesis[];
  /** The blank before it is wider than a space. */
  afterGap: boolean;
}

const GAP = MARKS['<gap>'];
const PICTURES = /[\ue001-\ue006]/g;
const TOKENS = /[\ue001-\ue006]|[^\ue001-\ue006 \t]+/g;

export const isPicture = (text: string) => text.search(PICTURES) === 0;
/** The model only notices other scripts, so their characters are not counted. A space counts only within a figure. */
const wordsOnly = (text: string) =>
  text
    .replace(PICTURES, '')
    .replace(/(?<!\d[.,]?)[ \t]|[ \t](?!\d)/g, '')
    .replace(/[\ue000\ufffd]+/g, '\ufffd');
const picturesOnly = (text: string) => text.match(PICTURES)?.join('') ?? '';

const probabilityOf = (frame: Frame, text: string) => frame.find((each) => each.text === text)?.probability ?? 0;

const spaceIn = (frame: Frame) => probabilityOf(frame, ' ') + probabilityOf(frame, GAP);

/** How much likelier a Chinese character is, against an icon or a letter, in a line that has others. */
const CHINESE_CONTEXT = 20;

function inChineseContext(frames: Frame[]): Frame[] {
  const han = MARKS['<han>'];
  if (frames.filter((frame) => frame[0]?.text === han).length < 2) return frames;
  const isRival = (text: string) => !['', ' ', GAP, han, MARKS['<foreign>']].includes(text);
  return frames.map((frame) => {
    const own = probabilityOf(frame, han);
    const rivals = frame.reduce((sum, { text, probability }) => sum + (isRival(text) ? probability : 0), 0);
    if (own === 0 || rivals === 0) return frame;
    const scale = (own + rivals) / (CHINESE_CONTEXT * own + rivals);
    const factorOf = (text: string) => (text === han ? CHINESE_CONTEXT * scale : isRival(text) ? scale : 1);
    return frame.map(({ text, probability }) => ({ text, probability: probability * factorOf(text) }));
  });
}

/** Of the space that ends at frame `end`. It may have been a dot, or nothing, which matters between digits. */
function probabilityOfSpace(frames: Frame[], end: number, inFigure: boolean): number {
  const noMark = ['', ' ', GAP].reduce((sum, text) => sum + probabilityOf(frames[end - 1]!, text), 0);
  const nothing = frames.slice(Math.max(0, end - 2), end + 1).reduce((all, frame) => all * (1 - spaceIn(frame)), 1);
  return inFigure ? Math.min(noMark, 1 - nothing) : noMark;
}

export function tokensOf(strip: Ink, output: Output, wordCounts: WordCounts): Token[] {
  const [frames, { xOf }] = [inChineseContext(output.frames), output];
  const isText = Int32Array.from(frames, (frame) => Number(spaceIn(frame) < 0.5));
  const found: (Omit<Token, 'ink'> & { spaceAt?: number })[] = [];
  for (const [start, end] of spans(isText)) {
    const hypotheses = wordCounts
      .reweighed(beamSearch(frames, start, end, shapeOf).map((each) => spelled(each, frames)))
      .sort((a, b) => b.probability - a.probability);
    const best = hypotheses[0]!;
    const agreeing = (part: (text: string) => string) =>
      hypotheses.reduce((sum, { text, probability }) => sum + (part(text) === part(best.text) ? probability : 0), 0);
    const inFigure = /\d[.,]?$/.test(found.at(-1)?.text ?? '') && /^\d/.test(best.text);
    const spaced = start === 0 ? 1 : probabilityOfSpace(frames, start, inFigure);
    const matches = [...best.text.matchAll(TOKENS)];
    for (const { 0: text, index } of matches) {
      const space = index === 0 ? start - 1 : /\s/.test(best.text[index - 1]!) ? best.frames[index - 1]! : -1;
      found.push({
        text,
        centres: best.frames.slice(index, index + text.length).map(xOf),
        probability: spaced * agreeing(isPicture(text) ? picturesOnly : wordsOnly),
        alternatives: matches.length === 1 ? hypotheses.slice(1) : [],
        afterGap: space >= 0 && probabilityOf(frames[space]!, GAP) > probabilityOf(frames[space]!, ' '),
        spaceAt: space >= 0 ? xOf(space) : undefined,
      });
    }
  }
  const blanks = found.length > 1 ? spans(profiles(strip.plane).columns.map((count) => Number(count === 0))) : [];
  const cuts = found.map(({ centres, spaceAt }, at) =>
    at === 0 ? 0 : cutBetween(found[at - 1]!.centres.at(-1)!, centres[0]!, spaceAt, blanks),
  );
  return found.flatMap(({ spaceAt: _, ...token }, at) => {
    const inside = (x: number) => Math.min(Math.max(0, x), strip.rect.width);
    const [start, end] = [inside(cuts[at]!), inside(cuts[at + 1] ?? Infinity)];
    const [ink = strip] = found.length > 1 && end > start ? columnsOf(strip, [start, end]) : [];
    return { ...token, ink, centres: token.centres.map((x) => x + strip.rect.x) };
  });
}

/** The column that parts two tokens: in the widest blank between them or, under an underline, where the space was read. */
function cutBetween(left: number, right: number, spaceAt: number | undefined, blanks: Span[]): number {
  const score = ([start, end]: Span) =>
    end - start - (spaceAt === undefined ? 0 : Math.max(0, start - spaceAt, spaceAt - end));
  const [blank] = blanks.filter(([start, end]) => end > left && start < right).sort((a, b) => score(b) - score(a));
  return Math.round(blank ? (blank[0] + blank[1]) / 2 : (spaceAt ?? (left + right) / 2));
}
