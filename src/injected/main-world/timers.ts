// Runs in the page's own world before its scripts, and tells ours which timers an action has started.
// Nothing else can see a timer short of the debugger, which would slow the page down.
import { ACTING, ASK_PENDING, channel, PENDING } from './channel.ts';

type Schedule = (callback: unknown, delay?: number, ...rest: unknown[]) => number;

/** A callback that has come round this often, for this long, is a loop that may never end. */
const LOOP = { turns: 3, ms: 500 };
/** A timer this long is waited for only until the page shows a result. */
const ANSWER_MS = 600;
/** What is asked of another thread or process is answered later, with no timer or request to show for it. */
const ANSWERED_LATER = {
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
const MOST_SITES = 500;
/** A document that no call looks at stops counting as newly loaded. */
const LOAD_MS = 30_000;

// The page may replace any of these later.
const { apply } = Reflect;
const { CustomEvent: Message, Map: Table } = globalThis;
const sourceOf = Function.prototype.toString;
const send = channel.dispatchEvent.bind(channel);
const now = performance.now.bind(performance);

let phase: 'loading' | 'acting' | 'idle' = 'loading';
/** The action's unfired timers. Animation frames have ids of their own, and are kept under their negatives. */
const pending = new Table<number, { site: string; delay: number }>();
/** Where the page sets timers of its own accord. A site is a callback's source and its delay. */
const ambient = new Table<string, true>();
const turns = new Table<string, { count: number; since: number }>();

function isHandlingInput(): boolean {
  const { event } = window;
  return event instanceof UIEvent || event?.type === 'submit' || event?.type === 'change';
}

function report(): void {
  let detail = Infinity;
  pending.forEach(({ delay }) => {
    if (delay < detail) detail = delay;
  });
  send(new Message(PENDING, { detail }));
}

function noteAmbient(site: string): void {
  if (ambient.size >= MOST_SITES) ambient.clear();
  ambient.set(site, true);
}

function isLooping(site: string): boolean {
  const turn = turns.get(site) ?? { count: 0, since: now() };
  turns.set(site, turn);
  turn.count++;
  return turn.count >= LOOP.turns && (phase === 'loading' || now() - turn.since > LOOP.ms);
}

function enter(next: typeof phase): void {
  pending.forEach(({ site }) => {
    noteAmbient(site);
  });
  pending.clear();
  turns.clear();
  phase = next;
}

function watchScheduling(name: 'setTimeout' | 'setInterval' | 'requestAnimationFrame', sign: number): void {
  const schedule = (native: Schedule, self: unknown, args: Parameters<Schedule>) => {
    const callback = args[0];
    if (typeof callback !== 'function') return apply(native, self, args);
    if (phase === 'loading' && now() > LOAD_MS) enter('idle');
    const delay = sign > 0 ? Number(args[1]) || 0 : 0;
    const site = `${delay} ${apply(sourceOf, callback, []).slice(0, 200)}`;
    if (phase === 'idle') noteAmbient(site);
    const byInput = isHandlingInput();
    if (phase === 'idle' || (ambient.has(site) && !byInput)) return apply(native, self, args);
    args[0] = function (this: unknown, ...given: unknown[]) {
      if (!pending.has(sign * id)) return apply(callback, this, given);
      if (isLooping(site)) noteAmbient(site);
      if (name !== 'setInterval' || ambient.has(site)) pending.delete(sign * id);
      try {
        return apply(callback, this, given);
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

function expectAnswer(owner: Record<string, object> | undefined, name: string): void {
  const ask = (native: () => unknown, self: unknown, args: unknown[]) => {
    if (phase === 'acting' && isHandlingInput()) setTimeout(() => {}, ANSWER_MS);
    return apply(native, self, args);
  };
  // Some are only for secure pages.
  if (owner?.[name]) owner[name] = new Proxy(owner[name], { apply: ask });
}

for (const [kind, names] of Object.entries(ANSWERED_LATER))
  for (const name of names) expectAnswer(Reflect.get(window, kind)?.prototype, name);
watchScheduling('setTimeout', 1);
watchScheduling('setInterval', 1);
watchScheduling('requestAnimationFrame', -1);
watchClearing('clearTimeout', 1);
watchClearing('clearInterval', 1);
watchClearing('cancelAnimationFrame', -1);
channel.addEventListener(ACTING, (event) => enter((event as CustomEvent<boolean>).detail ? 'acting' : 'idle'));
channel.addEventListener(ASK_PENDING, report);
