import { crc32 } from 'node:zlib';
import type { Point, Rect } from '../../../../core/geometry.ts';
import type { DesktopWindow, WindowAction, Windows } from '../../platform.ts';

export type ShellWindow = Omit<DesktopWindow, 'processName'> & { xwayland?: boolean };

/** Something that takes clicks, and is not a program's window: a menu, a tooltip, a panel, or a window unknown to us. */
export interface Surface {
  kind: 'popup' | 'tooltip' | 'opaque';
  rect: Rect;
  processId: number;
}

export interface Scene {
  /** Front to back. */
  layers: (ShellWindow | Surface)[];
  /** Unset while the desktop itself has the keys. */
  focused?: number;
}

export type WindowCommand = { action: WindowAction | 'activate' } | { action: 'place'; rect: Rect };

/** Wayland has no protocol for other programs' windows, so each desktop is asked in its own way. */
export interface Shell {
  readonly capabilities: Pick<Windows['capabilities'], 'listAll' | 'setBounds' | 'setState'>;
  /** Set where `scene` lacks some of what lies over the windows, such as notifications and bars. */
  readonly hidesOverlays?: true;
  /** Set where `scene` has no pop-ups. */
  readonly hidesPopups?: true;
  scene(): Promise<Scene>;
  /** Whether a part of the desktop's own, which `scene` lacks, takes the clicks at that point. */
  coversPoint?(point: Point): Promise<boolean>;
  /** Returns once the desktop has the command, which may be before the program has followed it. */
  command(hwnd: number, command: WindowCommand): Promise<void>;
  close?(): Promise<void>;
}

/** A number for a window that has only a name. It is the same in every Deskhand. */
export function hwndOf(name: string): number {
  return crc32(name) >>> 1;
}
