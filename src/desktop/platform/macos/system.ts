import type { System } from '../native/system.ts';
import { focusControl, invoke, menuItems, options, setValue } from './ax/actions.ts';
import { changeCount, unwatch, watch } from './ax/events.ts';
import { cellAt, cells, table } from './ax/tables.ts';
import { text, textRect } from './ax/text.ts';
import { control, controls, focusedControl } from './ax/tree.ts';
import { capture, captureWindow } from './capture.ts';
import { setClipboard } from './clipboard.ts';
import { displays } from './displays.ts';
import { holdModifiers, press, type } from './input/keyboard.ts';
import { tryLock, unlock } from './input/lock.ts';
import { button, movePointer, pointer, releaseButtons, scroll } from './input/pointer.ts';
import { idleClock, inputAcknowledged } from './input/post-event.ts';
import { applications, launch } from './launch.ts';
import { activate, place, setState } from './placement.ts';
import { ancestorsOf, isBusy } from './processes.ts';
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
