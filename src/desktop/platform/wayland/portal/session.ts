import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { type Message, Variant } from 'dbus-native';
import { DeskhandError } from '../../../../core/error.ts';
import type { Endpoint, SessionBus } from '../transport/bus.ts';

export const PORTAL = 'org.freedesktop.portal.Desktop';
const [KEYBOARD_AND_POINTER, MONITORS, UNTIL_REVOKED] = [3, 1, 2];
const [GRANTED, DECLINED] = [0, 1];

export function portal(name: string): Endpoint {
  return { destination: PORTAL, path: '/org/freedesktop/portal/desktop', interface: `org.freedesktop.portal.${name}` };
}

const newToken = () => new Variant('s', `deskhand_${randomUUID().replaceAll('-', '')}`);

export interface Wanted {
  screen: boolean;
  clipboard: boolean;
}

export interface Grant {
  devices?: number;
  streams?: [node: number, { position?: [number, number] }][];
  clipboard_enabled?: boolean;
  restore_token?: string;
}

/** One RemoteDesktop session. It emits the portal's signals about itself by their names, such as `Closed`. */
export class PortalSession extends EventEmitter {
  readonly #bus: SessionBus;
  #handle = '';

  constructor(bus: SessionBus) {
    super();
    this.#bus = bus;
  }

  /** Takes every signal of the portal. */
  receive({ member = '', path = '', body = [] }: Message): void {
    if (member === 'Response') this.emit(`Response ${path.split('/').at(-1)}`, ...body);
    else if (path === this.#handle) this.emit(member);
    else if (body[0] === this.#handle) this.emit(member, ...body.slice(1));
  }

  /** Without a token that it knows, the desktop asks the person. Undefined if they allow no input. */
  async start({ screen, clipboard }: Wanted, token: string | undefined): Promise<Grant | undefined> {
    const created = await this.#request<{ session_handle: string }>('RemoteDesktop', 'CreateSession', '', [], {
      session_handle_token: newToken(),
    });
    this.#handle = created?.session_handle ?? '';
    await this.#request('RemoteDesktop', 'SelectDevices', 'o', [this.#handle], {
      types: new Variant('u', KEYBOARD_AND_POINTER),
      persist_mode: new Variant('u', UNTIL_REVOKED),
      ...(token && { restore_token: new Variant('s', token) }),
    });
    const sources = { types: new Variant('u', MONITORS), multiple: new Variant('b', true) };
    if (screen) await this.#request('ScreenCast', 'SelectSources', 'o', [this.#handle], sources);
    if (clipboard) await this.call('Clipboard', 'RequestClipboard', 'a{sv}', {});
    return this.#request<Grant>('RemoteDesktop', 'Start', 'os', [this.#handle, ''], {});
  }

  /** Calls a method whose first argument is the session. */
  call<T>(name: string, member: string, signature: string, ...body: unknown[]): Promise<T> {
    return this.#bus.call<T>(portal(name), member, `o${signature}`, this.#handle, ...body);
  }

  async close(): Promise<void> {
    this.removeAllListeners();
    // The desktop may have closed it already.
    await this.#bus.call({ ...portal('Session'), path: this.#handle || '/' }, 'Close').catch(() => {});
  }

  /** A call whose answer comes later, as a signal. Undefined if the person declines. */
  async #request<T>(name: string, member: string, signature: string, body: unknown[], options: object) {
    const token = newToken();
    const response = new Promise<[number, T]>((resolve) =>
      this.once(`Response ${token.value}`, (code, results) => resolve([code, results])),
    );
    await this.#bus.call(portal(name), member, `${signature}a{sv}`, ...body, { ...options, handle_token: token });
    const [code, results] = await response;
    if (code === GRANTED || code === DECLINED) return code === GRANTED ? results : undefined;
    throw new DeskhandError('unavailable', `The desktop's portal could not do ${name}.${member}.`);
  }
}
