// Where PaddleOCR takes part: it reads Chinese, and judges doubtful words. The user's own recogniser reads everything.
import { around, right } from '../layout/boxes.ts';
import { columnsAt, type Ink, normalised, spans } from '../layout/ink.ts';
import type { TextModels } from '../model-files.ts';
import { type PaddleReading, readWithPaddle } from './paddle-model.ts';
import { MARKS } from './screen-model.ts';
import type { Token } from './tokens.ts';

const [HAN, FOREIGN] = [MARKS['<han>'], MARKS['<foreign>']];
/** A code or figure gets a second opinion sooner than a word, which the word counts have already helped. */
const SECOND_OPINION_BELOW = { code: 0.75, word: 0.5 };
/** How sure PaddleOCR must be to be followed, and to be believed that a doubtful script is Chinese. */
const [MIN_OPINION, SURELY_CHINESE] = [0.7, 0.8];
/** Beside Chinese, a less likely word may be Chinese too. */
const SURELY_LATIN = 0.8;

const isOtherScript = ({ text }: Token) => text.includes(HAN) || text.includes(FOREIGN);

/** The words of a label in `strip`, with each that nothing can read as one U+FFFD. */
export async function withPaddle(models: TextModels, strip: Ink, label: Token[]): Promise<Token[]> {
  const words: Token[] = [];
  for (const word of models.hasOwnRecogniser ? label : await withChinese(models, strip, label)) {
    const reading =
      models.hasOwnRecogniser || isDoubtful(word) ? await readWithPaddle(models, normalised(word.ink)) : undefined;
    if (models.hasOwnRecogniser && reading?.text) words.push({ ...word, ...reading });
    else if (isOtherScript(word))
      words.push({ ...word, text: FOREIGN, centres: word.centres.slice(0, 1), probability: 0 });
    else words.push(reading ? seconded(word, reading) : word);
  }
  return words;
}

/** PaddleOCR's time grows with the width that it reads, so it is spared the words that are surely not Chinese. */
async function withChinese(models: TextModels, strip: Ink, label: Token[]): Promise<Token[]> {
  const mayBeChinese = (word: Token) => isOtherScript(word) || word.text.length < 2 || word.probability < SURELY_LATIN;
  const words: Token[] = [];
  let next = 0;
  for (const [start, end] of spans(Int32Array.from(label, (word) => Number(mayBeChinese(word))))) {
    const phrase = label.slice(start, end);
    words.push(...label.slice(next, start), ...((await asChinese(models, strip, phrase)) ?? phrase));
    next = end;
  }
  return [...words, ...label.slice(next)];
}

/** PaddleOCR reads the words together. The screen model still says where the spaces are, and reads the Latin words. */
async function asChinese(models: TextModels, strip: Ink, label: Token[]): Promise<Token[] | undefined> {
  const others = label.filter(isOtherScript);
  if (!others.flatMap((word) => [word, ...word.alternatives]).some(({ text }) => text.includes(HAN))) return undefined;
  const reading = await readWithPaddle(models, normalised(columnsAt(strip, around(label.map(({ ink }) => ink.rect)))));
  const count = (mark: string) => others.reduce((sum, { text }) => sum + text.split(mark).length - 1, 0);
  const [han, foreign] = [count(HAN), count(FOREIGN)];
  const tooFew = reading.text.length < label.reduce((sum, { text }) => sum + text.length, 0);
  // PaddleOCR takes kana and Hangul for Chinese too, but drops some and doubts the rest.
  const isChinese = han > 2 * foreign || (!tooFew && reading.probability >= SURELY_CHINESE);
  if (!isChinese || !/\p{sc=Han}/u.test(reading.text) || /[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(reading.text))
    return undefined;

  const cuts = label.slice(1).map(({ ink }, at) => (ink.rect.x + right(label[at]!.ink.rect)) / 2);
  const indexAt = (x: number) => reading.centres.filter((centre) => centre < x).length;
  const starts = [0, ...cuts.map(indexAt), reading.text.length];
  // One character alone may be an icon, and one that was seen but not read has been dropped.
  const probability =
    reading.probability * (reading.text.length === 1 ? label[0]!.probability : 1) * (tooFew ? 0.3 : 1);
  return label.flatMap((word, at) => {
    const [text, centres] = [
      reading.text.slice(starts[at], starts[at + 1]),
      reading.centres.slice(starts[at], starts[at + 1]),
    ];
    if (!isOtherScript(word) && !/\p{sc=Han}/u.test(text) && word.text.length >= text.length) return word;
    // It often loses one dot of three, and takes a Western full stop for a Chinese comma.
    const dots = /[.…]$/.exec(word.text)?.[0];
    const mended = dots ? text.replace(/[.,，]+$/, dots) : text;
    const share = probability ** (text.length / reading.text.length);
    return text
      ? { ...word, text: mended, centres: centres.slice(0, mended.length), probability: share, alternatives: [] }
      : [];
  });
}

/** PaddleOCR takes twenty times as long as the screen model, and knows no accents. */
function isDoubtful({ text, probability, alternatives }: Token): boolean {
  const kind = /^\p{L}+\p{P}?$/u.test(text) ? 'word' : 'code';
  return probability < SECOND_OPINION_BELOW[kind] && /^[!-~]{2,}$/.test(text) && alternatives.length > 0;
}

/** The opinion only chooses among the screen model's own readings. */
function seconded(word: Token, opinion: PaddleReading): Token {
  const agreed = word.alternatives.some(({ text }) => text === opinion.text);
  return agreed && opinion.probability >= MIN_OPINION
    ? { ...word, text: opinion.text, centres: opinion.centres }
    : word;
}
