// Asks the kernel's sock_diag, as `ss` does, what waits in another program's sockets.
import { closeSync, readSync, writeSync } from 'node:fs';
import { socketsOf } from '../processes.ts';
import { CLOEXEC, libc } from './libc.ts';

const [AF_NETLINK, SOCK_DGRAM, NETLINK_SOCK_DIAG] = [16, 2, 4];
const [SOCK_DIAG_BY_FAMILY, DUMP_REQUEST, AF_UNIX, CONNECTED] = [20, 0x301, 1, 1 << 1];
const SHOW_NAME_PEER_AND_QUEUE = 0x15;
const [NAME, PEER, QUEUE] = [0, 2, 4];
const REQUEST = Buffer.from(
  Uint32Array.of(
    ...[40, SOCK_DIAG_BY_FAMILY | (DUMP_REQUEST << 16), 0, 0],
    ...[AF_UNIX, CONNECTED, 0, SHOW_NAME_PEER_AND_QUEUE, 0, 0],
  ).buffer,
);
const [INODE_AT, ATTRIBUTES_AT] = [20, 32];
const DISPLAY_ADDRESS = /\/(wayland-[^/]*|\.X11-unix\/X\d+)$/;

interface UnixSocket {
  name?: string;
  peer?: number;
  unread?: number;
}

/** The bytes that the compositor or Xwayland has sent to that process, and that it has not read; 0 if that is hidden. */
export function unreadEvents(processId: number): number {
  const all = unixSockets();
  return socketsOf(processId)
    .map((inode) => all.get(inode))
    .filter((socket) => DISPLAY_ADDRESS.test(all.get(socket?.peer ?? 0)?.name ?? ''))
    .reduce((sum, socket) => sum + (socket?.unread ?? 0), 0);
}

/** By inode. */
function unixSockets(): Map<number, UnixSocket> {
  const sockets = new Map<number, UnixSocket>();
  const fd = libc.socket(AF_NETLINK, SOCK_DGRAM | CLOEXEC, NETLINK_SOCK_DIAG);
  if (fd < 0) return sockets;
  try {
    writeSync(fd, REQUEST);
    for (const data = Buffer.allocUnsafe(1 << 16); ; ) {
      const length = readSync(fd, data);
      for (let at = 0; at < length; at += data.readUInt32LE(at)) {
        // The list ends with a message of another type, and so does a refusal.
        if (data.readUInt16LE(at + 4) !== SOCK_DIAG_BY_FAMILY) return sockets;
        const attributes = data.subarray(at + ATTRIBUTES_AT, at + data.readUInt32LE(at));
        sockets.set(data.readUInt32LE(at + INODE_AT), socketFrom(attributes));
      }
    }
  } finally {
    closeSync(fd);
  }
}

function socketFrom(attributes: Buffer): UnixSocket {
  const socket: UnixSocket = {};
  for (let at = 0; at < attributes.length; at += Math.ceil(attributes.readUInt16LE(at) / 4) * 4) {
    const type = attributes.readUInt16LE(at + 2);
    const value = attributes.subarray(at + 4, at + attributes.readUInt16LE(at));
    if (type === NAME) socket.name = value.toString().replace(/\0$/, '');
    if (type === PEER) socket.peer = value.readUInt32LE();
    if (type === QUEUE) socket.unread = value.readUInt32LE();
  }
  return socket;
}
