import type * as Koffi from 'koffi';
import { loadNative } from '../../../core/shipped/runtime.ts';

export const koffi = loadNative<typeof Koffi>('koffi');

/** A C type and the value that stands for it here, so that the compiler checks each call against its declaration. */
export interface CType<T> {
  spec: Parameters<typeof Koffi.sizeof>[0];
  value?: T;
}

export type Pointer = bigint;
export type Signature = readonly [result: CType<unknown>, ...parameters: CType<unknown>[]];
export type ValueOf<C> = C extends CType<infer T> ? T : never;
export type ValuesOf<C> = { -readonly [K in keyof C]: ValueOf<C[K]> };
type FunctionOf<S> = S extends readonly [infer Result, ...infer Rest]
  ? (...args: ValuesOf<Rest>) => ValueOf<Result>
  : never;

export const none: CType<void> = { spec: 'void' };
/** One byte. Windows' BOOL is an `int`. */
export const bool: CType<boolean> = { spec: 'bool' };
export const uint8: CType<number> = { spec: 'uint8_t' };
export const int16: CType<number> = { spec: 'int16_t' };
export const uint16: CType<number> = { spec: 'uint16_t' };
export const int: CType<number> = { spec: 'int32_t' };
export const uint: CType<number> = { spec: 'uint32_t' };
/** A signed word whose values are small: a handle, a count. */
export const word: CType<number> = { spec: 'intptr_t' };
export const float: CType<number> = { spec: 'float' };
export const double: CType<number> = { spec: 'double' };
export const utf8: CType<string> = { spec: 'str' };
export const utf16: CType<string | null> = { spec: 'str16' };
export const pointer: CType<Pointer | null> = { spec: 'void *' };
/** Memory of ours that the function reads or fills. */
export const bytes: CType<ArrayBufferView | null> = { spec: 'void *' };

export function struct<F extends Record<string, CType<unknown>>>(fields: F): CType<ValuesOf<F>> {
  return { spec: koffi.struct(Object.fromEntries(Object.entries(fields).map(([name, { spec }]) => [name, spec]))) };
}

export function pointerTo<T>({ spec }: CType<T>): CType<T> {
  return { spec: koffi.pointer(spec) };
}

/** A result, which arrives as the one item of the array that is passed. */
export function out<T>({ spec }: CType<T>): CType<[T]> {
  return { spec: koffi.out(koffi.pointer(spec)) };
}

export function inout<T>({ spec }: CType<T>): CType<[T]> {
  return { spec: koffi.inout(koffi.pointer(spec)) };
}

/** A struct that the function reads and changes in place. */
export function filled<T extends object>({ spec }: CType<T>): CType<T> {
  return { spec: koffi.inout(koffi.pointer(spec)) };
}

export function prototypeOf([result, ...parameters]: Signature): Koffi.TypeObject {
  return koffi.proto(
    result.spec,
    parameters.map(({ spec }) => spec),
  );
}

/** A function of ours that the callee may call until it returns. */
export function callback<const S extends Signature>(signature: S): CType<FunctionOf<S>> {
  return { spec: koffi.pointer(prototypeOf(signature)) };
}

/** The address of a function of ours that the system may keep. */
export function register<const S extends Signature>(signature: S, handler: FunctionOf<S>): Pointer {
  return koffi.register(handler, koffi.pointer(prototypeOf(signature)));
}

export function sizeOf({ spec }: CType<unknown>): number {
  return koffi.sizeof(spec);
}

export function read<T>(address: Pointer, { spec }: CType<T>): T {
  return koffi.decode(address, spec);
}

/** The address of a variable that a library exports. */
export function variable(path: string, name: string): Pointer {
  return open(path).symbol(name);
}

const opened = new Map<string, Koffi.LibraryHandle>();

/** Koffi unloads a library that nothing refers to. */
function open(path: string): Koffi.LibraryHandle {
  const handle = opened.get(path) ?? koffi.load(path);
  opened.set(path, handle);
  return handle;
}

/**
 * Wine reads six arguments in every system call, and with fewer it faults on the guard page above koffi's stack.
 * Windows ignores the extra ones.
 */
const MIN_ARGUMENTS = process.platform === 'win32' ? 6 : 0;

/** A library's functions. Each is looked up on first use, so one that a system lacks fails only what needs it. */
export function library<const D extends Record<string, Signature>>(
  path: string,
  declarations: D,
): { [Name in keyof D]: FunctionOf<D[Name]> } {
  const functions = Object.entries(declarations).map(([name, [result, ...parameters]]) => {
    const padding = Array<number>(Math.max(0, MIN_ARGUMENTS - parameters.length)).fill(0);
    let bound: ((...args: unknown[]) => unknown) | undefined;
    const call = (...args: unknown[]) => {
      bound ??= open(path).func(
        name,
        result.spec,
        [...parameters, ...padding.map(() => word)].map(({ spec }) => spec),
      );
      return bound(...args, ...padding);
    };
    return [name, call];
  });
  return Object.fromEntries(functions);
}
