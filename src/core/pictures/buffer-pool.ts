import type { Bitmap } from './bitmap.ts';

// A pool of one buffer. For a 4K screenshot, the page faults of a new buffer take longer than copying the pixels.

let pooled: WeakRef<ArrayBufferLike> | undefined;

/** An uninitialised buffer, reused from the pool if the size matches. */
export function allocatePixels(bytes: number): Buffer {
  const memory = pooled?.deref();
  if (memory?.byteLength !== bytes) return Buffer.allocUnsafeSlow(bytes);
  pooled = undefined;
  return Buffer.from(memory);
}

/** Returns a bitmap's buffer to the pool. Nothing may use the bitmap afterwards. */
export function recycle({ data }: Bitmap): void {
  if (data.byteLength === data.buffer.byteLength) pooled = new WeakRef(data.buffer);
}
