import { closeSync } from 'node:fs';
import { Duplex } from 'node:stream';
import { getSystemErrorName } from 'node:util';
import { koffi } from '../../native/ffi.ts';
import { CLOEXEC, LIBC, libc } from './libc.ts';

const [AF_UNIX, SOCK_STREAM, SOL_SOCKET, SCM_RIGHTS, SO_PEERCRED, SHUT_RDWR, POLLIN] = [1, 1, 1, 1, 17, 2, 1];
const [MSG_DONTWAIT, MSG_NOSIGNAL, MSG_CMSG_CLOEXEC] = [0x40, 0x4000, 0x40000000];
const [EINTR, EAGAIN] = [4, 11];
const MAX_PATH_BYTES = 107;
/** The size of a `struct cmsghdr`. Like every layout here, it is that of 64-bit Linux. */
const CONTROL_HEADER = 16;
const RETRY_MS = 2;

const poll = koffi.load(LIBC).func('int poll(void *fds, unsigned long count, int timeout)');
const lastError = () => new Error(getSystemErrorName(-koffi.errno()));

/** A Unix socket that also carries file descriptors, which Node's own cannot. Those received come as an `fds` event. */
export class FdSocket extends Duplex {
  readonly #fd: number;
  readonly #data = Buffer.allocUnsafeSlow(1 << 16);
  readonly #control = Buffer.allocUnsafeSlow(1024);
  /** A `struct pollfd`. Another thread uses it, so it must stay referenced. */
  readonly #polled = Buffer.allocUnsafeSlow(8).fill(0);
  #unsent: { data: Buffer; fds: number[] }[] = [];

  /** A path that starts with a zero byte is an abstract address. */
  static connect(path: string): FdSocket {
    const name = Buffer.from(path);
    if (name.length > MAX_PATH_BYTES) throw new Error('ENAMETOOLONG');
    const address = Buffer.concat([Buffer.from(Uint16Array.of(AF_UNIX).buffer), name]);
    const fd = libc.socket(AF_UNIX, SOCK_STREAM | CLOEXEC, 0);
    if (libc.connect(fd, address, address.length) === 0) return new FdSocket(fd);
    const error = lastError();
    closeSync(fd);
    throw error;
  }

  constructor(fd: number) {
    super();
    this.#fd = fd;
    this.#polled.writeInt32LE(fd, 0);
    this.#polled.writeInt16LE(POLLIN, 4);
    // Node cannot exit while a thread of its pool is still in `poll`.
    process.on('exit', this.#shutDown);
    this.#wait();
  }

  /** The process that listens at the other end. */
  get peerProcess(): number {
    const credentials = new Int32Array(3);
    libc.getsockopt(this.#fd, SOL_SOCKET, SO_PEERCRED, credentials, Uint32Array.of(credentials.byteLength));
    return credentials[0] ?? 0;
  }

  /** The descriptors are closed here once they are sent. */
  writeWithFds(data: Buffer, fds: number[]): boolean {
    if (this.#unsent.push({ data, fds }) === 1) this.#send();
    return true;
  }

  override _write(data: Buffer, _encoding: string, done: () => void): void {
    this.writeWithFds(data, []);
    done();
  }

  override _read(): void {}

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    process.off('exit', this.#shutDown);
    this.#shutDown();
    done(error);
  }

  readonly #shutDown = () => libc.shutdown(this.#fd, SHUT_RDWR);

  #send(): void {
    for (let next = this.#unsent[0]; next; next = this.#unsent[0]) {
      const sent = this.destroyed
        ? next.data.length
        : transfer(libc.sendmsg, this.#fd, next.data, rights(next.fds), MSG_NOSIGNAL).length;
      if (sent < 0 && [EAGAIN, EINTR].includes(koffi.errno())) return void setTimeout(() => this.#send(), RETRY_MS);
      if (sent < 0) this.destroy(lastError());
      for (const fd of next.fds.splice(0)) closeSync(fd);
      if (sent >= 0 && sent < next.data.length) next.data = next.data.subarray(sent);
      else this.#unsent.shift();
    }
  }

  #wait(): void {
    poll.async(this.#polled, 1, -1, () => {
      this.#receive();
      if (this.destroyed) closeSync(this.#fd);
      else this.#wait();
    });
  }

  #receive(): void {
    while (!this.destroyed) {
      const { length, controlLength } = transfer(libc.recvmsg, this.#fd, this.#data, this.#control, MSG_CMSG_CLOEXEC);
      if (length < 0 && [EAGAIN, EINTR].includes(koffi.errno())) return;
      if (length <= 0) return void this.destroy();
      if (controlLength > 0) {
        const end = Number(this.#control.readBigUInt64LE(0));
        this.emit('fds', [...new Int32Array(this.#control.buffer.slice(CONTROL_HEADER, end))]);
      }
      this.push(Buffer.from(this.#data.subarray(0, length)));
    }
  }
}

function rights(fds: number[]): Buffer {
  const length = CONTROL_HEADER + 4 * fds.length;
  return Buffer.from(Int32Array.from(fds.length > 0 ? [length, 0, SOL_SOCKET, SCM_RIGHTS, ...fds] : []).buffer);
}

/** Calls `sendmsg` or `recvmsg`, without waiting. */
function transfer(call: typeof libc.sendmsg, fd: number, data: Buffer, control: Buffer, flags: number) {
  const span = (memory: Buffer) => (memory.length > 0 ? [koffi.address(memory), BigInt(memory.length)] : [0n, 0n]);
  const vector = Buffer.from(BigUint64Array.from(span(data)).buffer);
  const header = BigUint64Array.of(0n, 0n, koffi.address(vector), 1n, ...span(control), 0n);
  const length = call(fd, header, flags | MSG_DONTWAIT);
  // The buffers are returned so that they outlive the call, which knows them only by their addresses.
  return { length, controlLength: Number(header[5]), buffers: [vector, control] };
}
