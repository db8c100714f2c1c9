import { randomInt } from 'node:crypto';
import type { XEvent } from 'x11';
import type { Deadline } from '../../../../core/deadline.ts';
import { activityOf } from '../../procfs.ts';
import { ignoreXError, type XConnection } from '../connection.ts';
import type { WindowList } from './list.ts';

const PROGRAM_TIMEOUT_MS = 10_000;
const MANAGER_TIMEOUT_MS = 3_000;
/**
 * How long to wait for a program without _NET_WM_PING to go idle, by its state. After that it is assumed to have read
 * its input. The state of a program on another machine (`remote`) cannot be observed.
 */
const IDLE_TIMEOUT_MS = { stopped: PROGRAM_TIMEOUT_MS, busy: 1_000, background: 300, asleep: 1_000, remote: 50 };
/**
 * Wait this much longer after spare keys: if they are remapped before the program reads them, it gets the wrong text.
 */
const SPARE_KEY_FACTOR = 10;
const LOWEST_PRIORITY = -1000;

/** Waits until another X client has handled its queued events, by sending it one more that it must answer. */
export class Acknowledgements {
  readonly #connection: XConnection;
  readonly #windows: WindowList;
  #stamp = randomInt(1, 2 ** 30);

  constructor(connection: XConnection, windows: WindowList) {
    this.#connection = connection;
    this.#windows = windows;
  }

  /** Resizes our unmapped window. The window manager must forward that request, after the events before it. */
  async fromManager(deadline: Deadline): Promise<void> {
    const connection = this.#connection;
    const width = 2 + (this.#stamp++ % 1000);
    const resized = (event: XEvent) =>
      event.name === 'ConfigureNotify' && event.wid1 === connection.window && event.width === width;
    await connection.waitForEvent(resized, MANAGER_TIMEOUT_MS, deadline, () =>
      connection.x.ConfigureWindow(connection.window, { width }),
    );
  }

  /** False if the program is not responding. A window that has closed counts as having read its input. */
  async fromProgram(hwnd: number, deadline: Deadline, usedSpareKeys = false): Promise<boolean> {
    if (!(await this.answersPings(hwnd)))
      return this.#waitUntilIdle(hwnd, deadline, usedSpareKeys ? SPARE_KEY_FACTOR : 1);
    // Qt answers a ping while it reads events, before it handles them. The second ping is answered after that.
    return (await this.#ping(hwnd, deadline)) && this.#ping(hwnd, deadline);
  }

  async answersPings(hwnd: number): Promise<boolean> {
    const protocols = await this.#connection.propertyNumbers(hwnd, 'WM_PROTOCOLS').catch(ignoreXError);
    return protocols?.includes(this.#connection.atoms._NET_WM_PING) ?? false;
  }

  async #ping(hwnd: number, deadline: Deadline): Promise<boolean> {
    const connection = this.#connection;
    const { WM_PROTOCOLS, _NET_WM_PING } = connection.atoms;
    const stamp = this.#stamp++;
    const answered = (event: XEvent) =>
      (event.name === 'ClientMessage' && event.data[0] === _NET_WM_PING && event.data[1] === stamp) ||
      (event.name === 'DestroyNotify' && event.wid === hwnd);
    const answer = await connection.waitForEvent(answered, PROGRAM_TIMEOUT_MS, deadline, () => {
      connection.x.SendClientMessage(hwnd, hwnd, WM_PROTOCOLS, 32, [_NET_WM_PING, stamp, hwnd], 0);
      return connection.watch(hwnd);
    });
    return answer !== undefined || !(await connection.watch(hwnd));
  }

  /** Events wake a program, so one that stays asleep during a server round trip has no event or reply pending. */
  async #waitUntilIdle(hwnd: number, deadline: Deadline, timeoutFactor: number): Promise<boolean> {
    const pid = await this.#windows.processOf(hwnd).catch(ignoreXError);
    if (pid === undefined) return true;
    const priorities = await this.#connection.extension('sync');
    for (const start = performance.now(); ; await deadline.sleep(1)) {
      const before = activityOf(pid);
      // At the lowest priority, this sync returns only after the server has answered the program's own requests.
      priorities?.SetPriority(0, LOWEST_PRIORITY);
      const served = this.#connection.sync();
      priorities?.SetPriority(0, 0);
      await served;
      const after = activityOf(pid);
      const waited = performance.now() - start;
      if (before?.state === 'asleep' && after?.state === 'asleep' && before.contextSwitches === after.contextSwitches)
        return true;
      if (waited > Math.min(PROGRAM_TIMEOUT_MS, timeoutFactor * IDLE_TIMEOUT_MS[after?.state ?? 'remote']))
        return after?.state !== 'stopped';
    }
  }
}
