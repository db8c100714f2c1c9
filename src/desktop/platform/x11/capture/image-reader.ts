import { readSync } from 'node:fs';
import type { Extensions, Segment, Setup } from 'x11';
import { DeskhandError } from '../../../../core/error.ts';
import type { Rect, Size } from '../../../../core/geometry.ts';
import type { Bitmap } from '../../../../core/pictures/bitmap.ts';
import { allocatePixels } from '../../../../core/pictures/buffer-pool.ts';
import { ignoreXError, type XConnection } from '../connection.ts';

const Z_PIXMAP = 2;
const ALL_PLANES = 0xffffffff;

/** Reads pixels from the server: through shared memory where it is on this machine, else through the socket. */
export class ImageReader {
  readonly #connection: XConnection;
  #shm: Extensions['shm'] | undefined;
  #shared: { id: number; segment: Segment } | undefined;
  #last = Promise.resolve();

  constructor(connection: XConnection, shm: Extensions['shm'] | undefined) {
    this.#connection = connection;
    this.#shm = shm;
  }

  /** One at a time, since a second request would overwrite the shared memory before the first picture was copied. */
  read(drawable: number, rect: Rect): Promise<Bitmap> {
    const picture = this.#last.then(() => this.#read(drawable, rect));
    this.#last = picture.then(
      () => {},
      () => {},
    );
    return picture;
  }

  async #read(drawable: number, rect: Rect): Promise<Bitmap> {
    const connection = this.#connection;
    const area = [rect.x, rect.y, rect.width, rect.height] as const;
    const shared = await this.#share(rect.width * rect.height * 4);
    if (!shared || !this.#shm) {
      const { depth, data } = await connection.request(connection.x.GetImage, Z_PIXMAP, drawable, ...area, ALL_PLANES);
      return toBitmap(data, rect, depth, connection.setup);
    }
    const { depth, size } = await connection.request(
      this.#shm.GetImage,
      drawable,
      ...area,
      ALL_PLANES,
      Z_PIXMAP,
      shared.id,
      0,
    );
    const data = allocatePixels(size);
    readSync(shared.segment.fd, data, 0, size, 0);
    return toBitmap(data, rect, depth, connection.setup);
  }

  close(): void {
    if (!this.#shared) return;
    this.#shm?.Detach(this.#shared.id);
    this.#shm?.provider?.destroy(this.#shared.segment);
    this.#shared = undefined;
  }

  async #share(size: number): Promise<{ id: number; segment: Segment } | undefined> {
    if (this.#shared && this.#shared.segment.size >= size) return this.#shared;
    this.close();
    if (!this.#shm?.provider) return undefined;
    try {
      this.#shared = { id: this.#connection.x.AllocID(), segment: this.#shm.provider.create(size) };
      await this.#connection.request(this.#shm.AttachFd, this.#shared.id, this.#shared.segment.fd, false);
    } catch (error) {
      this.close();
      this.#shm = ignoreXError(error);
    }
    return this.#shared;
  }
}

function toBitmap(data: Buffer, { width, height }: Size, depth: number, setup: Setup): Bitmap {
  const [visual] = Object.values(setup.screen[0]?.depths[depth] ?? {});
  const bytes = (setup.format[depth]?.bits_per_pixel ?? 0) / 8;
  if (!visual?.red_mask || bytes < 2) {
    throw new DeskhandError('unavailable', `The display has ${depth} bits of colour; pictures need at least 15.`);
  }
  if (bytes === 4 && visual.red_mask === 0xff0000) {
    const words = new Int32Array(data.buffer, data.byteOffset, width * height);
    for (let at = 0; at < words.length; at++) {
      const word = words[at] as number;
      words[at] = (0xff << 24) | ((word & 0xff) << 16) | (word & 0xff00) | ((word >> 16) & 0xff);
    }
    return { width, height, data: new Uint8Array(data.buffer, data.byteOffset, words.byteLength) };
  }
  const pixels = new Uint8Array(width * height * 4).fill(255);
  const stride = data.length / height;
  for (const [channel, mask] of [visual.red_mask, visual.green_mask, visual.blue_mask].entries()) {
    for (let at = 0; at < width * height; at++) {
      const pixel = data.readUIntLE(Math.floor(at / width) * stride + (at % width) * bytes, bytes);
      pixels[at * 4 + channel] = Math.round((((pixel & mask) >>> 0) * 255) / mask);
    }
  }
  return { width, height, data: pixels };
}
