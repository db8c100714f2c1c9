import type { Deadline } from '../../../../core/deadline.ts';
import { DeskhandError } from '../../../../core/error.ts';
import { intersection, type Rect, type Size } from '../../../../core/geometry.ts';
import type { Bitmap } from '../../../../core/pictures/bitmap.ts';
import { sharp } from '../../../../core/pictures/sharp.ts';
import { around } from '../../../../perception/layout/boxes.ts';
import type { Capture, Screenshot } from '../../platform.ts';
import type { Compositor, Output } from '../compositor.ts';
import type { WaylandWindows } from '../windows/windows.ts';

/** A monitor's own pixels, four bytes each. */
export interface Frame extends Size {
  data: Buffer;
  stride: number;
  blueFirst: boolean;
  /** The `wl_output.transform` that has still to be undone. */
  transform: number;
}

export interface FrameSource {
  /** Set while a frame would open the desktop's consent dialog. */
  readonly asksFirst?: boolean;
  frame(output: Output, deadline: Deadline): Promise<Frame>;
}

/** Puts pictures together from the monitors' frames, scaled to desktop pixels. */
export class WaylandCapture implements Capture {
  readonly capabilities = {
    coveredWindows: {
      supported: false,
      reason: 'The window is covered, and Wayland gives only what is on the screen.',
      remedy: 'Call desktop_window_activate first.',
    },
    paintCount: { supported: false, reason: 'Wayland does not tell when a window paints.' },
  } as const;
  readonly #compositor: Compositor;
  readonly #windows: WaylandWindows;
  readonly #source: FrameSource;

  constructor(compositor: Compositor, windows: WaylandWindows, source: FrameSource) {
    this.#compositor = compositor;
    this.#windows = windows;
    this.#source = source;
  }

  get asksFirst(): boolean {
    return this.#source.asksFirst ?? false;
  }

  async screen(region: Rect, deadline: Deadline): Promise<Bitmap> {
    const { width, height } = region;
    const bitmap = { width, height, data: Buffer.alloc(width * height * 4) };
    for (const output of await this.#compositor.outputs()) {
      const part = intersection(output, region);
      if (part) draw(await fitted(await this.#source.frame(output, deadline), output), output, part, bitmap, region);
    }
    return bitmap;
  }

  async window(hwnd: number, deadline: Deadline): Promise<Screenshot> {
    const window = await this.#windows.find(hwnd);
    const rect = window && intersection(window.client, around(await this.#compositor.outputs()));
    if (!rect) throw new DeskhandError('not_actionable', 'The window is not on the screen.');
    return { rect, bitmap: await this.screen(rect, deadline) };
  }

  async paintCount(): Promise<number> {
    throw new DeskhandError('unavailable', this.capabilities.paintCount.reason);
  }
}

/** The frame upright, with one pixel for each desktop pixel. */
async function fitted(frame: Frame, { width, height }: Size): Promise<Frame> {
  const { transform, stride } = frame;
  if (transform === 0 && frame.width === width && frame.height === height) return frame;
  const raw = { width: stride / 4, height: frame.height, channels: 4 } as const;
  // A copy, since the next frame may overwrite this one while sharp reads it.
  const data = await sharp()(Buffer.from(frame.data.subarray(0, stride * frame.height)), { raw })
    .extract({ left: 0, top: 0, width: frame.width, height: frame.height })
    .removeAlpha()
    .raw()
    .toBuffer();
  const mirrored = transform >= 4;
  const upright = await sharp()(data, { raw: { width: frame.width, height: frame.height, channels: 3 } })
    // sharp mirrors before it turns.
    .flop(mirrored)
    .rotate((mirrored ? -90 : 90) * (transform % 4))
    .resize(width, height, { fit: 'fill' })
    .ensureAlpha()
    .raw()
    .toBuffer();
  return { ...frame, data: upright, width, height, stride: width * 4, transform: 0 };
}

/** Copies `part` of the desktop from the frame that shows `shown` into the bitmap that shows `region`. */
function draw({ data, stride, blueFirst }: Frame, shown: Rect, part: Rect, bitmap: Bitmap, region: Rect): void {
  const from = new DataView(data.buffer, data.byteOffset, data.byteLength);
  const to = new DataView(bitmap.data.buffer, bitmap.data.byteOffset, bitmap.data.byteLength);
  for (let y = part.y; y < part.y + part.height; y++) {
    const source = (y - shown.y) * stride + (part.x - shown.x) * 4;
    const target = ((y - region.y) * region.width + part.x - region.x) * 4;
    if (!blueFirst) data.copy(bitmap.data, target, source, source + part.width * 4);
    else for (let at = 0; at < part.width * 4; at += 4) to.setInt32(target + at, from.getInt32(source + at) >> 8, true);
  }
}
