import type { Rect } from '../../core/geometry.ts';

export interface DesktopWindow {
  hwnd: number;
  title: string;
  visible: boolean;
  minimized: boolean;
  maximized: boolean;
  /** The outer rectangle, frame included. */
  window: Rect;
  client: Rect;
  /** On Wayland, all that the program draws, its own shadow included. */
  surface?: Rect;
  processId: number;
  processName: string;
  className: string;
  /** The window that a dialog belongs to. */
  ownerHwnd?: number;
  /** Set for a dialog that may belong to no window. */
  dialog?: boolean;
  /** While it is open, its owner takes no input. With no listed owner, none of its program's other windows do. */
  modal?: boolean;
  /** A panel, the desktop background or a splash screen. It is never chosen as the default window. */
  shell?: boolean;
}

export function isDialog({ dialog, modal, ownerHwnd }: DesktopWindow): boolean {
  return Boolean(dialog || modal) || ownerHwnd !== undefined;
}
