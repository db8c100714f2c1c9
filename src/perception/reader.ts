import type { App } from '../app/app.ts';
import type { Deadline } from '../call/deadline.ts';
import type { Bitmap } from '../pictures/bitmap.ts';
import { inReadingOrder, type SeenElement } from './element.ts';
import { findTextModels } from './model-files.ts';
import { Workers } from './workers/pool.ts';

/** Finds the text, buttons, inputs and icons in a picture. */
export class Reader {
  readonly #app: App;

  constructor(app: App) {
    this.#app = app;
  }

  /** What the picture shows, in reading order and with secrets taken out. */
  async read({ width, height, data }: Bitmap, deadline: Deadline): Promise<SeenElement[]> {
    const workers = this.#app.use(Workers);
    const models = findTextModels(this.#app.settings);
    const shared = { width, height, data: new Uint8Array(new SharedArrayBuffer(data.length)) };
    shared.data.set(data);
    const lines = await workers.run(deadline, 'detectLines', models.detector, shared);
    const elements = await Promise.all(lines.map((line) => workers.run(deadline, 'recognise', models, shared, line)));
    const legible = elements.filter(({ text, confidence }) => text !== '' && confidence >= 0.5);
    return inReadingOrder(legible).map((element) => this.#redacted(element));
  }

  #redacted(element: SeenElement): SeenElement {
    const text = this.#app.secrets.redactRecognised(element.text);
    return text === element.text ? element : { ...element, text, stops: undefined };
  }
}
