import type { System } from '../native/system.ts';
import { activate, place } from './arrange.ts';
import { capture, captureWindow } from './capture.ts';
import { setClipboard } from './clipboard.ts';
import { displays } from './displays.ts';
import { receipt } from './events.ts';
import { press, type } from './keyboard.ts';
import { focusedWindow, popups, windowAt, windows } from './listing.ts';
import { tryLock, unlock } from './lock.ts';
import { button, movePointer, pointer, releaseButtons, scroll } from './pointer.ts';
import { ancestorsOf } from './processes.ts';
import { control, controls, focusControl } from './tree.ts';

export const system: System = {
  displays,
  windows,
  focusedWindow,
  windowAt,
  popups,
  ancestorsOf,
  activate,
  place,
  capture,
  captureWindow,
  pointer,
  movePointer,
  button,
  scroll,
  press,
  type,
  receipt,
  releaseButtons,
  tryLock,
  unlock,
  setClipboard,
  controls,
  control,
  focusControl,
};
