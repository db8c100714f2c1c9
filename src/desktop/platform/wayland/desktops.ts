// What each desktop offers, and by which route.
import { DeskhandError } from '../../../core/error.ts';
import type { Settings } from '../../../core/settings/settings.ts';
import type { Registry } from '../atspi/registry.ts';
import type { FrameSource } from './capture/capture.ts';
import { SCREENCOPY, screencopy } from './capture/screencopy.ts';
import { Clipboard } from './clipboard/clipboard.ts';
import { DATA_CONTROL, DataControl } from './clipboard/data-control.ts';
import { type Compositor, runtimeFolder } from './compositor.ts';
import type { StateSource } from './input/ei-devices.ts';
import type { SeatSource } from './input/input.ts';
import { anyComposes, fcitxComposes } from './input/input-method.ts';
import { MASKS } from './input/keymap.ts';
import { VIRTUAL_KEYBOARD, VIRTUAL_POINTER, VirtualDevices } from './input/virtual-devices.ts';
import { Consent } from './portal/consent.ts';
import { RemoteDesktop, type RemoteDesktopOptions } from './portal/remote-desktop.ts';
import { portal } from './portal/session.ts';
import { type Endpoint, SessionBus } from './transport/bus.ts';
import { GnomeAccessibleWindows } from './windows/gnome-accessible.ts';
import { GnomeExtension } from './windows/gnome-extension.ts';
import { KWIN, KWin } from './windows/kwin.ts';
import type { Shell } from './windows/shell.ts';
import { Sway, swaySocket } from './windows/sway.ts';

const named = (name: string, path: string, destination = name): Endpoint => ({ destination, path, interface: name });
const GNOME_LOCK = named('org.gnome.ScreenSaver', '/org/gnome/ScreenSaver', 'org.gnome.Shell');
const PLASMA_LOCK = named('org.freedesktop.ScreenSaver', '/ScreenSaver', KWIN);
const COMPOSITING = named('org.kde.kwin.Compositing', '/Compositor', KWIN);
const LAYOUTS = named('org.kde.KeyboardLayouts', '/Layouts', KWIN);
const KEY_STATE = 'org_kde_kwin_keystate';
/** The version of the RemoteDesktop portal that brought libei. */
const PORTAL_VERSION = 2;

export interface Routes {
  shell: Shell;
  seat: SeatSource;
  frames: FrameSource;
  alive(): boolean;
  close(): Promise<void>;
}

/** Throws an error that says what is missing, if the desktop is not one that can be driven. */
export async function routesFor(compositor: Compositor, settings: Settings, registry: Registry): Promise<Routes> {
  const isGnome = compositor.offers('gtk_shell1');
  if (!isGnome && !compositor.offers('org_kde_plasma_shell')) return wlroots(compositor);
  const bus = await SessionBus.open(runtimeFolder());
  try {
    if (((await bus.property<number>(portal('RemoteDesktop'), 'version')) ?? 0) < PORTAL_VERSION) {
      const backEnd = isGnome ? 'xdg-desktop-portal-gnome 45' : 'xdg-desktop-portal-kde 6.1';
      throw missing([`the RemoteDesktop portal with libei (${backEnd} or later)`]);
    }
    const { shell, ...options } = await (isGnome ? gnome(compositor, bus, registry) : plasma(compositor, bus));
    const remote = new RemoteDesktop({ compositor, bus, consent: new Consent(settings), ...options });
    return {
      shell,
      seat: remote,
      frames: remote,
      alive: () => bus.alive,
      close: () => Promise.all([remote.close(), shell.close?.()]).then(() => bus.close()),
    };
  } catch (error) {
    bus.close();
    throw error;
  }
}

function missing(parts: string[]): DeskhandError {
  return new DeskhandError('unavailable', `This Wayland desktop lacks ${parts.join(', ')}.`);
}

