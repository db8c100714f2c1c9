// Runs in the main world before the page's scripts, and reports the timers that an action starts. The only other way to
// see timers is the debugger, which would slow the page down.
import { ACTING, ASK_PENDING, channel, PENDING } from './channel.ts';

type Schedule = (callback: unknown, delay?: number, ...rest: unknown[]) => number;

/** A callback that has run this often, for this long, is taken for an endless loop. */
const LOOP = { runs: 3, ms: 500 };
/** The delay of the placeholder timer for an async method. It is waited for only until the page shows a result. */
const ASYNC_RESULT_MS = 600;
/** Methods whose result comes later from another thread or process, with no timer or request to wait for. */
const ASYNC_METHODS = {
  Blob: ['text', 'arrayBuffer'],
  Clipboard: ['write', 'writeText'],
  Document: ['startViewTransition'],
  FileReader: ['readAsText', 'readAsDataURL', 'readAsArrayBuffer'],
  History: ['back', 'forward', 'go'],
  HTMLCanvasElement: ['toBlob'],
  IDBDatabase: ['transaction'],
  IDBFactory: ['open'],
  Scheduler: ['postTask'],
  SubtleCrypto: ['digest', 'encrypt', 'decrypt', 'sign', 'generateKey', 'importKey'],
  WebSocket: ['send'],
  Worker: ['postMessage'],
};
const MAX_SITES = 500;
/** After this long, a document that has had no action no longer counts as loading. */
const LOAD_MS = 30_000;

// The page may replace any of these later.
const { apply } = Reflect;
const { CustomEvent: NativeCustomEvent, Map: NativeMap } = globalThis;
const sourceOf = Function.prototype.toString;
const send = channel.dispatchEvent.bind(channel);
const now = performance.now.bind(performance);

let phase: 'loading' | 'acting' | 'idle' = 'loading';
/** The action's pending timers by id. Animation frames are numbered separately, so their ids are negated. */
const pending = new NativeMap<number, { site: string; delay: number }>();
/** Call sites at which the page sets timers by itself. A site is a callback's source and its delay. */
const backgroundSites = new NativeMap<string, true>();
const runCounts = new NativeMap<string, { count: number; since: number }>();

function isHandlingInput(): boolean {
  const { event } = window;
  return event instanceof UIEvent || event?.type === 'submit' || event?.type === 'change';
}

function report(): void {
  let detail = Infinity;
  pending.forEach(({ delay }) => {
    if (delay < detail) detail = delay;
  });
  send(new NativeCustomEvent(PENDING, { detail }));
}

function markAsBackground(site: string): void {
  if (backgroundSites.size >= MAX_SITES) backgroundSites.clear();
  backgroundSites.set(site, true);
}

function isLooping(site: string): boolean {
  const runs = runCounts.get(site) ?? { count: 0, since: now() };
  runCounts.set(site, runs);
  runs.count++;
  return runs.count >= LOOP.runs && (phase === 'loading' || now() - runs.since > LOOP.ms);
}

function setPhase(next: typeof phase): void {
  pending.forEach(({ site }) => {
    markAsBackground(site);
  });
  pending.clear();
  runCounts.clear();
  phase = next;
}

function watchScheduling(name: 'setTimeout' | 'setInterval' | 'requestAnimationFrame', sign: number): void {
  const schedule = (native: Schedule, self: unknown, args: Parameters<Schedule>) => {
    const callback = args[0];
    if (typeof callback !== 'function') return apply(native, self, args);
    if (phase === 'loading' && now() > LOAD_MS) setPhase('idle');
    const delay = sign > 0 ? Number(args[1]) || 0 : 0;
    const site = `${delay} ${apply(sourceOf, callback, []).slice(0, 200)}`;
    if (phase === 'idle') markAsBackground(site);
    const fromInput = isHandlingInput();
    if (phase === 'idle' || (backgroundSites.has(site) && !fromInput)) return apply(native, self, args);
    args[0] = function (this: unknown, ...callbackArgs: unknown[]) {
      if (!pending.has(sign * id)) return apply(callback, this, callbackArgs);
      if (isLooping(site)) markAsBackground(site);
      if (name !== 'setInterval' || backgroundSites.has(site)) pending.delete(sign * id);
      try {
        return apply(callback, this, callbackArgs);
      } finally {
        report();
      }
    };
    const id: number = apply(native, self, args);
    pending.set(sign * id, { site, delay });
    return id;
  };
  Reflect.set(window, name, new Proxy(window[name] as Schedule, { apply: schedule }));
}

function watchClearing(name: 'clearTimeout' | 'clearInterval' | 'cancelAnimationFrame', sign: number): void {
  const clear = (native: (id: number) => void, self: unknown, args: [number]) => {
    apply(native, self, args);
    if (pending.delete(sign * args[0])) report();
  };
  Reflect.set(window, name, new Proxy(window[name], { apply: clear }));
}

function watchAsyncMethod(owner: Record<string, object> | undefined, name: string): void {
  const call = (native: () => unknown, self: unknown, args: unknown[]) => {
    if (phase === 'acting' && isHandlingInput()) setTimeout(() => {}, ASYNC_RESULT_MS);
    return apply(native, self, args);
  };
  // Some exist only in secure contexts.
  if (owner?.[name]) owner[name] = new Proxy(owner[name], { apply: call });
}

for (const [kind, names] of Object.entries(ASYNC_METHODS))
  for (const name of names) watchAsyncMethod(Reflect.get(window, kind)?.prototype, name);
watchScheduling('setTimeout', 1);
watchScheduling('setInterval', 1);
watchScheduling('requestAnimationFrame', -1);
watchClearing('clearTimeout', 1);
watchClearing('clearInterval', 1);
watchClearing('cancelAnimationFrame', -1);
channel.addEventListener(ACTING, (event) => setPhase((event as CustomEvent<boolean>).detail ? 'acting' : 'idle'));
channel.addEventListener(ASK_PENDING, report);
