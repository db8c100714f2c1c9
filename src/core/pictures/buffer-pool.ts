import type { Bitmap } from './bitmap.ts';

// Touching fresh memory for a 4K screen takes longer than filling it, so the last picture's memory is used again.

let spare: WeakRef<ArrayBufferLike> | undefined;

/** Memory for pixels, with anything in it. */
export function allocatePixels(bytes: number): Buffer {
  const memory = spare?.deref();
  if (memory?.byteLength !== bytes) return Buffer.allocUnsafeSlow(bytes);
  spare = undefined;
  return Buffer.from(memory);
}

/** For the only holder of a bitmap, once it is done with it. */
export function recycle({ data }: Bitmap): void {
  if (data.byteLength === data.buffer.byteLength) spare = new WeakRef(data.buffer);
}
