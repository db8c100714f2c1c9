// A QuickJS engine with limits on time and memory, in which a script has nothing but what it is given.
import engine from '@jitl/quickjs-singlefile-cjs-release-sync';
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSSyncVariant,
} from 'quickjs-emscripten-core';
import { DeskhandError } from '../../core/error.ts';
import { clip, quote } from '../../core/text.ts';

/** The script computes on the server's own thread, so its time for that is short. Waiting for a step does not count. */
const COMPUTE_MS = 2000;
const MEMORY_BYTES = 64 * 1024 * 1024;
const STACK_BYTES = 256 * 1024;
const WASM_PAGE_BYTES = 65_536;

// The package's types describe its CommonJS wrapper, which the bundler takes off.
const variant = engine as unknown as QuickJSSyncVariant;

/** Each script has an engine of its own, which is thrown away whole, so no handle needs freeing. */
export class Sandbox {
  readonly context: QuickJSContext;
  #computeLeftMs = COMPUTE_MS;

  private constructor(context: QuickJSContext) {
    this.context = context;
  }

  static async create(): Promise<Sandbox> {
    const wasmMemory = new WebAssembly.Memory({ initial: 256, maximum: (MEMORY_BYTES * 1.5) / WASM_PAGE_BYTES });
    const runtime = (await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }))).newRuntime();
    runtime.setMemoryLimit(MEMORY_BYTES);
    runtime.setMaxStackSize(STACK_BYTES);
    return new Sandbox(runtime.newContext());
  }

  /** Gives the script a global object of functions, which receive their arguments as plain data. */
  expose(name: string, functions: Record<string, (args: unknown[]) => QuickJSHandle | undefined>): void {
    const { context } = this;
    const object = context.newObject();
    for (const [key, implementation] of Object.entries(functions)) {
      const wrapper = (...args: QuickJSHandle[]) => implementation(args.map((arg): unknown => context.dump(arg)));
      context.setProp(object, key, context.newFunction(key, wrapper));
    }
    context.setProp(context.global, name, object);
  }

  /** Runs `work`, which enters the engine, against the script's time for computing. */
  compute<T>(work: () => T): T {
    const end = performance.now() + this.#computeLeftMs;
    this.context.runtime.setInterruptHandler(() => performance.now() > end);
    const result = work();
    this.#computeLeftMs = end - performance.now();
    if (this.#computeLeftMs > 0) return result;
    throw new DeskhandError('limit', `The script computed for more than ${COMPUTE_MS / 1000} s.`);
  }

  /** Runs source text, and throws what it throws. */
  evaluate(source: string): QuickJSHandle {
    const result = this.compute(() => this.context.evalCode(source, 'script.js', { type: 'global' }));
    if (result.error) throw this.errorFor(result.error);
    return result.value;
  }

  /** A copy of plain data, inside the engine. */
  copyIn(value: unknown): QuickJSHandle {
    return typeof value === 'string' ? this.context.newString(value) : this.evaluate(`(${JSON.stringify(value)})`);
  }

  copyOut(handle: QuickJSHandle): unknown {
    const value: unknown = this.compute(() => this.context.dump(handle));
    return typeof value === 'bigint' ? String(value) : value;
  }

  errorFor(handle: QuickJSHandle): DeskhandError {
    const thrown = this.copyOut(handle) as { name?: string; message?: string } | string | null;
    const text = typeof thrown === 'object' && thrown?.message ? `${thrown.name}: ${thrown.message}` : String(thrown);
    // With no memory left, the engine cannot even make the error.
    if (thrown === null || text.includes('out of memory'))
      return new DeskhandError('limit', `The script ran out of memory, of which it has ${MEMORY_BYTES >> 20} MB.`);
    return new DeskhandError('failed', `The script threw ${quote(clip(text, 1000))}.`);
  }
}
