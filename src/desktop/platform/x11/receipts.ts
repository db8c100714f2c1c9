import { randomInt } from 'node:crypto';
import type { XEvent } from 'x11';
import type { Deadline } from '../../../core/deadline.ts';
import { type Link, unlessGone } from './link.ts';
import { activityOf } from './processes.ts';
import type { Windows } from './windows.ts';

const PROGRAM_MS = 10_000;
const MANAGER_MS = 3_000;
/**
 * How long a program that answers no ping is given to come to rest. One that never does is then taken to have read its
 * input; and of one on another machine, nothing can be observed.
 */
const RESTING_MS = { stopped: PROGRAM_MS, busy: 1_000, background: 300, asleep: 1_000, remote: 50 };
/** So many times longer after spare keys: a program that has not read them when they are bound anew types others. */
const PATIENCE = 10;
const LAST = -1000;

/** Learns that others have worked through their events, by putting a question at the end of their queue. */
export class Receipts {
  readonly #link: Link;
  readonly #windows: Windows;
  #stamp = randomInt(1, 2 ** 30);

  constructor(link: Link, windows: Windows) {
    this.#link = link;
    this.#windows = windows;
  }

  /** The manager has to pass on even the resizing of a window that it does not show. */
  async fromManager(deadline: Deadline): Promise<void> {
    const link = this.#link;
    const width = 2 + (this.#stamp++ % 1000);
    const resized = (event: XEvent) =>
      event.name === 'ConfigureNotify' && event.wid1 === link.window && event.width === width;
    await link.next(resized, MANAGER_MS, deadline, () => link.x.ConfigureWindow(link.window, { width }));
  }

  /** False if the program is not responding. A window that has closed has taken its input. */
  async fromProgram(hwnd: number, deadline: Deadline, patient = false): Promise<boolean> {
    if (!(await this.answersPings(hwnd))) return this.#rests(hwnd, deadline, patient ? PATIENCE : 1);
    // Qt answers as it reads its events, and handles them afterwards; the second ping comes behind that.
    return (await this.#ping(hwnd, deadline)) && this.#ping(hwnd, deadline);
  }

  async answersPings(hwnd: number): Promise<boolean> {
    const protocols = await this.#link.numbers(hwnd, 'WM_PROTOCOLS').catch(unlessGone);
    return protocols?.includes(this.#link.atoms._NET_WM_PING) ?? false;
  }

  async #ping(hwnd: number, deadline: Deadline): Promise<boolean> {
    const link = this.#link;
    const { WM_PROTOCOLS, _NET_WM_PING } = link.atoms;
    const stamp = this.#stamp++;
    const answered = (event: XEvent) =>
      (event.name === 'ClientMessage' && event.data[0] === _NET_WM_PING && event.data[1] === stamp) ||
      (event.name === 'DestroyNotify' && event.wid === hwnd);
    const answer = await link.next(answered, PROGRAM_MS, deadline, () => {
      link.x.SendClientMessage(hwnd, hwnd, WM_PROTOCOLS, 32, [_NET_WM_PING, stamp, hwnd], 0);
      return link.watch(hwnd);
    });
    return answer !== undefined || !(await link.watch(hwnd));
  }

  /** Events wake a program, so one that sleeps through a round trip to the server has none left and awaits no reply. */
  async #rests(hwnd: number, deadline: Deadline, patience: number): Promise<boolean> {
    const pid = await this.#windows.processOf(hwnd).catch(unlessGone);
    if (pid === undefined) return true;
    const priorities = await this.#link.extension('sync');
    for (const start = performance.now(); ; await deadline.sleep(1)) {
      const before = activityOf(pid);
      // Served last, this returns only when the server has answered whatever the program had asked.
      priorities?.SetPriority(0, LAST);
      const served = this.#link.sync();
      priorities?.SetPriority(0, 0);
      await served;
      const after = activityOf(pid);
      const waited = performance.now() - start;
      if (before?.state === 'asleep' && after?.state === 'asleep' && before.naps === after.naps) return true;
      if (waited > Math.min(PROGRAM_MS, patience * RESTING_MS[after?.state ?? 'remote']))
        return after?.state !== 'stopped';
    }
  }
}
