import { DeskhandError } from '../../core/error.ts';
import { quote } from '../../core/text.ts';
import type { CdpSession } from '../cdp/session.ts';
import type { TabListeners } from '../tabs/events.ts';
import type { Frames } from '../tabs/frames.ts';

export interface Emulated {
  /** 0 × 0 is the window's own size. */
  viewport?: { width: number; height: number };
  color_scheme?: 'light' | 'dark' | 'default';
  offline?: boolean;
}

/** A tab's emulated viewport, colour scheme and connection. They apply to all its frames until changed. */
export class Emulation {
  readonly #frames: Frames;
  readonly #profile: { name: string; frozen?: boolean };
  #state: Emulated = {};

  constructor(frames: Frames, events: TabListeners, profile: { name: string; frozen?: boolean }) {
    this.#frames = frames;
    this.#profile = profile;
    events.on('session', (session) => void this.#apply(session, this.#state).catch(() => {}));
  }

  get offline(): boolean {
    return this.#state.offline === true;
  }

  async change(wanted: Emulated): Promise<Emulated> {
    if (wanted.viewport && this.#profile.frozen) {
      const cause = `The screen of the profile ${quote(this.#profile.name)} is frozen, and a viewport would contradict it.`;
      throw new DeskhandError('refused', cause, 'Use the default profile, or create one with that viewport.');
    }
    await Promise.all(this.#frames.sessions().map((session) => this.#apply(session, wanted)));
    const given = Object.entries(wanted).filter(([, value]) => value !== undefined);
    this.#state = { ...this.#state, ...Object.fromEntries(given) };
    return this.#state;
  }

  #apply(session: CdpSession, { viewport, color_scheme: scheme, offline }: Emulated): Promise<unknown> {
    const features = [{ name: 'prefers-color-scheme', value: scheme === 'default' ? '' : (scheme ?? '') }];
    const unthrottled = { latency: 0, downloadThroughput: -1, uploadThroughput: -1 };
    return Promise.all([
      viewport && session === this.#frames.mainSession && resize(session, viewport),
      scheme && session.send('Emulation.setEmulatedMedia', { features }),
      offline !== undefined && session.send('Network.emulateNetworkConditions', { offline, ...unthrottled }),
    ]);
  }
}

function resize(session: CdpSession, { width, height }: { width: number; height: number }): Promise<unknown> {
  if (width === 0 && height === 0) return session.send('Emulation.clearDeviceMetricsOverride');
  return session.send('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor: 0, mobile: false });
}
