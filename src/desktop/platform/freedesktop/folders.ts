// The folders of the XDG Base Directory Specification, most important first.
import { homedir } from 'node:os';
import { join } from 'node:path';

export function dataFolders(): string[] {
  const { XDG_DATA_HOME, XDG_DATA_DIRS } = process.env;
  const home = XDG_DATA_HOME || join(homedir(), '.local/share');
  // MCP clients strip XDG_DATA_DIRS, through which Flatpak and Snap add their applications.
  const usual = [
    join(home, 'flatpak/exports/share'),
    '/var/lib/flatpak/exports/share',
    '/usr/local/share',
    '/usr/share',
    '/var/lib/snapd/desktop',
  ];
  return [home, ...(XDG_DATA_DIRS?.split(':').filter(Boolean) ?? usual)];
}

export function configFolders(): string[] {
  const { XDG_CONFIG_HOME, XDG_CONFIG_DIRS } = process.env;
  return [XDG_CONFIG_HOME || join(homedir(), '.config'), ...(XDG_CONFIG_DIRS || '/etc/xdg').split(':')];
}
