import { DAEMON } from '../../atspi/dbus.ts';
import type { SessionBus } from '../transport/bus.ts';

const FCITX = { destination: 'org.fcitx.Fcitx5', path: '/controller', interface: 'org.fcitx.Fcitx.Controller1' };
const IBUS = 'org.freedesktop.IBus';

/** A call to a service that does not run would start it. */
const isRunning = (bus: SessionBus, name: string) => bus.call<boolean>(DAEMON, 'NameHasOwner', 's', name);

/** Whether Fcitx would turn keys into other text, as it does for Chinese. */
export async function fcitxComposes(bus: SessionBus): Promise<boolean> {
  if (!(await isRunning(bus, FCITX.destination))) return false;
  return !/^(keyboard-|$)/.test(await bus.call<string>(FCITX, 'CurrentInputMethod'));
}

/** IBus names its engine only on a bus of its own. Outside GNOME it runs only for those who compose with it. */
export async function anyComposes(bus: SessionBus): Promise<boolean> {
  return (await Promise.all([fcitxComposes(bus), isRunning(bus, IBUS)])).includes(true);
}
