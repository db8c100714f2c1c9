import { DeskhandError } from '../../core/error.ts';
import { quote } from '../../core/text.ts';
import type { CdpSession } from '../cdp/session.ts';
import type { Tab } from '../tabs/tab.ts';

export interface Emulated {
  /** 0 × 0 is the window's own size. */
  viewport?: { width: number; height: number };
  color_scheme?: 'light' | 'dark' | 'default';
  offline?: boolean;
}

/** What one tab pretends, in all its frames, until it is told otherwise. */
export class Emulation {
  readonly #tab: Tab;
  #state: Emulated = {};

  constructor(tab: Tab) {
    this.#tab = tab;
    tab.events.on('session', (session) => void this.#apply(session, this.#state).catch(() => {}));
  }

  get offline(): boolean {
    return this.#state.offline === true;
  }

  async change(wanted: Emulated): Promise<Emulated> {
    const { browser, frames } = this.#tab;
    if (wanted.viewport && browser.spec.frozen) {
      const cause = `The screen of the profile ${quote(browser.name)} is frozen, and a viewport would contradict it.`;
      throw new DeskhandError('refused', cause, 'Use the default profile, or create one with that viewport.');
    }
    await Promise.all(frames.sessions().map((session) => this.#apply(session, wanted)));
    const given = Object.entries(wanted).filter(([, value]) => value !== undefined);
    this.#state = { ...this.#state, ...Object.fromEntries(given) };
    return this.#state;
  }

  #apply(session: CdpSession, { viewport, color_scheme: scheme, offline }: Emulated): Promise<unknown> {
    const features = [{ name: 'prefers-color-scheme', value: scheme === 'default' ? '' : (scheme ?? '') }];
    const unthrottled = { latency: 0, downloadThroughput: -1, uploadThroughput: -1 };
    return Promise.all([
      viewport && session === this.#tab.session && resize(session, viewport),
      scheme && session.send('Emulation.setEmulatedMedia', { features }),
      offline !== undefined && session.send('Network.emulateNetworkConditions', { offline, ...unthrottled }),
    ]);
  }
}

function resize(session: CdpSession, { width, height }: { width: number; height: number }): Promise<unknown> {
  if (width === 0 && height === 0) return session.send('Emulation.clearDeviceMetricsOverride');
  return session.send('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor: 0, mobile: false });
}
