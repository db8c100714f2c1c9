import { DeskhandError } from '../../../core/error.ts';
import { type Pointer, pointer, read, variable } from '../native/ffi.ts';
import { MAX_VALUE_LENGTH } from '../native/text.ts';
import { CORE_FOUNDATION, cf, objc } from './api.ts';

const kCFStringEncodingUTF8 = 0x08000100;
const kCFNumberDoubleType = 13;
const kCFNumberLongType = 10;

const owned: Pointer[] = [];
const strings = new Map<string, Pointer>();

/** Runs one request, then releases every object passed to `own` meanwhile. */
export function withPool<T>(work: () => T): T {
  const pool = objc.objc_autoreleasePoolPush();
  try {
    // Changes of display and of keyboard layout reach a process only through its run loop.
    cf.CFRunLoopRunInMode(constant(CORE_FOUNDATION, 'kCFRunLoopDefaultMode'), 0, false);
    return work();
  } finally {
    for (const object of owned.splice(0).reverse()) cf.CFRelease(object);
    objc.objc_autoreleasePoolPop(pool);
  }
}

/** Takes ownership of the result of a Create or Copy function, to release it when the request ends. */
export function own(object: Pointer | null): Pointer | undefined {
  if (!object) return undefined;
  owned.push(object);
  return object;
}

/** Like `own`, but throws on null, which would crash most functions that are given it. */
export function ownOrFail(object: Pointer | null, what: string): Pointer {
  const result = own(object);
  if (!result) throw new DeskhandError('failed', `macOS did not give ${what}.`);
  return result;
}

/** One of our own fixed names as a CFString, made once. */
export function cfString(text: string): Pointer | null {
  const result = strings.get(text) ?? cf.CFStringCreateWithCString(null, text, kCFStringEncodingUTF8);
  if (result) strings.set(text, result);
  return result;
}

/** Any text as a CFString, which lasts until the request ends. */
export function cfText(text: string): Pointer {
  return ownOrFail(cf.CFStringCreateWithCString(null, text, kCFStringEncodingUTF8), 'a string');
}

export function cfNumber(value: number): Pointer {
  const number = Number.isSafeInteger(value)
    ? cf.CFNumberCreate(null, kCFNumberLongType, BigInt64Array.of(BigInt(value)))
    : cf.CFNumberCreate(null, kCFNumberDoubleType, Float64Array.of(value));
  return ownOrFail(number, 'a number');
}

export function cfArray(items: (Pointer | null)[]): Pointer {
  const addresses = BigUint64Array.from(items, (item) => item ?? 0n);
  const callbacks = variable(CORE_FOUNDATION, 'kCFTypeArrayCallBacks');
  return ownOrFail(cf.CFArrayCreate(null, addresses, items.length, callbacks), 'an array');
}

export function constant(library: string, name: string): Pointer | null {
  return read(variable(library, name), pointer);
}

export function cfBoolean(value: boolean): Pointer | null {
  return constant(CORE_FOUNDATION, value ? 'kCFBooleanTrue' : 'kCFBooleanFalse');
}

/** The items, which last as long as the array. Anything but an array has none. */
export function itemsOf(array: Pointer | undefined): Pointer[] {
  if (!array || cf.CFGetTypeID(array) !== cf.CFArrayGetTypeID()) return [];
  const items = Array.from({ length: cf.CFArrayGetCount(array) }, (_, index) =>
    cf.CFArrayGetValueAtIndex(array, index),
  );
  return items.filter((item) => item !== null);
}

export function cfDictionary(key: Pointer | null, value: Pointer | null): Pointer {
  const dictionary = cf.CFDictionaryCreate(
    null,
    BigUint64Array.of(key ?? 0n),
    BigUint64Array.of(value ?? 0n),
    1,
    variable(CORE_FOUNDATION, 'kCFTypeDictionaryKeyCallBacks'),
    variable(CORE_FOUNDATION, 'kCFTypeDictionaryValueCallBacks'),
  );
  return ownOrFail(dictionary, 'a dictionary');
}

export function entryOf(dictionary: Pointer, key: string): Pointer | undefined {
  return cf.CFDictionaryGetValue(dictionary, cfString(key)) ?? undefined;
}

/** A string, number or boolean; undefined for anything else. A string is cut at `maxLength`. */
export function primitiveOf(
  object: Pointer | undefined,
  maxLength = MAX_VALUE_LENGTH + 1,
): string | number | boolean | undefined {
  if (!object) return undefined;
  switch (cf.CFGetTypeID(object)) {
    case cf.CFStringGetTypeID(): {
      const length = Math.min(cf.CFStringGetLength(object), maxLength);
      const characters = Buffer.alloc(2 * length);
      if (length > 0) cf.CFStringGetCharacters(object, { location: 0, length }, characters);
      return characters.toString('utf16le');
    }
    case cf.CFNumberGetTypeID(): {
      const value: [number] = [0];
      cf.CFNumberGetValue(object, kCFNumberDoubleType, value);
      return value[0];
    }
    case cf.CFBooleanGetTypeID():
      return cf.CFBooleanGetValue(object);
    default:
      return undefined;
  }
}
