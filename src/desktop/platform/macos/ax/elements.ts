// Accessibility elements. Every read or write of an attribute is a call into the other program's main thread.
import type { Rect } from '../../../../core/geometry.ts';
import type { Pointer } from '../../native/ffi.ts';
import { cf, services } from '../api.ts';
import { cfArray, cfString, itemsOf, own, ownOrFail, primitiveOf } from '../foundation.ts';

export const kAXValueCGPointType = 1;
export const kAXValueCGSizeType = 2;
const kAXValueCGRectType = 3;
const kAXValueCFRangeType = 4;
const kAXErrorCannotComplete = -25204;
const MESSAGING_TIMEOUT_S = 1;

export function systemWide(): Pointer {
  const element = ownOrFail(services.AXUIElementCreateSystemWide(), 'its accessibility interface');
  // Set on this element, the limit holds for all. The default is six seconds.
  services.AXUIElementSetMessagingTimeout(element, MESSAGING_TIMEOUT_S);
  return element;
}

export function application(processId: number): Pointer {
  systemWide();
  return ownOrFail(services.AXUIElementCreateApplication(processId), `an element for process ${processId}`);
}

export function attribute(element: Pointer, name: string): Pointer | undefined {
  const value: [Pointer | null] = [null];
  return services.AXUIElementCopyAttributeValue(element, cfString(name), value) === 0 ? own(value[0]) : undefined;
}

/** Several attributes in one call; undefined if the element is gone. A missing attribute comes back as an AXError value. */
export function attributes<Name extends string>(
  element: Pointer,
  names: readonly Name[],
): Partial<Record<Name, Pointer>> | undefined {
  const list = cfArray(names.map((name) => cfString(name)));
  const result: [Pointer | null] = [null];
  if (services.AXUIElementCopyMultipleAttributeValues(element, list, 0, result) !== 0) return undefined;
  const values = itemsOf(own(result[0]));
  return Object.fromEntries(names.map((name, index) => [name, values[index]])) as Partial<Record<Name, Pointer>>;
}

export function setAttribute(element: Pointer, name: string, value: Pointer | null): boolean {
  return services.AXUIElementSetAttributeValue(element, cfString(name), value) === 0;
}

export function parameterized(element: Pointer, name: string, parameter: Pointer): Pointer | undefined {
  const value: [Pointer | null] = [null];
  const status = services.AXUIElementCopyParameterizedAttributeValue(element, cfString(name), parameter, value);
  return status === 0 ? own(value[0]) : undefined;
}

export function isSettable(element: Pointer, name: string): boolean {
  const settable: [number] = [0];
  return services.AXUIElementIsAttributeSettable(element, cfString(name), settable) === 0 && settable[0] !== 0;
}

/**
 * False if the element does not offer the action. The status is no guide: AppKit often gives an error after it has
 * acted, and a timeout while the menu or dialog that the action opened is up.
 */
export function perform(element: Pointer, action: string): boolean {
  const names: [Pointer | null] = [null];
  if (services.AXUIElementCopyActionNames(element, names) !== 0) return false;
  if (!itemsOf(own(names[0])).some((name) => primitiveOf(name) === action)) return false;
  services.AXUIElementPerformAction(element, cfString(action));
  return true;
}

export function childrenOf(element: Pointer): Pointer[] {
  return elementsOf(attribute(element, 'AXChildren'));
}

export function roleOf(element: Pointer): string {
  return String(primitiveOf(attribute(element, 'AXRole')));
}

export function rangeOf(location: number, length: number): Pointer {
  const range = BigInt64Array.of(BigInt(location), BigInt(length));
  return ownOrFail(services.AXValueCreate(kAXValueCFRangeType, range), 'a range');
}

/** Where the range ends. */
export function endOfRange(value: Pointer | undefined): number | undefined {
  const range = new BigInt64Array(2);
  return readValue(value, kAXValueCFRangeType, range) ? Number((range[0] ?? 0n) + (range[1] ?? 0n)) : undefined;
}

export function rectIn(value: Pointer | undefined): Rect | undefined {
  const numbers = new Float64Array(4);
  if (!readValue(value, kAXValueCGRectType, numbers)) return undefined;
  const [x = 0, y = 0, width = 0, height = 0] = numbers.map(Math.round);
  return { x, y, width, height };
}

export function isResponding(element: Pointer): boolean {
  const start = performance.now();
  const value: [Pointer | null] = [null];
  const status = services.AXUIElementCopyAttributeValue(element, cfString('AXRole'), value);
  if (status === 0) own(value[0]);
  // A program with no accessibility at all gives the same error as a hung one, but at once.
  return status !== kAXErrorCannotComplete || performance.now() - start < MESSAGING_TIMEOUT_S * 900;
}

export function asElement(object: Pointer | undefined): Pointer | undefined {
  return object && cf.CFGetTypeID(object) === services.AXUIElementGetTypeID() ? object : undefined;
}

export function elementsOf(array: Pointer | undefined): Pointer[] {
  return itemsOf(array).filter(asElement);
}

export function processOf(element: Pointer): number | undefined {
  const processId: [number] = [0];
  return services.AXUIElementGetPid(element, processId) === 0 ? processId[0] : undefined;
}

export function windowNumberOf(element: Pointer): number | undefined {
  const number: [number] = [0];
  return (services._AXUIElementGetWindow(element, number) === 0 && number[0]) || undefined;
}

export function rectFrom(position: Pointer | undefined, size: Pointer | undefined): Rect | undefined {
  const [x, y] = pairIn(position, kAXValueCGPointType);
  const [width, height] = pairIn(size, kAXValueCGSizeType);
  if (x === undefined || y === undefined || width === undefined || height === undefined) return undefined;
  return { x, y, width, height };
}

export function pairOf(type: number, first: number, second: number): Pointer {
  return ownOrFail(services.AXValueCreate(type, Float64Array.of(first, second)), 'a value');
}

function pairIn(value: Pointer | undefined, type: number): number[] {
  const pair = new Float64Array(2);
  return readValue(value, type, pair) ? [...pair].map(Math.round) : [];
}

function readValue(value: Pointer | undefined, type: number, into: ArrayBufferView): boolean {
  if (!value || cf.CFGetTypeID(value) !== services.AXValueGetTypeID()) return false;
  return services.AXValueGetType(value) === type && services.AXValueGetValue(value, type, into);
}
