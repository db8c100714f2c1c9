import { none, type Pointer, pointer, register, word } from '../../native/ffi.ts';
import type { DesktopWindow } from '../../window.ts';
import { CORE_FOUNDATION, cf, services } from '../api.ts';
import { cfString, constant } from '../foundation.ts';
import { hasAccessibility } from '../permissions.ts';
import { application, isResponding } from './elements.ts';

const kCFRunLoopRunHandledSource = 4;
/** A program that never stops posting must not keep us in the run loop. */
const MAX_EVENTS_PER_POLL = 500;
const NOTIFICATIONS = [
  'AXCreated',
  'AXUIElementDestroyed',
  'AXLayoutChanged',
  'AXValueChanged',
  'AXTitleChanged',
  'AXFocusedUIElementChanged',
  'AXSelectedChildrenChanged',
  'AXSelectedRowsChanged',
  'AXRowCountChanged',
  'AXWindowCreated',
  'AXSheetCreated',
  'AXMenuOpened',
  'AXMenuClosed',
];

const counters = new Map<number, { observer: Pointer; count: number }>();
let lastId = 0;
let handler: Pointer | undefined;

export function watch({ processId }: DesktopWindow): number | undefined {
  handler ??= register([none, pointer, pointer, pointer, word], (_observer, _element, _name, id) => {
    const counter = counters.get(id);
    if (counter) counter.count++;
  });
  const program = application(processId);
  const result: [Pointer | null] = [null];
  if (!hasAccessibility() || !isResponding(program)) return undefined;
  if (services.AXObserverCreate(processId, handler, result) !== 0 || !result[0]) return undefined;
  const [observer] = result;
  const id = ++lastId;
  counters.set(id, { observer, count: 0 });
  cf.CFRunLoopAddSource(cf.CFRunLoopGetCurrent(), services.AXObserverGetRunLoopSource(observer), defaultMode());
  // What is registered on the program is posted for every element in it.
  const statuses = NOTIFICATIONS.map((name) =>
    services.AXObserverAddNotification(observer, program, cfString(name), id),
  );
  if (statuses.includes(0)) return id;
  unwatch(id);
  return undefined;
}

export function changeCount(id: number): number {
  for (let handled = 0; handled < MAX_EVENTS_PER_POLL; handled++) {
    if (cf.CFRunLoopRunInMode(defaultMode(), 0, true) !== kCFRunLoopRunHandledSource) break;
  }
  return counters.get(id)?.count ?? 0;
}

export function unwatch(id: number): void {
  const observer = counters.get(id)?.observer;
  if (!observer) return;
  counters.delete(id);
  cf.CFRunLoopRemoveSource(cf.CFRunLoopGetCurrent(), services.AXObserverGetRunLoopSource(observer), defaultMode());
  cf.CFRelease(observer);
}

function defaultMode(): Pointer | null {
  return constant(CORE_FOUNDATION, 'kCFRunLoopDefaultMode');
}
