// The protocol has no event for a permission prompt, and with no window nobody would see one. So a request is held
// here, and announced, until the permission has been decided.
import type { Permission } from '../signal-names.ts';

type Method = (...args: unknown[]) => unknown;

let announce: (permission: Permission) => void;
const query = globalThis.navigator.permissions?.query;

async function decided(name: Permission): Promise<void> {
  const status = await query.call(navigator.permissions, { name: name as PermissionName });
  if (status.state !== 'prompt') return;
  await new Promise((resolve) => {
    status.addEventListener('change', resolve, { once: true });
    announce(name);
  });
}

/** Makes a method wait for the permissions that its arguments need. */
function hold(owner: object | undefined, name: string, needs: (args: unknown[]) => Permission[], returns = true) {
  const methods = owner as Record<string, Method> | undefined;
  if (!methods?.[name]) return;
  methods[name] = new Proxy(methods[name], {
    apply(method, self, args) {
      const result = (async () => {
        for (const permission of needs(args)) await decided(permission).catch(() => {});
        return method.apply(self, args);
      })();
      return returns ? result : undefined;
    },
  });
}

/** A watch must give its id at once, and can be started late only if clearing it is followed too. */
function holdWatches(): void {
  const { prototype } = Geolocation;
  const started = new Map<number, number | undefined>();
  let lastId = 0;
  prototype.watchPosition = new Proxy(prototype.watchPosition, {
    apply(watch, self, args: Parameters<Geolocation['watchPosition']>) {
      const id = ++lastId;
      const start = () => started.has(id) && started.set(id, watch.apply(self, args));
      started.set(id, undefined);
      decided('geolocation').then(start, start);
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

function devices([constraints]: unknown[]): Permission[] {
  const { video, audio } = (constraints ?? {}) as MediaStreamConstraints;
  return [...(video ? (['camera'] as const) : []), ...(audio ? (['microphone'] as const) : [])];
}

export function holdPermissions(signal: typeof announce): void {
  announce = signal;
  hold(Geolocation.prototype, 'getCurrentPosition', () => ['geolocation'], false);
  holdWatches();
  hold(globalThis.Notification, 'requestPermission', () => ['notifications']);
  hold(globalThis.MediaDevices?.prototype, 'getUserMedia', devices);
  for (const name of ['read', 'readText']) hold(globalThis.Clipboard?.prototype, name, () => ['clipboard-read']);
}
