import { LRUCache } from 'lru-cache';
import type { App } from '../app/app.ts';
import type { Deadline } from '../core/deadline.ts';
import { centerOf, contains } from '../core/geometry.ts';
import type { Bitmap } from '../core/pictures/bitmap.ts';
import { Queue } from '../core/queue.ts';
import { withControls } from './controls.ts';
import { inReadingOrder, type SeenElement } from './element.ts';
import { elementsOf, type ReadStrip } from './labels.ts';
import { area, moved } from './layout/boxes.ts';
import type { Tile } from './layout/busy-regions.ts';
import type { Line, Strip } from './layout/strips.ts';
import { findTextModels, type TextModels } from './model-files.ts';
import { bestLines, boxOf, withoutDuplicates } from './overlapping-lines.ts';
import type { Word } from './text/words.ts';
import { Workers } from './workers/pool.ts';

/** How much text one worker job reads: the sum of its strips' widths, each divided by its height. */
const JOB_LENGTH = 24;

/** Finds the text, buttons, inputs and icons in a picture. */
export class Reader {
  readonly #app: App;
  readonly #workers: Workers;
  readonly #queue = new Queue();
  /** Both caches are keyed by a hash of the pixels, so they cannot go stale. */
  readonly #words = new LRUCache<string, Word[]>({ maxSize: 50_000, sizeCalculation: (words) => 1 + words.length });
  readonly #detected = new LRUCache<string, Line[]>({
    maxSize: 16e6,
    sizeCalculation: (lines) => lines.flat().reduce((sum, { rect }) => sum + 300 + area(rect), 300),
  });
  #shared = new SharedArrayBuffer(0);

  constructor(app: App) {
    this.#app = app;
    this.#workers = app.use(Workers);
  }

  /** What the picture shows, in reading order and with secrets taken out. */
  async read(bitmap: Bitmap, deadline: Deadline): Promise<SeenElement[]> {
    const models = findTextModels(this.#app.settings);
    const { lines, outlines, tiles } = await this.#queue.run(deadline, () => this.#analyseLayout(bitmap, deadline));
    const detecting = Promise.all(tiles.map((tile) => this.#detect(models, tile, deadline)));
    const [byModel, byEdges] = await Promise.all([
      detecting.then((found) => this.#recognise(models, withoutDuplicates(lines, found.flat()), deadline)),
      this.#recognise(models, lines, deadline),
    ]);
    const read = bestLines(byEdges, byModel);
    return inReadingOrder(withControls(read.flatMap(elementsOf), outlines)).map((element) => this.#redacted(element));
  }

  #analyseLayout({ width, height, data }: Bitmap, deadline: Deadline) {
    // A thread frees shared memory only when it next collects garbage, so one buffer serves every picture.
    if (this.#shared.byteLength < data.length) this.#shared = new SharedArrayBuffer(data.length);
    const copy = new Uint8Array(this.#shared, 0, data.length);
    copy.set(data);
    return this.#workers.run(deadline, 'analyseLayout', { width, height, data: copy });
  }

  async #detect(models: TextModels, { key, plane, shrink, rect, core }: Tile, deadline: Deadline): Promise<Line[]> {
    const lines =
      this.#detected.get(key) ?? (await this.#workers.run(deadline, 'detect', models.detector, plane, shrink));
    this.#detected.set(key, lines);
    return lines
      .map((line) => line.map((strip) => ({ ...strip, rect: moved(strip.rect, rect) })))
      .filter((line) => contains(core, centerOf(boxOf(line))));
  }

  async #recognise(models: TextModels, lines: Line[], deadline: Deadline): Promise<ReadStrip[][]> {
    const strips = lines.flat();
    const words = new Map(strips.map(({ key }) => [key, this.#words.get(key)]));
    const fresh = new Map(strips.filter(({ key }) => !words.get(key)).map((strip) => [strip.key, strip]));
    const readAll = async (job: Strip[]) => {
      const results = await this.#workers.run(
        deadline,
        'recognise',
        models,
        job.map(({ plane }) => plane),
      );
      for (const [at, { key }] of job.entries()) {
        words.set(key, results[at]);
        this.#words.set(key, results[at]!);
      }
    };
    await Promise.all(jobsOf([...fresh.values()]).map(readAll));
    return lines.map((line) => line.map((strip) => ({ ...strip, words: words.get(strip.key) ?? [] })));
  }

  #redacted(element: SeenElement): SeenElement {
    const text = this.#app.secrets.redactRecognised(element.text);
    return text === element.text ? element : { ...element, text, stops: undefined };
  }
}

/** The longest strips first, so that the workers end together. */
function jobsOf(strips: Strip[]): Strip[][] {
  const length = ({ rect }: Strip) => 1 + rect.width / rect.height;
  const jobs: Strip[][] = [];
  let room = 0;
  for (const strip of strips.sort((a, b) => length(b) - length(a))) {
    if (room <= 0) {
      jobs.push([]);
      room = JOB_LENGTH;
    }
    jobs.at(-1)?.push(strip);
    room -= length(strip);
  }
  return jobs;
}
