import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './project.ts';

/** The GNOME Shell extension and the KWin script, which those desktops run as they are. */
export function copyDesktopScripts(dist: string): void {
  cpSync(join(ROOT, 'desktops'), join(dist, 'desktops'), { recursive: true });
}
