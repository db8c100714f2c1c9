import type { Rect } from '../../../core/geometry.ts';
import type { Pointer } from '../native/ffi.ts';
import { cg } from './api.ts';
import { entryOf, itemsOf, own, primitiveOf } from './foundation.ts';

const kCGWindowListOptionOnScreenOnly = 1;
const kCGWindowListExcludeDesktopElements = 16;

/** An entry of the window server's list, which includes menus, the Dock and buffers that are never shown. */
export interface ServerWindow {
  id: number;
  processId: number;
  program: string;
  /** Empty without the Screen Recording permission. */
  title: string;
  /** 0 for ordinary windows; panels, the Dock and menus lie higher. */
  layer: number;
  rect: Rect;
}

/** Front to back. */
export function onScreenWindows(): ServerWindow[] {
  return entries(kCGWindowListOptionOnScreenOnly).flatMap(describe);
}

export function offScreenWindows(): ServerWindow[] {
  const isHidden = (entry: Pointer) =>
    !primitiveOf(entryOf(entry, 'kCGWindowIsOnscreen')) && primitiveOf(entryOf(entry, 'kCGWindowLayer')) === 0;
  return entries(0).filter(isHidden).flatMap(describe);
}

function entries(options: number): Pointer[] {
  return itemsOf(own(cg.CGWindowListCopyWindowInfo(options | kCGWindowListExcludeDesktopElements, 0)));
}

function describe(entry: Pointer): ServerWindow[] {
  const value = (key: string) => primitiveOf(entryOf(entry, key));
  const bounds = entryOf(entry, 'kCGWindowBounds');
  const numbers = new Float64Array(4);
  if (!bounds || !cg.CGRectMakeWithDictionaryRepresentation(bounds, numbers)) return [];
  const [x = 0, y = 0, width = 0, height = 0] = numbers.map(Math.round);
  if (width <= 1 || height <= 1 || value('kCGWindowAlpha') === 0) return [];
  return [
    {
      id: Number(value('kCGWindowNumber')),
      processId: Number(value('kCGWindowOwnerPID')),
      program: String(value('kCGWindowOwnerName') ?? ''),
      title: String(value('kCGWindowName') ?? ''),
      layer: Number(value('kCGWindowLayer')),
      rect: { x, y, width, height },
    },
  ];
}
