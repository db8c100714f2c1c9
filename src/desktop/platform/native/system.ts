import type { Point, Rect } from '../../../core/geometry.ts';
import type { Bitmap } from '../../../core/pictures/bitmap.ts';
import type { Control } from '../accessibility.ts';
import type { Button, Chord, DesktopWindow, Direction, Display } from '../platform.ts';

/**
 * What Windows and macOS each provide, inside a child process. The calls block, and run one at a time.
 * See `Platform` for what each must do.
 */
export interface System {
  displays(): Display[];
  windows(): DesktopWindow[];
  focusedWindow(): number | undefined;
  windowAt(point: Point): { hwnd?: number; processId: number } | undefined;
  popups(): { rect: Rect; processId: number }[];
  ancestorsOf(processId: number): number[];
  activate(hwnd: number): void;
  place(hwnd: number, bounds: Partial<Rect>): void;

  capture(region: Rect): Bitmap;
  captureWindow(hwnd: number): { bitmap: Bitmap; rect: Rect };

  pointer(): Point;
  movePointer(point: Point): void;
  button(button: Button, down: boolean, click: number): void;
  scroll(direction: Direction, notches: number): void;
  press(chord: Chord): void;
  type(text: string): void;
  inputAcknowledged(hwnd: number): boolean;
  /** Releases the buttons that this process holds, and the given ones, which a crashed child held. */
  releaseButtons(buttons?: Button[]): void;
  /** Waits briefly for the desktop's input lock, which the system frees if this process ends. */
  tryLock(): boolean;
  unlock(): void;

  setClipboard(text: string | undefined): void;

  controls(window: DesktopWindow): Control[] | undefined;
  control(window: DesktopWindow, id: string): Control | undefined;
  focusControl(window: DesktopWindow, id: string): boolean;
}

export interface Request {
  method: keyof System;
  args: unknown[];
}
