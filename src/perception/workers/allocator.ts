// Once it has freed one large block, glibc keeps tens of megabytes of freed memory for each thread. Pictures and
// tensors are such blocks, and pass through many threads. Other systems' allocators give them back unasked.
import type * as Koffi from 'koffi';
import { loadNative } from '../../core/shipped/runtime.ts';

const M_TRIM_THRESHOLD = -1;
const M_MMAP_THRESHOLD = -3;
/** Above the tensors of a usual line of text, for which fresh pages would cost time. */
const LARGE_BYTES = 2 * 1024 * 1024;

let trim: ((keep: number) => number) | undefined;

/** Gives freed memory back to the system, now and from here on. */
export function returnFreedMemory(): void {
  if (process.platform !== 'linux') return;
  if (!trim) {
    const libc = loadNative<typeof Koffi>('koffi').load('libc.so.6');
    const mallopt = libc.func('int mallopt(int, int)');
    mallopt(M_MMAP_THRESHOLD, LARGE_BYTES);
    mallopt(M_TRIM_THRESHOLD, 4 * LARGE_BYTES);
    trim = libc.func('int malloc_trim(size_t)');
  }
  trim(0);
}
