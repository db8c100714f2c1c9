import type { System } from '../native/system.ts';
import { isBusy } from './busy.ts';
import { capture, captureWindow } from './capture/capture.ts';
import { setClipboard } from './clipboard.ts';
import { displays } from './displays.ts';
import { idleClock } from './input/idle.ts';
import { holdModifiers, press, type } from './input/keyboard.ts';
import { tryLock, unlock } from './input/lock.ts';
import { button, movePointer, pointer, releaseButtons, scroll } from './input/pointer.ts';
import { inputAcknowledged } from './input/send-input.ts';
import { applications } from './launch/applications.ts';
import { launch } from './launch/launch.ts';
import { activate, place, setState } from './placement.ts';
import { ancestorsOf } from './processes.ts';
import { focusControl, invoke, options, setValue } from './uia/actions.ts';
import { changeCount, unwatch, watch } from './uia/events.ts';
import { menuItems } from './uia/items.ts';
import { cellAt, cells, table } from './uia/tables.ts';
import { text, textRect } from './uia/text.ts';
import { control, controls, focusedControl } from './uia/tree.ts';
import { focusedWindow, popups, windowAt, windowStack, windows } from './window-list.ts';

export const system: System = {
  displays,
  windows,
  focusedWindow,
  windowAt,
  popups,
  ancestorsOf,
  activate,
  place,
  setState,
  windowStack,
  isBusy,
  applications,
  launch,
  capture,
  captureWindow,
  pointer,
  movePointer,
  button,
  scroll,
  holdModifiers,
  personIdleMs: () => idleClock.personIdleMs(),
  press,
  type,
  inputAcknowledged,
  releaseButtons,
  tryLock,
  unlock,
  setClipboard,
  controls,
  control,
  focusedControl,
  focusControl,
  invoke,
  setValue,
  options,
  menuItems,
  text,
  textRect,
  table,
  cells,
  cellAt,
  watch,
  changeCount,
  unwatch,
};
