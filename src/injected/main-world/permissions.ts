// CDP has no event for a permission prompt, and a headless browser shows none. So each request is reported to the
// server, and delayed until the permission is granted or denied.
import { LISTENING, type Permission } from '../signal-names.ts';
import { channel } from './channel.ts';

type Method = (...args: unknown[]) => unknown;

const ASK_EVERY_MS = 400;
const UNANSWERED_ASKS = 4;

let reportRequest: (signal: Permission | 'waiting') => void;
const { setInterval, clearInterval } = globalThis;
const query = globalThis.navigator.permissions?.query;

async function waitForDecision(name: Permission): Promise<void> {
  const status = await query.call(navigator.permissions, { name: name as PermissionName });
  if (status.state !== 'prompt') return;
  // This script stays in a page after Deskhand has let go of it, or was killed. The browser must then ask the person.
  let unanswered = 0;
  let timer: ReturnType<typeof setInterval> | undefined;
  const answered = () => {
    unanswered = 0;
  };
  channel.addEventListener(LISTENING, answered);
  await new Promise<unknown>((resolve) => {
    status.addEventListener('change', resolve, { once: true });
    timer = setInterval(() => (++unanswered < UNANSWERED_ASKS ? reportRequest('waiting') : resolve(0)), ASK_EVERY_MS);
    reportRequest(name);
  });
  clearInterval(timer);
  channel.removeEventListener(LISTENING, answered);
}

/** Makes a method wait for the permissions that its arguments need. */
function delayUntilDecided(
  owner: object | undefined,
  name: string,
  needs: (args: unknown[]) => Permission[],
  returnsPromise = true,
) {
  const methods = owner as Record<string, Method> | undefined;
  if (!methods?.[name]) return;
  methods[name] = new Proxy(methods[name], {
    apply(method, self, args) {
      const result = (async () => {
        for (const permission of needs(args)) await waitForDecision(permission).catch(() => {});
        return method.apply(self, args);
      })();
      return returnsPromise ? result : undefined;
    },
  });
}

/** `watchPosition` must return an id at once, so it returns one of ours, which `clearWatch` maps to the real one. */
function delayWatchPosition(): void {
  const { prototype } = Geolocation;
  const started = new Map<number, number | undefined>();
  let lastId = 0;
  prototype.watchPosition = new Proxy(prototype.watchPosition, {
    apply(watch, self, args: Parameters<Geolocation['watchPosition']>) {
      const id = ++lastId;
      const start = () => started.has(id) && started.set(id, watch.apply(self, args));
      started.set(id, undefined);
      waitForDecision('geolocation').then(start, start);
      return id;
    },
  });
  prototype.clearWatch = new Proxy(prototype.clearWatch, {
    apply(clear, self, [id]: [number]) {
      clear.call(self, started.get(id) ?? 0);
      started.delete(id);
    },
  });
}

function mediaPermissions([constraints]: unknown[]): Permission[] {
  const { video, audio } = (constraints ?? {}) as MediaStreamConstraints;
  return [...(video ? (['camera'] as const) : []), ...(audio ? (['microphone'] as const) : [])];
}

export function interceptPermissionRequests(signal: typeof reportRequest): void {
  reportRequest = signal;
  delayUntilDecided(Geolocation.prototype, 'getCurrentPosition', () => ['geolocation'], false);
  delayWatchPosition();
  delayUntilDecided(globalThis.Notification, 'requestPermission', () => ['notifications']);
  delayUntilDecided(globalThis.MediaDevices?.prototype, 'getUserMedia', mediaPermissions);
  for (const name of ['read', 'readText'])
    delayUntilDecided(globalThis.Clipboard?.prototype, name, () => ['clipboard-read']);
}
