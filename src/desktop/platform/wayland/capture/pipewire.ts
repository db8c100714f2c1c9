import type { Deadline } from '../../../../core/deadline.ts';
import { DeskhandError } from '../../../../core/error.ts';
import {
  bytes,
  int,
  koffi,
  library,
  none,
  type Pointer,
  pointer,
  read,
  struct,
  uint,
  utf8,
  word,
} from '../../native/ffi.ts';
import { libc } from '../transport/libc.ts';
import type { Frame } from './capture.ts';

const pw = library('libpipewire-0.3.so.0', {
  pw_init: [none, pointer, pointer],
  pw_thread_loop_new: [pointer, utf8, pointer],
  pw_thread_loop_get_loop: [pointer, pointer],
  pw_thread_loop_start: [int, pointer],
  pw_thread_loop_stop: [none, pointer],
  pw_thread_loop_destroy: [none, pointer],
  pw_thread_loop_lock: [none, pointer],
  pw_thread_loop_unlock: [none, pointer],
  pw_context_new: [pointer, pointer, pointer, word],
  pw_context_destroy: [none, pointer],
  pw_context_connect_fd: [pointer, pointer, int, pointer, word],
  pw_properties_new_string: [pointer, utf8],
  pw_stream_new: [pointer, pointer, utf8, pointer],
  pw_stream_connect: [int, pointer, int, uint, int, bytes, uint],
  pw_stream_get_state: [int, pointer, pointer],
  pw_stream_dequeue_buffer: [pointer, pointer],
  pw_stream_queue_buffer: [int, pointer, pointer],
  pw_stream_destroy: [none, pointer],
});

const BUFFER = struct({ metaCount: uint, dataCount: uint, metas: pointer, datas: pointer });
const DATA = struct({
  type: uint,
  flags: uint,
  fd: word,
  mapOffset: uint,
  maxSize: uint,
  data: pointer,
  chunk: pointer,
});
const CHUNK = struct({ offset: uint, size: uint, stride: int, flags: int });
const [INPUT, AUTOCONNECT, MAP_BUFFERS, DONT_RECONNECT, STREAMING, CORRUPTED] = [0, 1, 4, 128, 3, 1];
const PROPERTIES = 'media.type=Video media.category=Capture media.role=Screen';

/** The one format that we accept, as a SPA object: raw video in BGRx, of any size. */
const FORMAT = (() => {
  const [OBJECT, ID, FORMAT_OBJECT, ENUM_FORMAT] = [15, 3, 0x40003, 3];
  const [MEDIA_TYPE, VIDEO, MEDIA_SUBTYPE, RAW, VIDEO_FORMAT, BGRX] = [1, 2, 2, 1, 0x20001, 8];
  const property = (key: number, id: number) => [key, 0, 4, ID, id, 0];
  const properties = [property(MEDIA_TYPE, VIDEO), property(MEDIA_SUBTYPE, RAW), property(VIDEO_FORMAT, BGRX)];
  const body = [FORMAT_OBJECT, ENUM_FORMAT, ...properties.flat()];
  return Buffer.from(Uint32Array.of(body.length * 4, OBJECT, ...body).buffer);
})();

const DRAIN_MS = 15;
const FIRST_FRAME_MS = 10_000;
const POLL_MS = 4;
/** Streaming costs the compositor a copy of each frame, so it ends soon after the last picture. */
const LINGER_MS = 10_000;

interface Stream {
  handle: Pointer | null;
  timer: NodeJS.Timeout;
  usedAt: number;
  latest?: Frame;
  /** Every buffer that has come. */
  buffers: Set<Pointer>;
  /** We have had them all at once, so the compositor may have dropped a later frame. */
  starved: boolean;
}

/** Reads the monitors' streams. PipeWire runs in a thread of its own and is polled, so it never calls into Node. */
export class PipeWire {
  readonly #loop: Pointer | null;
  readonly #context: Pointer | null;
  readonly #core: Pointer | null;
  readonly #streams = new Map<number, Stream>();
  #closed = false;

