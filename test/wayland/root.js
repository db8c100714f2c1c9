// The Debian 13 root that holds the Wayland desktops, and the programs that the tests drive on them.
import { realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { debianRoot } from '../harness/debian-root.js';

const PROJECT = resolve(import.meta.dirname, '../..');
const PROGRAMS = [
  ...['dbus-daemon', 'dbus-bin', 'at-spi2-core', 'xwayland', 'fonts-dejavu-core', 'procps', 'wl-clipboard'],
  ...['python3-gi', 'gir1.2-gtk-3.0', 'gir1.2-gtk-4.0', 'python3-pyqt6', 'qt6-wayland', 'chromium'],
  ...['mousepad', 'galculator', 'xclip', 'libglib2.0-bin', 'libnotify-bin', 'gir1.2-gtklayershell-0.1', 'foot'],
];
const PORTAL = ['xdg-desktop-portal', 'pipewire', 'wireplumber'];
export const DESKTOPS = {
  sway: ['sway'],
  gnome: [...PORTAL, 'gnome-shell', 'xdg-desktop-portal-gnome'],
  plasma: [...PORTAL, 'kwin-wayland', 'kwin-common', 'plasma-workspace', 'xdg-desktop-portal-kde', 'libkscreen-bin'],
};

/**
 * The `[file, args]` that run a command where that desktop is installed: as an ordinary user, with processes, a network
 * and a /tmp of its own, so that all that it starts ends with it. `startSession` works there.
 * @param {string} desktop
 * @param {string[]} command
 * @returns {Promise<[string, string[]]>}
 */
export async function inSession(desktop, command) {
  if (!Object.hasOwn(DESKTOPS, desktop)) throw new Error(`Expected one of ${Object.keys(DESKTOPS)}, got ${desktop}.`);
  const root = await debianRoot('wayland', [...PROGRAMS, ...DESKTOPS[desktop]]);
  const folders = [PROJECT, realpathSync(join(PROJECT, 'node_modules')), dirname(process.execPath)];
  const [program, ...isolation] = [
    ...['--unshare-user', '--uid', '65534', '--gid', '65534', '--unshare-pid', '--unshare-net', '--proc', '/proc'],
    ...['--perms', '1777', '--tmpfs', '/tmp', '--perms', '1777', '--dir', '/tmp/.X11-unix', '--tmpfs', '/run'],
    ...folders.flatMap((folder) => ['--bind', folder, folder]),
    ...['--chdir', PROJECT, '--unsetenv', 'TMPDIR', '--setenv', 'DESKHAND_TEST_DESKTOP', desktop],
  ];
  return root.command(program, [...isolation, ...command]);
}
