import { existsSync, readFileSync } from 'node:fs';
import { createConnection, type Socket } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import x11, { type Setup } from 'x11';
import { connect as connectSharing } from 'x11/lib/fdpass.js';
import { codeOf, DeskhandError, messageOf } from '../../../core/error.ts';

const HANDSHAKE_MS = 10_000;
const HOW_TO_SET = "MCP clients often strip it: add it to this server's env, or run `deskhand install` on the desktop.";

export interface OpenDisplay {
  socket: Socket;
  setup: Setup;
  root: number;
}

export function inWaylandSession(): boolean {
  return Boolean(process.env.WAYLAND_DISPLAY) || process.env.XDG_SESSION_TYPE === 'wayland';
}

/** Connects to the display that DISPLAY names and to no other; the package would try `:0`, and then TCP. */
export async function openDisplay(): Promise<OpenDisplay> {
  const display = process.env.DISPLAY?.trim();
  if (!display) throw noDisplay();
  const { host, displayNum, screenNum } = parse(display);
  checkAuthorityFile();
  const socket = openSocket(host, Number(displayNum));
  const { promise, resolve, reject } = Promise.withResolvers<Setup>();
  const timer = setTimeout(reject, HANDSHAKE_MS, new Error('it does not answer'));
  // Requests made in one event-loop tick go out in one write, so a stall here cannot delay a key release.
  const bufferRequests = { maxSize: 1 << 16, maxDelay: Number.POSITIVE_INFINITY, flushOnReply: false };
  const options = { display, stream: socket, auth: undefined, disableBigRequests: true, bufferRequests } as const;
  // After the handshake this listener absorbs errors from requests that have no reply, such as those about closed
  // windows.
  x11.createClient(options, (error, setup) => (error ? reject(error) : resolve(setup))).on('error', reject);
  try {
    const setup = await promise;
    const screen = setup.screen[Number(screenNum)];
    if (!screen) throw new Error(`it has no screen ${screenNum}`);
    return { socket, setup, root: screen.root };
  } catch (cause) {
    socket.destroy();
    throw refused(display, cause);
  } finally {
    clearTimeout(timer);
  }
}

function parse(display: string): ReturnType<typeof x11.parseDisplay> {
  try {
    return x11.parseDisplay(display);
  } catch {
    throw new DeskhandError('unavailable', `DISPLAY is ${JSON.stringify(display)}; expected a name such as ":0".`);
  }
}

function openSocket(host: string, number: number): Socket {
  if (host !== '' && host !== 'unix') return createConnection({ host, port: 6000 + number, noDelay: true });
  const path = `/tmp/.X11-unix/X${number}`;
  // A sandbox with a /tmp of its own still sees the abstract socket.
  if (!existsSync(path)) return createConnection(`\0${path}`);
  return connectSharing(path) ?? createConnection(path);
}

function authorityFile(): string {
  return process.env.XAUTHORITY || join(homedir(), '.Xauthority');
}

/** If this file exists and is unreadable, the `x11` package throws an uncatchable error, so check first. */
function checkAuthorityFile(): void {
  try {
    readFileSync(authorityFile());
  } catch (cause) {
    if (codeOf(cause) === 'ENOENT') return;
    throw new DeskhandError('unavailable', `Cannot read XAUTHORITY, ${authorityFile()}: ${messageOf(cause)}.`);
  }
}

function noDisplay(): DeskhandError {
  const wayland = 'This is a Wayland session, where only X11 programs can be reached, through Xwayland. ';
  const cause = `${inWaylandSession() ? wayland : ''}There is no display: DISPLAY is not set.`;
  return new DeskhandError('unavailable', cause, `${HOW_TO_SET} The browser tools work without it.`);
}

function refused(display: string, cause: unknown): DeskhandError {
  const reason = messageOf(cause).replaceAll('\0', '').trim();
  if (!/authoriz|protocol specified|cookie/i.test(reason)) {
    const remedy = 'Check that its X server is running. The browser tools work without it.';
    return new DeskhandError('unavailable', `Cannot reach the display DISPLAY=${display}: ${reason}.`, remedy);
  }
  const key = process.env.XAUTHORITY ? `XAUTHORITY=${authorityFile()} holds no key for it` : 'XAUTHORITY is not set';
  return new DeskhandError('unavailable', `The display ${display} refused the connection: ${key}.`, HOW_TO_SET);
}
