import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { App } from '../../app/app.ts';
import type { Call } from '../../core/call.ts';
import type { Deadline } from '../../core/deadline.ts';
import { DeskhandError, explain } from '../../core/error.ts';
import type { Bitmap } from '../../core/pictures/bitmap.ts';
import { modelsFolder } from '../model-files.ts';
import { Workers } from '../workers/pool.ts';
import { type Box, suppressOverlaps } from './boxes.ts';
import { downloadedModel } from './download.ts';
import { boxesIn, letterbox } from './letterbox.ts';

/** How long one call waits for the download, which then goes on without it. */
const DOWNLOAD_WAIT_MS = 15_000;
/** How long to wait before retrying a failed download. */
const RETRY_AFTER_MS = 60_000;

/** The user's own YOLO model for icons and controls. */
export class IconDetector {
  readonly #app: App;
  readonly #closing = new AbortController();
  #download: Promise<string> | undefined;

  constructor(app: App) {
    this.#app = app;
  }

  /** Undefined if there is no model, or if it cannot be used; then a notice on the call says why. */
  async detect(bitmap: Bitmap, call: Call): Promise<Box[] | undefined> {
    try {
      const model = await this.#model(call.deadline);
      if (model === undefined) return undefined;
      const output = await this.#app.use(Workers).run(call.deadline, 'infer', model, await letterbox(bitmap));
      if (!/^1,5,\d+$/.test(output.dims.join())) {
        throw new DeskhandError('unavailable', `The output of ${model} is [${output.dims}], not [1,5,8400].`);
      }
      return suppressOverlaps(boxesIn(output, bitmap));
    } catch (error) {
      call.deadline.check();
      const notice = `The icon model was not used. ${explain(error).replaceAll('\n', ' ')}`;
      if (!call.notices.includes(notice)) call.notices.push(notice);
      return undefined;
    }
  }

  close(): void {
    this.#closing.abort();
  }

  async #model(deadline: Deadline): Promise<string | undefined> {
    const { settings } = this.#app;
    const own = join(modelsFolder(settings), 'icon_detect.onnx');
    if (existsSync(own)) return own;
    if (settings.yoloModelUrl === undefined) return undefined;
    this.#download ??= downloadedModel(settings, this.#closing.signal).catch((error) => {
      setTimeout(() => {
        this.#download = undefined;
      }, RETRY_AFTER_MS).unref();
      throw error;
    });
    const path = await deadline.atMost(DOWNLOAD_WAIT_MS, this.#download);
    if (path === undefined) throw new DeskhandError('timeout', 'It is still being downloaded.');
    return path;
  }
}
