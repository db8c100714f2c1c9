import { LRUCache } from 'lru-cache';
import type { App } from '../app/app.ts';
import type { Deadline } from '../core/deadline.ts';
import { centerOf, contains } from '../core/geometry.ts';
import type { Bitmap } from '../core/pictures/bitmap.ts';
import { Queue } from '../core/queue.ts';
import type { SeenElement } from './element.ts';
import { interpret } from './interpret/interpret.ts';
import { area, moved } from './layout/boxes.ts';
import type { Tile } from './layout/busy-regions.ts';
import type { Strip } from './layout/strips.ts';
import { findTextModels, type TextModels } from './model-files.ts';
import { bestStrips, type ReadStrip, withoutDuplicates } from './overlapping-lines.ts';
import { Workers } from './workers/pool.ts';

/** How much text one worker job reads: the sum of its strips' widths, each divided by its height. */
const JOB_LENGTH = 80;

/** Finds the text, buttons, inputs and icons in a picture. */
export class Reader {
  readonly #app: App;
  readonly #workers: Workers;
  readonly #queue = new Queue();
  /** Both caches are keyed by a hash of the pixels, so they cannot go stale. */
  readonly #read = new LRUCache<string, SeenElement[]>({
    maxSize: 30_000,
    sizeCalculation: ({ length }) => 1 + length,
  });
  readonly #detected = new LRUCache<string, Strip[]>({
    maxSize: 16e6,
    sizeCalculation: (strips) => strips.reduce((sum, { rect }) => sum + 300 + area(rect), 300),
  });
  #shared = new SharedArrayBuffer(0);

  constructor(app: App) {
    this.#app = app;
    this.#workers = app.use(Workers);
  }

  /** What the picture shows, in reading order and with secrets taken out. */
  async read(bitmap: Bitmap, deadline: Deadline): Promise<SeenElement[]> {
    const models = findTextModels(this.#app.settings);
    const layout = await this.#queue.run(deadline, () => this.#analyseLayout(bitmap, deadline));
    const { strips, tiles } = layout;
    const detecting = Promise.all(tiles.map((tile) => this.#detect(models, tile, deadline)));
    const [byModel, byEdges] = await Promise.all([
      detecting.then((found) => this.#recognise(models, withoutDuplicates(strips, found.flat()), deadline)),
      this.#recognise(models, strips, deadline),
    ]);
    return interpret(bestStrips(byEdges, byModel), layout).map((element) => this.#redacted(element));
  }

  #analyseLayout({ width, height, data }: Bitmap, deadline: Deadline) {
    // A thread frees shared memory only when it next collects garbage, so one buffer serves every picture.
    if (this.#shared.byteLength < data.length) this.#shared = new SharedArrayBuffer(data.length);
    const copy = new Uint8Array(this.#shared, 0, data.length);
    copy.set(data);
    return this.#workers.run(deadline, 'analyseLayout', { width, height, data: copy });
  }

  async #detect(models: TextModels, { key, plane, shrink, rect, core }: Tile, deadline: Deadline): Promise<Strip[]> {
    const strips =
      this.#detected.get(key) ?? (await this.#workers.run(deadline, 'detect', models.detector, plane, shrink));
    this.#detected.set(key, strips);
    return strips
      .map((strip) => ({ ...strip, rect: moved(strip.rect, rect) }))
      .filter((strip) => contains(core, centerOf(strip.rect)));
  }

  async #recognise(models: TextModels, strips: Strip[], deadline: Deadline): Promise<ReadStrip[]> {
    const read = new Map(strips.map(({ key }) => [key, this.#read.get(key)]));
    const fresh = new Map(strips.filter(({ key }) => !read.get(key)).map((strip) => [strip.key, strip]));
    const readAll = async (job: Strip[]) => {
      const planes = job.map(({ plane }) => plane);
      const results = await this.#workers.run(deadline, 'recognise', models, planes);
      for (const [at, { key }] of job.entries()) {
        read.set(key, results[at]);
        this.#read.set(key, results[at]!);
      }
    };
    await Promise.all(jobsOf([...fresh.values()]).map(readAll));
    return strips.map((strip) => ({ ...strip, elements: read.get(strip.key) ?? [] }));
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
