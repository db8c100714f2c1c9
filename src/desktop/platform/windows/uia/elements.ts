import { LRUCache } from 'lru-cache';
import type { Control } from '../../accessibility.ts';
import type { ComObject } from '../com.ts';
import { currentProperties, ignoreComErrors } from './client.ts';
import { controlOf, type Properties } from './controls.ts';

const MAX_ELEMENTS = 20_000;

/** An element as it is now. The reference is valid until the window is next read. */
export interface Found {
  element: ComObject;
  properties: Properties;
  control: Control;
}

const elements = new LRUCache<string, { element: ComObject; depth: number }>({
  max: MAX_ELEMENTS,
  dispose: ({ element }) => element[Symbol.dispose](),
});

/** Takes over the reference. */
export function remember({ id, depth }: Control, element: ComObject): void {
  elements.set(id, { element, depth });
}

/** Undefined if the element was never read, is gone, or has been recycled for another item. */
export function recall(hwnd: number, id: string): Found | undefined {
  const known = elements.get(id);
  const properties = known && ignoreComErrors(hwnd, () => currentProperties(known.element));
  const control = properties && controlOf(properties, known.depth);
  return properties && control?.id === id ? { element: known.element, properties, control } : undefined;
}
