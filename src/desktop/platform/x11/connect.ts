import { Deadline } from '../../../core/deadline.ts';
import { DeskhandError } from '../../../core/error.ts';
import { AtSpi } from '../atspi/accessibility.ts';
import { type Capability, SUPPORTED } from '../capability.ts';
import { launch, listApplications } from '../freedesktop/launch.ts';
import type { Platform, Windows } from '../platform.ts';
import { ancestorProcesses, ProcessTree, processName } from '../procfs.ts';
import { X11Capture } from './capture/capture.ts';
import { ignoreXError, XConnection } from './connection.ts';
import { X11Input } from './input/input.ts';
import { inWaylandSession } from './open-display.ts';
import { Acknowledgements } from './windows/acknowledgements.ts';
import { WindowControl } from './windows/control.ts';
import { readDisplays } from './windows/displays.ts';
import { countWindowEvents } from './windows/events.ts';
import { InputTarget } from './windows/input-target.ts';
import { WindowList } from './windows/list.ts';
import { WindowTree } from './windows/tree.ts';

const CLOSE_TIMEOUT_MS = 1_000;
const X11_PROGRAMS_ONLY: Capability = {
  supported: false,
  reason: 'This is a Wayland session: only X11 programs can be listed, seen or given input.',
};

export async function connect(): Promise<Platform> {
  const connection = await XConnection.open();
  const [xtest, xkb, xinput, resources, shm, composite, damage, xwaylandExtension] = await Promise.all([
    connection.extension('xtest'),
    connection.extension('xkb'),
    connection.extension('xinput'),
    connection.extension('res'),
    connection.extension('shm'),
    connection.extension('composite'),
    connection.extension('damage'),
    connection.request(connection.x.QueryExtension, 'XWAYLAND'),
  ]);
  if (!xtest || !xkb) {
    connection.close();
    throw new DeskhandError('unavailable', `The X server lacks the ${xtest ? 'XKEYBOARD' : 'XTEST'} extension.`);
  }
  const tree = new WindowTree(connection);
  const list = new WindowList(connection, tree, resources);
  // Xwayland has its extension only since 23.1, and MCP clients strip the variables that show a Wayland session.
  const xwayland =
    xwaylandExtension.present !== 0 ||
    inWaylandSession() ||
    processName(await list.processOf(connection.root)) === 'Xwayland';
  const allPrograms = xwayland ? X11_PROGRAMS_ONLY : SUPPORTED;
  const inputTarget = new InputTarget(connection, tree, list);
  const acknowledgements = new Acknowledgements(connection, list);
  const control = new WindowControl(connection, tree, list, inputTarget, acknowledgements);

  const processes = new ProcessTree();

  const windows: Windows = {
    capabilities: {
      listAll: allPrograms,
      setBounds: SUPPORTED,
      setState: SUPPORTED,
      launch: SUPPORTED,
      events: SUPPORTED,
    },
    displays: () => readDisplays(connection),
    list: () => list.list(),
    popups: () => list.popups(),
    focused: () => inputTarget.forKeys(),
    hitTest: (point) => inputTarget.forClick(point),
    ancestorProcesses: async (processId) => ancestorProcesses(processId),
    activate: (hwnd, deadline) => control.activate(hwnd, deadline).catch(ignoreXError),
    setBounds: (hwnd, bounds, deadline) => control.setBounds(hwnd, bounds, deadline).catch(ignoreXError),
    setState: (hwnd, action, deadline) => control.setState(hwnd, action, deadline).catch(ignoreXError),
    eventCount: countWindowEvents(connection),
    isBusy: async (processId) => processes.isBusy(processId),
    applications: listApplications,
    launch,
  };
  const capture = new X11Capture(connection, tree, list, acknowledgements, { shm, composite, damage, xwayland });
  const input = new X11Input(connection, { xtest, xkb, xinput }, acknowledgements, allPrograms);
  const accessibility = new AtSpi({
    busAddress: async () => (await connection.property(connection.root, 'AT_SPI_BUS')).data.toString() || undefined,
    popups: windows.popups,
    screenCoordinates: true,
  });

  return {
    get alive() {
      return connection.alive;
    },
    windows,
    capture,
    input,
    accessibility,
    async close() {
      using deadline = new Deadline(CLOSE_TIMEOUT_MS);
      accessibility.close();
      // The connection may be lost already, and then there is nothing left to restore.
      await deadline.race(input.close(deadline)).catch(() => {});
      capture.close();
      connection.close();
    },
  };
}
