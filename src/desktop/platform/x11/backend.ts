import { Deadline } from '../../../core/deadline.ts';
import { DeskhandError } from '../../../core/error.ts';
import { AtSpi } from '../atspi/accessibility.ts';
import type { Platform } from '../platform.ts';
import { Arranger } from './arrange.ts';
import { Camera } from './camera.ts';
import { Clipboard } from './clipboard.ts';
import { readDisplays } from './displays.ts';
import { Keyboard } from './keyboard.ts';
import { Link, unlessGone } from './link.ts';
import { exclusively } from './lock.ts';
import { inWaylandSession } from './open.ts';
import { Pixels } from './pixels.ts';
import { Pointer } from './pointer.ts';
import { processName } from './processes.ts';
import { Receipts } from './receipts.ts';
import { Routing } from './routing.ts';
import { Tree } from './tree.ts';
import { Windows } from './windows.ts';

const WAYLAND = 'This is a Wayland session: only X11 programs can be listed, seen or given input.';
const CLIPBOARD_MS = 5_000;
const CLOSE_MS = 1_000;

export async function connect(): Promise<Platform> {
  const link = await Link.open();
  const [xtest, xkb, resources, shm, xwayland] = await Promise.all([
    link.extension('xtest'),
    link.extension('xkb'),
    link.extension('res'),
    link.extension('shm'),
    link.ask(link.x.QueryExtension, 'XWAYLAND'),
  ]);
  if (!xtest || !xkb) {
    link.close();
    throw new DeskhandError('unavailable', `The X server lacks the ${xtest ? 'XKEYBOARD' : 'XTEST'} extension.`);
  }
  const tree = new Tree(link);
  const windows = new Windows(link, tree, resources);
  // Xwayland has announced itself only since 23.1, and clients strip the variables that would tell.
  const wayland =
    xwayland.present !== 0 || inWaylandSession() || processName(await windows.processOf(link.root)) === 'Xwayland';
  const routing = new Routing(link, tree, windows);
  const receipts = new Receipts(link, windows);
  const arranger = new Arranger(link, tree, windows, routing, receipts);
  const pixels = new Pixels(link, shm);
  const camera = new Camera(link, tree, windows, receipts, pixels, wayland);
  const pointer = new Pointer(link, xtest);
  const keyboard = new Keyboard(link, xtest, xkb);
  const clipboard = new Clipboard(link);
  const accessibility = new AtSpi(
    async () => (await link.property(link.root, 'AT_SPI_BUS')).data.toString() || undefined,
    () => windows.popups(),
  );
  /** Whether the window manager may have a part in the input that was sent last. Plain text spares the wait for it. */
  let concernsManager = false;
  let holdsButton = false;

  async function tidy(deadline: Deadline): Promise<void> {
    if (holdsButton) pointer.releaseAll();
    const unbinding = keyboard.hasBound && exclusively(link, deadline, () => keyboard.unbind());
    await Promise.allSettled([unbinding, clipboard.handOver(deadline)]);
    await link.sync();
  }

  return {
    get alive() {
      return link.alive;
    },
    caveat: wayland ? WAYLAND : undefined,
    accessibility,

    displays: () => readDisplays(link),
    windows: () => windows.list(),
    popups: () => windows.popups(),
    focusedWindow: () => routing.ofKeys(),
    windowAt: (point) => routing.ofClick(point),
    ancestorProcesses: async () => windows.ancestors,
    activate: (hwnd, deadline) => arranger.activate(hwnd, deadline).catch(unlessGone),
    place: (hwnd, bounds, deadline) => arranger.place(hwnd, bounds, deadline).catch(unlessGone),

    capture: (region) => camera.screen(region),
    captureWindow: (hwnd, deadline) => camera.window(hwnd, deadline),

    pointer: () => pointer.position(),
    movePointer: async (point) => pointer.move(point),
    async button(button, down, click) {
      concernsManager = true;
      holdsButton = down;
      pointer.button(button, down, click);
    },
    async scroll(direction, notches) {
      concernsManager = true;
      pointer.scroll(direction, notches);
    },
    press(chord, deadline) {
      concernsManager = true;
      return keyboard.press(chord, deadline);
    },
    prepareTyping: async (text, deadline) => (await keyboard.prepare(await keyboard.keysOf(text), deadline)).join(''),
    type(text) {
      concernsManager ||= text.includes('\n');
      return keyboard.type(text);
    },
    async inputAcknowledged(hwnd, deadline) {
      const withManager = concernsManager;
      concernsManager = false;
      // A click passes through the manager on its way to the program, and so does the window that it opens.
      if (withManager) await receipts.fromManager(deadline);
      const taken = await receipts.fromProgram(hwnd, deadline, !withManager && keyboard.usedSpareKeys);
      if (withManager) await receipts.fromManager(deadline);
      return taken;
    },
    atomically: (work) => link.atomically(work),
    exclusively: (deadline, work) =>
      exclusively(link, deadline, () => {
        // A Deskhand that was killed in a drag has left its button down.
        pointer.releaseAll();
        return work();
      }),

    async setClipboard(text) {
      using deadline = new Deadline(CLIPBOARD_MS);
      await clipboard.set(text, deadline);
    },

    async close() {
      using deadline = new Deadline(CLOSE_MS);
      await Promise.allSettled([deadline.race(tidy(deadline)), accessibility.close()]);
      pixels.close();
      link.close();
    },
  };
}
