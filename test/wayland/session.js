// A headless session of the desktop that `inSession` was given.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { COMMAND, scratch, startServer, until } from '../harness/client.js';

export const DESKTOP = process.env.DESKHAND_TEST_DESKTOP;
const START_MS = 90_000;

/** `monitors` are widths and heights in physical pixels, each with a scale if that is not 1. They stand side by side. */
export async function startSession({ monitors = [[1280, 800]], layout = 'us', extension = true } = {}) {
  const home = scratch();
  const children = [];
  const env = {
    ...{ PATH: process.env.PATH, HOME: home, XDG_RUNTIME_DIR: home, LANG: 'C.UTF-8', XDG_SESSION_TYPE: 'wayland' },
    XDG_CURRENT_DESKTOP: { sway: 'sway', gnome: 'GNOME', plasma: 'KDE' }[DESKTOP],
    WAYLAND_DISPLAY: DESKTOP === 'sway' ? 'wayland-1' : 'wayland-0',
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${home}/bus`,
    DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${home}/system`,
    ...{ LIBGL_ALWAYS_SOFTWARE: '1', GSK_RENDERER: 'cairo', QT_QUICK_BACKEND: 'software', GTK_USE_PORTAL: '0' },
    ...{ QT_QPA_PLATFORM: 'wayland', QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1', ACCESSIBILITY_ENABLED: '1' },
  };
  if (DESKTOP === 'plasma') env.XDG_MENU_PREFIX = 'plasma-';
  const stdio = process.env.DESKHAND_TEST_VERBOSE ? 'inherit' : 'ignore';

  function start(command, args = [], more = {}) {
    const child = spawn(command, args, { env: { ...env, ...more }, stdio, detached: true });
    children.push(child);
    return child;
  }
  const run = async (command, ...args) => (await promisify(execFile)(command, args, { env, timeout: START_MS })).stdout;
  const appears = (name) => until(() => existsSync(join(home, name)), name, START_MS);
  const owned = (name) => run('gdbus', 'wait', '--session', name);
  const call = (name, path, method, ...args) =>
    run('gdbus', 'call', '--session', '-d', name, '-o', path, '-m', method, ...args);

  for (const name of ['bus', 'system']) {
    start('dbus-daemon', ['--session', '--nofork', `--address=unix:path=${home}/${name}`]);
    await appears(name);
  }
  const context = { env, home, start, run, appears, owned, call, monitors: placed(monitors), layout, extension };
  if (DESKTOP !== 'sway') {
    start('pipewire');
    await appears('pipewire-0');
    start('wireplumber');
  }
  await { sway, gnome, plasma }[DESKTOP](context);

  async function close() {
    for (const { pid } of children.splice(0).reverse()) {
      try {
        process.kill(-pid, 'SIGKILL');
      } catch {
        // It has ended already.
      }
    }
  }

  /** Plays the person at the portal's dialog. */
  const answer = (choice) => run('python3', join(import.meta.dirname, 'person.py'), choice);

  /** Has the person allow remote control once, and gives the home folder that remembers it. */
  async function consentedHome() {
    const server = await startServer({ env });
    const allowed = async () => !(await server.call('desktop_clipboard_clean', { confirm: true })).isError;
    await Promise.all([until(allowed, 'consent', START_MS), DESKTOP !== 'sway' && answer('allow')]).finally(
      server.close,
    );
    return server.home;
  }

  const pressStop = () => answer('stop');

  /** Shows a notification at the top of the screen, in the middle, until it is disposed of. */
  async function notify() {
    if (DESKTOP !== 'gnome') {
      const bar = start('python3', [join(import.meta.dirname, 'notification.py')]);
      return { [Symbol.asyncDispose]: async () => bar.kill() && once(bar, 'exit') };
    }
    const id = await run('notify-send', '--print-id', '--urgency=critical', 'New mail', 'From the office');
    const name = 'org.freedesktop.Notifications';
    return {
      [Symbol.asyncDispose]: () => call(name, '/org/freedesktop/Notifications', `${name}.CloseNotification`, id.trim()),
    };
  }

  return { env, home, start, run, notify, pressStop, answer, consentedHome, close, [Symbol.asyncDispose]: close };
}

function placed(monitors) {
  let right = 0;
  return monitors.map(([width, height, scale = 1]) => {
    const x = right;
    right += width / scale;
    return { width, height, scale, x };
  });
}

const isScaled = (monitors) => monitors.some(({ scale }) => scale !== 1);

async function sway({ env, home, start, appears, monitors, layout }) {
  const outputs = monitors.map(
    ({ width, height, scale, x }, at) =>
      `output HEADLESS-${at + 1} mode ${width}x${height} scale ${scale} position ${x} 0`,
  );
  const rules = [`input * xkb_layout ${layout}`, 'for_window [title=".*"] floating enable', 'swaybg_command -'];
  writeFileSync(join(home, 'config'), [...outputs, ...rules, `exec touch ${home}/started`].join('\n'));
  const headless = { WLR_BACKENDS: 'headless', WLR_RENDERER: 'pixman', WLR_HEADLESS_OUTPUTS: String(monitors.length) };
  start('sway', ['-c', join(home, 'config')], headless);
  await appears('started');
  env.DISPLAY = `:${readdirSync('/tmp/.X11-unix').at(-1).slice(1)}`;
}

async function gnome({ env, home, start, run, call, monitors, layout, extension }) {
  const set = (schema, key, value) => run('gsettings', 'set', `org.gnome.${schema}`, key, value);
  await set('desktop.input-sources', 'sources', `[('xkb', '${layout}')]`);
  await set('desktop.interface', 'enable-animations', 'false');
  await set('shell', 'welcome-dialog-last-shown-version', '999');
  await set('mutter', 'experimental-features', "['scale-monitor-framebuffer']");
  // Or a banner would say that the screen cannot be locked.
  mkdirSync(join(home, '.local/share/gnome-shell'), { recursive: true });
  writeFileSync(join(home, '.local/share/gnome-shell/lock-warning-shown'), '');
  if (extension) await run(...COMMAND, 'install', 'gnome');
  const sizes = monitors.flatMap(({ width, height }) => ['--virtual-monitor', `${width}x${height}`]);
  const log = join(home, 'shell.log');
  writeFileSync(log, '');
  const shell = ['gnome-shell', '--headless', '--wayland', ...sizes];
  start('sh', ['-c', 'exec "$@" 2>>"$0"', log, ...shell], { WAYLAND_DISPLAY: undefined });
  // If the overview is closed before this, a cover stays that swallows every click.
  await until(() => readFileSync(log, 'utf8').includes('GNOME Shell started'), 'GNOME Shell', START_MS);
  const overview = (method, ...value) =>
    call(
      'org.gnome.Shell',
      '/org/gnome/Shell',
      `org.freedesktop.DBus.Properties.${method}`,
      'org.gnome.Shell',
      'OverviewActive',
      ...value,
    );
  await until(async () => /true/.test(await overview('Get').catch(() => '')), 'the overview', START_MS);
  await until(async () => (await overview('Set', '<false>')) && /false/.test(await overview('Get')), 'the desktop');
  if (isScaled(monitors)) {
    const layouts = monitors.flatMap(({ scale }, at) => [
      ...['--logical-monitor', '--monitor', `Meta-${at}`, '--scale', String(scale)],
      ...(at === 0 ? ['--primary'] : ['--right-of', `Meta-${at - 1}`]),
    ]);
    await run('gdctl', 'set', ...layouts);
  }
  env.DISPLAY = `:${readdirSync('/tmp/.X11-unix').at(-2).slice(1)}`;
  env.XAUTHORITY = join(
    home,
    readdirSync(home).find((name) => name.startsWith('.mutter-Xwaylandauth')),
  );
}

async function plasma({ env, start, run, owned, appears, monitors, layout }) {
  const [{ width, height }] = monitors;
  await run('kbuildsycoca6');
  const size = ['--width', width, '--height', height, '--output-count', monitors.length];
  const own = { WAYLAND_DISPLAY: undefined, QT_QPA_PLATFORM: undefined, XKB_DEFAULT_LAYOUT: layout };
  start('kwin_wayland', ['--virtual', '--no-lockscreen', '--xwayland', ...size.map(String)], own);
  await Promise.all([owned('org.kde.KWin'), appears('wayland-0')]);
  if (isScaled(monitors)) {
    const settings = monitors.flatMap(({ scale, x }, at) =>
      [`scale.${scale}`, `position.${x},0`].map((each) => `output.Virtual-${at}.${each}`),
    );
    await run('kscreen-doctor', ...settings);
  }
  env.DISPLAY = `:${(await until(() => readdirSync('/tmp/.X11-unix').at(-1), 'Xwayland')).slice(1)}`;
}
