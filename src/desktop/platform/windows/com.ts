import {
  bytes,
  type CType,
  double,
  int,
  koffi,
  library,
  none,
  out,
  type Pointer,
  pointer,
  prototypeOf,
  read,
  struct,
  uint,
  uint16,
  utf16,
  type ValueOf,
  type ValuesOf,
  word,
} from '../native/ffi.ts';

const COINIT_MULTITHREADED = 0;
const COINIT_APARTMENTTHREADED = 2;
const CLSCTX_INPROC_SERVER = 1;
const VT = { I4: 3, R8: 5, BSTR: 8, BOOL: 11, ARRAY: 0x2000 };

export const VARIANT = struct({
  vt: uint16,
  reserved1: uint16,
  reserved2: uint16,
  reserved3: uint16,
  value: word,
  record: word,
});
const SAFEARRAY = struct({
  cDims: uint16,
  fFeatures: uint16,
  cbElements: uint,
  cLocks: uint,
  pvData: pointer,
  cElements: uint,
});

const ole32 = library('ole32.dll', {
  CoInitializeEx: [int, pointer, uint],
  CoTaskMemFree: [none, pointer],
  IIDFromString: [int, utf16, bytes],
  CoCreateInstance: [int, bytes, pointer, uint, bytes, out(pointer)],
});
const oleaut32 = library('oleaut32.dll', {
  VariantClear: [int, bytes],
  SysAllocString: [pointer, utf16],
  SysFreeString: [none, pointer],
  SafeArrayDestroy: [int, pointer],
});

type Value = string | number | boolean | number[] | undefined;

export class ComError extends Error {
  readonly status: number;

  constructor(status: number) {
    super(`COM error 0x${(status >>> 0).toString(16)}`);
    this.status = status >>> 0;
  }
}

/** One reference to a COM object. */
export class ComObject implements Disposable {
  readonly address: Pointer;

  constructor(address: Pointer) {
    this.address = address;
  }

  [Symbol.dispose](): void {
    release(this);
  }
}

/** The method in this vtable slot. A failed HRESULT is thrown as a ComError. */
export function method<const P extends CType<unknown>[]>(
  slot: number,
  ...parameters: P
): (self: ComObject, ...args: ValuesOf<P>) => void {
  const prototype = prototypeOf([int, pointer, ...parameters]);
  return ({ address }, ...args) => {
    const entry = koffi.decode(read(address, pointer), slot * 8, 'void *');
    check(koffi.call(entry, prototype, address, ...args));
  };
}

/** A method whose last parameter receives an object, or null. */
export function optionalObjectMethod<const P extends CType<unknown>[]>(
  slot: number,
  ...parameters: P
): (self: ComObject, ...args: ValuesOf<P>) => ComObject | undefined {
  const call = method<CType<unknown>[]>(slot, ...parameters, out(pointer));
  return (self, ...args) => {
    const result: [Pointer | null] = [null];
    call(self, ...args, result);
    return result[0] ? new ComObject(result[0]) : undefined;
  };
}

/** A method whose last parameter receives a new object whenever it succeeds. */
export function objectMethod<const P extends CType<unknown>[]>(
  slot: number,
  ...parameters: P
): (self: ComObject, ...args: ValuesOf<P>) => ComObject {
  const get = optionalObjectMethod(slot, ...parameters);
  return (self, ...args) => requireObject(get(self, ...args));
}

const release = method(2);

/** For the shell's objects. UI Automation needs the other kind of apartment, so one thread cannot use both. */
export function enterSingleThreadedApartment(): void {
  ole32.CoInitializeEx(null, COINIT_APARTMENTTHREADED);
}

export function createInstance(classId: string, interfaceId: string): ComObject {
  ole32.CoInitializeEx(null, COINIT_MULTITHREADED);
  return objectFrom((result) =>
    ole32.CoCreateInstance(guid(classId), null, CLSCTX_INPROC_SERVER, guid(interfaceId), result),
  );
}

/** The object that a function creates; `create` returns its HRESULT. */
export function objectFrom(create: (result: [Pointer | null]) => number): ComObject {
  const result: [Pointer | null] = [null];
  check(create(result));
  return requireObject(result[0] ? new ComObject(result[0]) : undefined);
}

/** Undefined if `work` fails in a COM call. */
export function unlessComFails<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof ComError) return undefined;
    throw error;
  }
}

export function falseVariant(): ValueOf<typeof VARIANT> {
  return { vt: VT.BOOL, reserved1: 0, reserved2: 0, reserved3: 0, value: 0, record: 0 };
}

const variant = Buffer.alloc(koffi.sizeof(VARIANT.spec));

/** The value of the VARIANT that a call fills in; undefined for an empty one or an object. */
export function valueFrom(fill: (variant: Buffer) => void): Value {
  fill(variant.fill(0));
  try {
    const address = variant.readBigUInt64LE(8);
    switch (variant.readUInt16LE(0)) {
      case VT.I4:
        return variant.readInt32LE(8);
      case VT.R8:
        return variant.readDoubleLE(8);
      case VT.BOOL:
        return variant.readInt16LE(8) !== 0;
      case VT.BSTR:
        return address ? koffi.decode.string16(address) : '';
      case VT.ARRAY | VT.I4:
        return numbersIn(address, int);
      case VT.ARRAY | VT.R8:
        return numbersIn(address, double);
      default:
        return undefined;
    }
  } finally {
    oleaut32.VariantClear(variant);
  }
}

/** The text of the BSTR that a call gives. */
export function stringFrom(fill: (result: [Pointer | null]) => void): string {
  const result: [Pointer | null] = [null];
  fill(result);
  const text = result[0] ? koffi.decode.string16(result[0]) : '';
  oleaut32.SysFreeString(result[0]);
  return text;
}

/** The text of a string that a call allocates with CoTaskMemAlloc. */
export function taskStringFrom(fill: (result: [Pointer | null]) => void): string {
  const result: [Pointer | null] = [null];
  fill(result);
  const text = result[0] ? koffi.decode.string16(result[0]) : '';
  ole32.CoTaskMemFree(result[0]);
  return text;
}

/** The numbers of the SAFEARRAY of doubles that a call gives. */
export function doublesFrom(fill: (result: [Pointer | null]) => void): number[] {
  const result: [Pointer | null] = [null];
  fill(result);
  if (!result[0]) return [];
  const numbers = numbersIn(result[0], double);
  oleaut32.SafeArrayDestroy(result[0]);
  return numbers;
}

/** A BSTR carries its length in front, so a plain string cannot be passed in its place. */
export function withBstr<T>(text: string, use: (bstr: Pointer | null) => T): T {
  const bstr = oleaut32.SysAllocString(text);
  try {
    return use(bstr);
  } finally {
    oleaut32.SysFreeString(bstr);
  }
}

function numbersIn(address: Pointer, { spec }: CType<number>): number[] {
  const array = address ? read(address, SAFEARRAY) : undefined;
  return array?.cElements ? [...koffi.decode(array.pvData, spec, array.cElements)] : [];
}

export function guid(text: string): Uint32Array {
  const id = new Uint32Array(4);
  check(ole32.IIDFromString(`{${text}}`, id));
  return id;
}

function check(status: number): void {
  if (status < 0) throw new ComError(status);
}

function requireObject(object: ComObject | undefined): ComObject {
  const E_POINTER = 0x80004003;
  if (!object) throw new ComError(E_POINTER);
  return object;
}