  constructor(fd: number) {
    pw.pw_init(null, null);
    this.#loop = pw.pw_thread_loop_new('deskhand', null);
    this.#context = pw.pw_context_new(pw.pw_thread_loop_get_loop(this.#loop), null, 0);
    this.#core = this.#context && pw.pw_context_connect_fd(this.#context, fd, null, 0);
    if (!this.#core) throw new DeskhandError('unavailable', 'Cannot connect to PipeWire.');
    pw.pw_thread_loop_start(this.#loop);
  }

  /** What the monitor shows now. The data is valid until the next tick. */
  async frame(node: number, deadline: Deadline): Promise<Frame> {
    const running = this.#streams.get(node);
    if (running && (!this.#drain(running) || running.starved)) this.#stop(node);
    for (const end = performance.now() + FIRST_FRAME_MS; !this.#closed && performance.now() < end; ) {
      const stream = this.#streams.get(node) ?? this.#start(node);
      stream.usedAt = performance.now();
      this.#drain(stream);
      if (stream.latest) return stream.latest;
      await deadline.sleep(POLL_MS);
    }
    throw new DeskhandError('unavailable', 'PipeWire gives no picture of the screen.');
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    for (const node of this.#streams.keys()) this.#stop(node);
    pw.pw_thread_loop_stop(this.#loop);
    pw.pw_context_destroy(this.#context);
    pw.pw_thread_loop_destroy(this.#loop);
  }

  #locked<T>(work: () => T): T {
    pw.pw_thread_loop_lock(this.#loop);
    try {
      return work();
    } finally {
      pw.pw_thread_loop_unlock(this.#loop);
    }
  }

  #start(node: number): Stream {
    const handle = this.#locked(() => {
      const created = pw.pw_stream_new(this.#core, 'Deskhand', pw.pw_properties_new_string(PROPERTIES));
      const flags = AUTOCONNECT | MAP_BUFFERS | DONT_RECONNECT;
      pw.pw_stream_connect(created, INPUT, node, flags, BigUint64Array.of(koffi.address(FORMAT)), 1);
      return created;
    });
    const timer = setInterval(
      () => (performance.now() - stream.usedAt > LINGER_MS ? this.#stop(node) : this.#drain(stream)),
      DRAIN_MS,
    );
    const stream: Stream = { handle, timer, usedAt: performance.now(), buffers: new Set(), starved: false };
    this.#streams.set(node, stream);
    return stream;
  }

  #stop(node: number): void {
    const stream = this.#streams.get(node);
    if (!stream) return;
    this.#streams.delete(node);
    clearInterval(stream.timer);
    this.#locked(() => pw.pw_stream_destroy(stream.handle));
  }

  /** Copies the newest frame, and gives all buffers back. False if the stream does not run. */
  #drain(stream: Stream): boolean {
    return this.#locked(() => {
      if (pw.pw_stream_get_state(stream.handle, null) !== STREAMING) return false;
      const taken: Pointer[] = [];
      const take = () => pw.pw_stream_dequeue_buffer(stream.handle);
      for (let buffer = take(); buffer; buffer = take()) taken.push(buffer);
      for (const buffer of taken) stream.buffers.add(buffer);
      if (taken.length > 0) stream.starved = taken.length > 1 && taken.length === stream.buffers.size;
      const newest = taken.map(pixelsOf).findLast(Boolean);
      if (newest) {
        const { address, size, stride } = newest;
        const data = stream.latest?.data.length === size ? stream.latest.data : Buffer.allocUnsafeSlow(size);
        libc.memcpy(data, address, size);
        const [width, height] = [stride / 4, Math.floor(size / stride)];
        stream.latest = { data, width, height, stride, blueFirst: true, transform: 0 };
      }
      for (const buffer of taken) pw.pw_stream_queue_buffer(stream.handle, buffer);
      return true;
    });
  }
}

/** Undefined for a buffer that holds no picture. */
function pixelsOf(buffer: Pointer): { address: Pointer; size: number; stride: number } | undefined {
  const inner = read(buffer, pointer);
  const datas = inner && read(inner, BUFFER).datas;
  const { data, chunk, maxSize } = datas ? read(datas, DATA) : {};
  if (!data || !chunk) return undefined;
  const { offset, size, stride, flags } = read(chunk, CHUNK);
  const isPicture = size > 0 && stride > 0 && !(flags & CORRUPTED) && offset + size <= (maxSize ?? 0);
  return isPicture ? { address: data + BigInt(offset), size, stride } : undefined;
}
