import type { ChildProcess } from 'node:child_process';
import type { Deadline } from '../../../../core/deadline.ts';
import type { Point } from '../../../../core/geometry.ts';
import { forkWorker } from '../../../../core/shipped/runtime.ts';
import type { XConnection } from '../connection.ts';
import type { Keyboard } from './keyboard.ts';
import type { Pointer } from './pointer.ts';

const ALREADY_GRABBED = 1;
const BUTTONS_DOWN = 0x700;
/** A program reads the pointer once a frame, and tells its drop target after that. */
const NOTICE_MS = 100;

/**
 * What is held down, noted on the root window. The X server leaves it down if this process is killed, and a watchdog,
 * or else the next Deskhand, must then end the drag without dropping anything.
 */
export class HeldInput {
  readonly #connection: XConnection;
  readonly #pointer: Pointer;
  readonly #keyboard: Keyboard;
  #pressedAt: Point | undefined;
  #keys: number[] = [];
  #watchdog: ChildProcess | undefined;

  constructor(connection: XConnection, pointer: Pointer, keyboard: Keyboard) {
    this.#connection = connection;
    this.#pointer = pointer;
    this.#keyboard = keyboard;
  }

  get any(): boolean {
    return this.#pressedAt !== undefined || this.#keys.length > 0;
  }

  recordButton(pressedAt: Point | undefined): void {
    this.#pressedAt = pressedAt;
    this.#write();
  }

  recordKeys(codes: number[]): void {
    this.#keys = codes;
    this.#write();
  }

  /** Lets go of what any Deskhand has left down. A drag goes back to where it began. */
  async cancel(deadline: Deadline): Promise<void> {
    const connection = this.#connection;
    const [isPressed, x = 0, y = 0, ...keys] = await connection.propertyNumbers(connection.root, '_DESKHAND_HELD');
    if (isPressed === undefined) return;
    this.#keyboard.setKeys(keys, false);
    // The person may have ended the drag since, with a click of their own.
    if (isPressed && (await connection.request(connection.x.QueryPointer, connection.root)).keyMask & BUTTONS_DOWN) {
      this.#pointer.move({ x, y });
      // Drag and drop grabs the keyboard. Without that, Escape would go to a window, and might close it.
      if ((await connection.request(connection.x.GrabKeyboard, connection.window, 0, 0, 1, 1)) === ALREADY_GRABBED)
        await this.#keyboard.press({ modifiers: [], key: 'Escape' }, deadline);
      await deadline.sleep(NOTICE_MS);
    }
    this.#pointer.releaseAll();
    this.#keys = [];
    this.recordButton(undefined);
  }

  close(): void {
    this.#watchdog?.kill();
  }

  #write(): void {
    if (this.any) this.#watchdog ??= startWatchdog();
    const { x, root, atoms } = this.#connection;
    const at = this.#pressedAt;
    const note = [Number(at !== undefined), at?.x ?? 0, at?.y ?? 0, ...this.#keys];
    if (this.any) x.ChangeProperty(0, root, atoms._DESKHAND_HELD, atoms.INTEGER, 32, note);
    else x.DeleteProperty(root, atoms._DESKHAND_HELD);
  }
}

/** A shell waits for its input to close, as it does when this process dies, and only then becomes the worker. */
function startWatchdog(): ChildProcess {
  const child = forkWorker('release-input', {
    execPath: '/bin/sh',
    execArgv: ['-c', 'read _; exec "$@"', 'sh', process.execPath],
    stdio: ['pipe', 'ignore', 'ignore', 'ipc'],
    detached: true,
  });
  child.on('error', () => {});
  child.unref();
  child.channel?.unref();
  return child;
}
