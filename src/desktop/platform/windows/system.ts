import type { System } from '../native/system.ts';
import { capture, captureWindow } from './capture.ts';
import { setClipboard } from './clipboard.ts';
import { displays } from './displays.ts';
import { press, type } from './input/keyboard.ts';
import { tryLock, unlock } from './input/lock.ts';
import { button, movePointer, pointer, releaseButtons, scroll } from './input/pointer.ts';
import { inputAcknowledged } from './input/send-input.ts';
import { activate, place } from './placement.ts';
import { ancestorsOf } from './processes.ts';
import { control, controls, focusControl } from './uia/tree.ts';
import { focusedWindow, popups, windowAt, windows } from './window-list.ts';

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
  inputAcknowledged,
  releaseButtons,
  tryLock,
  unlock,
  setClipboard,
  controls,
  control,
  focusControl,
};
