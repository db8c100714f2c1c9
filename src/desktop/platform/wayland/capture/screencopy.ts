import { closeSync, ftruncateSync, openSync, readSync } from 'node:fs';
import { DeskhandError } from '../../../../core/error.ts';
import type { Compositor, Output } from '../compositor.ts';
import { memoryFile } from '../transport/libc.ts';
import type { Frame, FrameSource } from './capture.ts';

export const SCREENCOPY = 'zwlr_screencopy_manager_v1';
const FRAME = {
  requests: { copy: 'o', destroy: '' },
  events: { buffer: 'uuuu', flags: 'u', ready: 'uuu', failed: '' },
};
const POOL = { requests: { create_buffer: 'oiiiiu', destroy: '' } };
const BUFFER = { requests: { destroy: '' } };
/** By `wl_shm.format`: ARGB, XRGB, ABGR and XBGR, of 8 bits each. */
const IS_BLUE_FIRST: Record<number, boolean> = { 0: true, 1: true, 875708993: false, 875709016: false };
const Y_INVERTED = 1;

/** Frames from wlroots' screencopy protocol. */
export function screencopy(compositor: Compositor): FrameSource {
  const manager = compositor.bind(SCREENCOPY, { requests: { capture_output: 'oio' } });
  const memory = compositor.bind('wl_shm', { requests: { create_pool: 'ohi' } });
  async function frame({ object, transform }: Output): Promise<Frame> {
    const copy = manager.create(FRAME, 'capture_output', 0, object.id);
    const fd = memoryFile();
    const failed = new Promise<never>((_, reject) =>
      copy.on('failed', () => reject(new DeskhandError('unavailable', 'The monitor gives no picture. It may be off.'))),
    );
    const next = <T extends number[]>(event: string) =>
      compositor.wire.answer(
        Promise.race([failed, new Promise<T>((resolve) => copy.once(event, (...values) => resolve(values as T)))]),
      );
    try {
      const [format, width, height, stride] = await next<[number, number, number, number]>('buffer');
      const blueFirst = IS_BLUE_FIRST[format];
      if (blueFirst === undefined)
        throw new DeskhandError('unavailable', 'Only monitors of 8 bits a colour can be read.');
      const data = Buffer.allocUnsafeSlow(stride * height);
      ftruncateSync(fd, data.length);
      const pool = memory.create(POOL, 'create_pool', openSync(`/proc/self/fd/${fd}`, 'r+'), data.length);
      const buffer = pool.create(BUFFER, 'create_buffer', 0, width, height, stride, format);
      pool.send('destroy');
      copy.send('copy', buffer.id);
      const [[flags]] = await Promise.all([next<[number]>('flags'), next('ready')]).finally(() =>
        buffer.send('destroy'),
      );
      if (!(flags & Y_INVERTED)) readSync(fd, data, 0, data.length, 0);
      else for (let row = 0; row < height; row++) readSync(fd, data, row * stride, stride, (height - 1 - row) * stride);
      return { data, width, height, stride, blueFirst, transform };
    } finally {
      copy.send('destroy');
      closeSync(fd);
    }
  }
  return { frame };
}