async function wlroots(compositor: Compositor): Promise<Routes> {
  const socket = swaySocket(compositor);
  const lacking = [[VIRTUAL_POINTER], [VIRTUAL_KEYBOARD], [SCREENCOPY], DATA_CONTROL]
    .filter((names) => !names.some((name) => compositor.offers(name)))
    .map((names) => names.join(' or '));
  if (!socket) throw missing([...lacking, 'a way to find its windows (GNOME, Plasma and sway have one)']);
  if (lacking.length > 0) throw missing(lacking);
  // sway also runs without a session bus.
  const bus = await SessionBus.open(runtimeFolder()).catch(() => undefined);
  const seat = {
    devices: new VirtualDevices(compositor),
    clipboard: new Clipboard(new DataControl(compositor)),
    composes: async () => bus !== undefined && anyComposes(bus),
  };
  return {
    shell: new Sway(socket),
    seat: { acquire: async () => seat, delivered: () => compositor.roundTrip() },
    frames: screencopy(compositor),
    alive: () => bus?.alive ?? true,
    close: async () => bus?.close(),
  };
}

type PortalDesktop = Omit<RemoteDesktopOptions, 'compositor' | 'bus' | 'consent'> & { shell: Shell };

const lockOf = (bus: SessionBus, lock: Endpoint) => () => bus.call<boolean>(lock, 'GetActive').catch(() => false);

async function gnome(compositor: Compositor, bus: SessionBus, registry: Registry): Promise<PortalDesktop> {
  const extension = await GnomeExtension.connect(bus);
  const ibusComposes = async () =>
    extension
      ? (await extension.keyboardState()).locked === undefined
      : ((await inputSources(bus))?.some(([type]) => type !== 'xkb') ?? true);
  return {
    shell: extension ?? new GnomeAccessibleWindows(compositor, bus, registry),
    keyboardState: () => extension?.keyboardState() ?? gnomeLayout(bus),
    composes: async () => (await Promise.all([ibusComposes(), fcitxComposes(bus)])).includes(true),
    isLocked: lockOf(bus, GNOME_LOCK),
  };
}

/** The person's layouts and input methods. */
function inputSources(bus: SessionBus): Promise<[type: string, name: string][] | undefined> {
  const setting = ['org.gnome.desktop.input-sources', 'sources'];
  return bus.call<[string, string][]>(portal('Settings'), 'ReadOne', 'ss', ...setting).catch(() => undefined);
}

/** Without the extension, the layout in use is known only if the person has just one. */
async function gnomeLayout(bus: SessionBus): ReturnType<StateSource> {
  const sources = await inputSources(bus);
  return sources && sources.length <= 1 ? { group: 0 } : {};
}

async function plasma(compositor: Compositor, bus: SessionBus): Promise<PortalDesktop> {
  const hasOpenGl = (await bus.property<string>(COMPOSITING, 'compositingType')) !== 'qpainter';
  return {
    shell: await KWin.connect(bus),
    noScreen: hasOpenGl ? undefined : 'KWin runs without OpenGL here, and then gives no picture of the screen.',
    clipboard: new Clipboard(new DataControl(compositor)),
    keyboardState: plasmaKeyboard(compositor, bus),
    composes: () => anyComposes(bus),
    isLocked: lockOf(bus, PLASMA_LOCK),
  };
}

/** KWin 6.3 tells Caps Lock only to programs that it trusts, which Deskhand is not. */
function plasmaKeyboard(compositor: Compositor, bus: SessionBus): StateSource {
  const CAPS_LOCK = 0;
  const type = { requests: { fetch: '' }, events: { changed: 'uu' } };
  const keys = compositor.offers(KEY_STATE) ? compositor.bind(KEY_STATE, type) : undefined;
  let locked: number | undefined;
  keys?.on('changed', (key, state) => {
    if (key === CAPS_LOCK) locked = state ? MASKS.capsLock : 0;
  });
  return async () => {
    keys?.send('fetch');
    // With one layout, KWin does not offer the interface.
    const [group] = await Promise.all([bus.call<number>(LAYOUTS, 'getLayout').catch(() => 0), compositor.roundTrip()]);
    return { locked, group };
  };
}
