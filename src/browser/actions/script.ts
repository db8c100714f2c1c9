// Runs an agent's script in QuickJS, where there is nothing but `h` and the language itself.
import engine from '@jitl/quickjs-singlefile-cjs-release-sync';
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSSyncVariant,
} from 'quickjs-emscripten-core';
import type { Deadline } from '../../core/deadline.ts';
import { DeskhandError, explain, messageOf } from '../../core/error.ts';
import { clip, quote } from '../../core/text.ts';
import { asExpression } from './evaluate.ts';
import type { Step, Steps } from './steps.ts';

/** The script computes on the server's own thread, so its time for that is short. Waiting for `h` does not count. */
const COMPUTE_MS = 2000;
const MEMORY_BYTES = 64 * 1024 * 1024;
const STACK_BYTES = 256 * 1024;
const MOST_CALLS = 1000;
const WASM_PAGE = 65_536;

// The package's types describe its CommonJS wrapper, which the bundler takes off.
const variant = engine as unknown as QuickJSSyncVariant;

const words = (value: unknown) => (value === undefined || value === null ? undefined : String(value));
/** No one writes a selector with a capital first and no sign of CSS, so that is what the element says. */
const PROSE = /^(?:\p{Lu}\p{Ll}|\p{Lo})[^#.[>:=]*$/u;
const targetOf = (value: unknown, prose: 'text' | 'label' = 'text') => {
  if (typeof value === 'string' && PROSE.test(value)) return { [prose]: value };
  if (typeof value !== 'object' || value === null) return { selector: words(value) };
  const { ref, selector, text, label } = value as Record<string, unknown>;
  return { ref: words(ref), selector: words(selector), text: words(text), label: words(label) };
};

const FUNCTIONS: Record<string, (first: unknown, second: unknown) => Step> = {
  click: (target) => ({ op: 'click', ...targetOf(target) }),
  fill: (target, text) => ({ op: 'fill', ...targetOf(target, 'label'), text: words(text) }),
  press: (key) => ({ op: 'press', key: words(key) }),
  navigate: (url) => ({ op: 'navigate', url: words(url) }),
  extract: (target) => ({ op: 'extract', ...(typeof target === 'number' ? {} : targetOf(target)) }),
  snapshot: (find) => ({ op: 'snapshot', text: words(find) }),
  wait: (what, ms) =>
    typeof what === 'number' || /^\d+$/.test(String(what))
      ? { op: 'wait', ms: Number(what) }
      : { op: 'wait', ...targetOf(what), ms: Number(ms) || undefined },
  scroll(first, second) {
    if (typeof first === 'number')
      return { op: 'scroll', direction: first < 0 ? 'up' : 'down', amount: Math.abs(first) };
    return { op: 'scroll', text: words(first), amount: Number(second) || undefined };
  },
};

/** Each script has an engine of its own, which is thrown away whole, so no handle needs freeing. */
async function newContext(): Promise<QuickJSContext> {
  const wasmMemory = new WebAssembly.Memory({ initial: 256, maximum: (MEMORY_BYTES * 1.5) / WASM_PAGE });
  const runtime = (await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }))).newRuntime();
  runtime.setMemoryLimit(MEMORY_BYTES);
  runtime.setMaxStackSize(STACK_BYTES);
  return runtime.newContext();
}

/** Adds to the steps' results a last one for what the script returned or threw. */
export async function runScript(source: string, steps: Steps, deadline: Deadline): Promise<void> {
  const context = await newContext();
  const calls: { step: Step; promise: ReturnType<QuickJSContext['newPromise']> }[] = [];
  const h = context.newObject();
  for (const [name, stepOf] of Object.entries(FUNCTIONS)) {
    const enqueue = (...args: QuickJSHandle[]) => {
      if (calls.length + steps.results.length >= MOST_CALLS)
        throw new Error(`A script may make ${MOST_CALLS} calls to h`);
      const [first, second] = args.map((arg): unknown => context.dump(arg));
      const step = stepOf(first, second);
      const promise = context.newPromise();
      calls.push({ step, promise });
      return promise.handle;
    };
    context.setProp(h, name, context.newFunction(name, enqueue));
  }
  context.setProp(context.global, 'h', h);

  let left = COMPUTE_MS;
  const compute = <T>(work: () => T): T => {
    const end = performance.now() + left;
    context.runtime.setInterruptHandler(() => performance.now() > end);
    const result = work();
    left = end - performance.now();
    if (left <= 0) throw new DeskhandError('limit', `The script computed for more than ${COMPUTE_MS / 1000} s.`);
    return result;
  };
  const threw = (error: QuickJSHandle) => {
    const thrown: { name?: string; message?: string } | string | null = compute(() => context.dump(error));
    const text = typeof thrown === 'object' && thrown?.message ? `${thrown.name}: ${thrown.message}` : String(thrown);
    // With no memory left, the engine cannot even make the error.
    if (thrown === null || text.includes('out of memory'))
      return new DeskhandError('limit', `The script ran out of memory, of which it has ${MEMORY_BYTES >> 20} MB.`);
    return new DeskhandError('failed', `The script threw ${quote(clip(text, 1000))}.`);
  };

  try {
    const expression = asExpression(source);
    const body = expression
      ? `const result = ${expression}; return typeof result === 'function' ? result(h) : result`
      : source;
    const started = compute(() => context.evalCode(`(async () => {${body}\n})()`, 'script.js', { type: 'global' }));
    if (started.error) throw threw(started.error);
    let failure: string | undefined;
    for (;;) {
      compute(() => context.runtime.executePendingJobs());
      const state = context.getPromiseState(started.value);
      if (state.type === 'rejected' && failure !== undefined) return;
      if (state.type === 'rejected') throw threw(state.error);
      const next = calls.shift();
      if (!next) {
        if (failure !== undefined && state.type === 'pending') return;
        if (state.type === 'pending')
          throw new DeskhandError('failed', 'The script waits for something that will never happen.');
        const detail: unknown = compute(() => context.dump(state.value));
        const isNews = detail !== undefined && detail !== steps.results.at(-1)?.detail;
        if (isNews)
          steps.results.push({
            op: 'return',
            ref: null,
            success: true,
            detail: typeof detail === 'bigint' ? `${detail}` : detail,
          });
        return;
      }
      const { success, detail } = await steps.run(next.step);
      failure = success ? undefined : String(detail);
      if (failure === undefined) next.promise.resolve(context.newString(String(detail)));
      else if (deadline.signal.aborted) return;
      else {
        // Calls that were made without waiting for this one took its success for granted.
        calls.length = 0;
        next.promise.reject(context.newError(failure));
      }
    }
  } catch (error) {
    const detail =
      error instanceof DeskhandError ? explain(error) : `The script failed: ${quote(clip(messageOf(error), 200))}.`;
    steps.results.push({ op: 'script', ref: null, success: false, detail });
  }
}
