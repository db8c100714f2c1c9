import { bytes, int, library, pointer, uint, utf8, word } from '../../native/ffi.ts';

export const LIBC = 'libc.so.6';
export const CLOEXEC = 0x80000;

export const libc = library(LIBC, {
  socket: [int, int, int, int],
  connect: [int, int, bytes, uint],
  shutdown: [int, int, int],
  getsockopt: [int, int, int, int, bytes, bytes],
  sendmsg: [word, int, bytes, int],
  recvmsg: [word, int, bytes, int],
  pipe2: [int, bytes, int],
  memfd_create: [int, utf8, uint],
  memcpy: [pointer, bytes, pointer, word],
});

/** A file that has no name, to share with the compositor. */
export function memoryFile(): number {
  const closeOnExec = 1;
  return libc.memfd_create('deskhand', closeOnExec);
}
