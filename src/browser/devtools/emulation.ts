import { DeskhandError } from '../../core/error.ts';
import { quote } from '../../core/text.ts';
import type { CdpSession } from '../cdp/session.ts';
import type { TabListeners } from '../tabs/events.ts';
import type { Frames } from '../tabs/frames.ts';
import { type Device, type NetworkPreset, userAgentOf } from './devices.ts';

/** What is undefined stays as it is, and null ends an emulation. */
export interface Emulated {
  /** 0 × 0 is the device's size, or else the window's own. */
  viewport?: { width: number; height: number };
  device?: Device | null;
  color_scheme?: 'light' | 'dark' | 'default';
  offline?: boolean;
  network?: NetworkPreset | null;
}

const UNTHROTTLED = { latency: 0, downloadThroughput: -1, uploadThroughput: -1 };
const TOUCH_POINTS = 5;

/** A tab's emulated device, viewport, colour scheme and connection. They apply to all its frames until changed. */
export class Emulation {
  readonly #frames: Frames;
  readonly #profile: { name: string; frozen?: boolean };
  #state: Emulated = {};
  #chromeVersion = '';

  constructor(frames: Frames, events: TabListeners, profile: { name: string; frozen?: boolean }) {
    this.#frames = frames;
    this.#profile = profile;
    events.on('session', (session) => void this.#apply(session, this.#state).catch(() => {}));
  }

  get changesNetwork(): boolean {
    return this.#state.offline === true || Boolean(this.#state.network);
  }

  /** Returns all that is emulated now, with the device and the network by name. */
  async change(wanted: Emulated): Promise<object> {
    const { viewport, device } = wanted;
    if ((viewport || device !== undefined) && this.#profile.frozen) {
      const what = viewport ? 'a viewport' : 'a device';
      const cause = `The screen of the profile ${quote(this.#profile.name)} is frozen, and ${what} would contradict it.`;
      throw new DeskhandError('refused', cause, 'Use the default profile, or create one with that viewport.');
    }
    if (device) {
      const { product } = await this.#frames.mainSession.send('Browser.getVersion');
      this.#chromeVersion = /\d+/.exec(product)?.[0] ?? '';
    }
    const given = Object.entries(wanted).filter(([, value]) => value !== undefined);
    this.#state = { ...this.#state, ...(device !== undefined && { viewport }), ...Object.fromEntries(given) };
    await Promise.all(this.#frames.sessions().map((session) => this.#apply(session, wanted)));
    const now = this.#state;
    return { ...now, viewport: this.#size ?? now.viewport, device: now.device?.name, network: now.network?.name };
  }

  get #size(): { width: number; height: number } | undefined {
    const { viewport, device } = this.#state;
    if (viewport && viewport.width + viewport.height > 0) return viewport;
    return device ? { width: device.width, height: device.height } : undefined;
  }

  /** Sends the parts of the state that `changed` has. */
  #apply(session: CdpSession, changed: Emulated): Promise<unknown> {
    const { device, color_scheme: scheme, offline = false, network } = this.#state;
    const has = (...parts: (keyof Emulated)[]) => parts.some((part) => changed[part] !== undefined);
    const features = [{ name: 'prefers-color-scheme', value: scheme === 'default' ? '' : (scheme ?? '') }];
    const { latency, downloadThroughput, uploadThroughput } = network ?? UNTHROTTLED;
    const conditions = { offline, latency, downloadThroughput, uploadThroughput };
    const userAgent = device ? userAgentOf(device, this.#chromeVersion) : { userAgent: '' };
    const touch = { enabled: Boolean(device), maxTouchPoints: TOUCH_POINTS };
    return Promise.all([
      has('viewport', 'device') && session === this.#frames.mainSession && this.#resize(session),
      has('device') && session.send('Emulation.setUserAgentOverride', userAgent),
      has('device') && session.send('Emulation.setTouchEmulationEnabled', touch),
      has('color_scheme') && session.send('Emulation.setEmulatedMedia', { features }),
      has('offline', 'network') && session.send('Network.emulateNetworkConditions', conditions),
    ]);
  }

  #resize(session: CdpSession): Promise<unknown> {
    const { device } = this.#state;
    const size = this.#size;
    if (!size) return session.send('Emulation.clearDeviceMetricsOverride');
    const screen = device && { screenWidth: size.width, screenHeight: size.height };
    const metrics = { ...size, ...screen, deviceScaleFactor: device?.scale ?? 0, mobile: Boolean(device) };
    return session.send('Emulation.setDeviceMetricsOverride', metrics);
  }
}
