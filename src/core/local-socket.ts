// A connection between two processes of one user: a Unix socket, or a named pipe on Windows. Short-lived commands load
// this file, so it imports nothing but Node's own modules.
import { chmodSync, lstatSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { dirname, join } from 'node:path';

/**
 * What a listener writes into its address file. Any user can see a named pipe, and can take its name once it has gone,
 * so each side first proves that it can read this file.
 */
interface Address {
  path: string;
  clientToken: string;
  serverToken: string;
}

/** macOS allows a socket's path 103 bytes, and Linux 107. */
const MAX_PATH_BYTES = 103;
const TOKEN_MS = 10_000;

/**
 * Listens at a new address, and writes it to `addressFile`, whose folder must be this user's alone. It replaces an
 * earlier listener, so hold a lock if two could start at once. Disposing of it leaves the open connections alone.
 */
export async function listenLocally(addressFile: string, connected: (socket: Socket) => void): Promise<Disposable> {
  const address = {
    path: newSocketPath(dirname(addressFile)),
    clientToken: crypto.randomUUID(),
    serverToken: crypto.randomUUID(),
  };
  const server = createServer(async (socket) => {
    if (!(await receives(socket, address.clientToken))) return;
    socket.write(address.serverToken);
    connected(socket);
  });
  const listen = () => new Promise<void>((resolve, reject) => server.on('error', reject).listen(address.path, resolve));
  // Network drives and the shared folders of virtual machines cannot hold a socket.
  await listen().catch(() => {
    address.path = newSocketPath(userRuntimeFolder());
    return listen();
  });
  try {
    if (process.platform !== 'win32') {
      chmodSync(address.path, 0o600);
      const earlier = readAddress(addressFile);
      if (earlier) rmSync(earlier.path, { force: true });
    }
    const draft = `${addressFile}.${process.pid}`;
    writeFileSync(draft, JSON.stringify(address), { mode: 0o600 });
    renameSync(draft, addressFile);
  } catch (error) {
    server.close();
    throw error;
  }
  return {
    [Symbol.dispose]() {
      if (readAddress(addressFile)?.path === address.path) rmSync(addressFile, { force: true });
      server.close();
    },
  };
}

/** Undefined if no process answers at the address in `addressFile`. An error on the socket shows only as its `close`. */
export async function connectLocally(addressFile: string): Promise<Socket | undefined> {
  const address = readAddress(addressFile);
  if (!address) return undefined;
  const socket = connect(address.path);
  socket.write(address.clientToken);
  return (await receives(socket, address.serverToken)) ? socket : undefined;
}

/** A folder that is this user's alone, at a short path that is the same whatever a client leaves of the environment. */
export function userRuntimeFolder(): string {
  const uid = process.getuid?.();
  const parent = uid === undefined ? join(process.getBuiltinModule('node:os').homedir(), 'AppData/Local/Temp') : '/tmp';
  const folder = join(parent, `deskhand-private-user-${uid ?? 'windows'}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const found = lstatSync(folder);
  if (uid !== undefined && (!found.isDirectory() || found.uid !== uid || found.mode & 0o077)) {
    throw new Error(`${folder} is a link, or is open to other users. Remove it.`);
  }
  return folder;
}

function newSocketPath(folder: string): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\deskhand-${crypto.randomUUID()}`;
  const name = `${crypto.randomUUID().slice(0, 8)}.sock`;
  const beside = join(folder, name);
  return Buffer.byteLength(beside) <= MAX_PATH_BYTES ? beside : join(userRuntimeFolder(), name);
}

function readAddress(file: string): Address | undefined {
  try {
    const address = JSON.parse(readFileSync(file, 'utf8')) as Address;
    return address.path && address.clientToken && address.serverToken ? address : undefined;
  } catch {
    return undefined;
  }
}

/** Reads the token and no more. If anything else comes, or nothing, the socket is destroyed. */
function receives(socket: Socket, token: string): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => finish(false), TOKEN_MS);
    const closed = () => finish(false);
    function read(): void {
      const given: Buffer | null = socket.read(token.length);
      if (given) finish(given.toString() === token);
    }
    function finish(matches: boolean): void {
      clearTimeout(timer);
      socket.off('readable', read).off('close', closed);
      if (!matches) socket.destroy();
      resolve(matches);
    }
    socket.on('readable', read).on('close', closed);
    socket.on('error', () => {});
  });
}
