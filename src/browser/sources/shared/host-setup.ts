import type { Switch } from '../attach/switch.ts';
import type { HubState } from './hub.ts';
import type { BrowserSettings } from './protocol.ts';

/** The host's file descriptors: its channel to the process that started it, and a launched browser's pipes. */
export const HOST_FDS = { client: 4, toBrowser: 5, fromBrowser: 6 };

/** A browser that its first client launched, and now hands over. */
export interface HandedOver {
  pid: number;
  hub: HubState;
  /** The start of the message that the browser was in the middle of. */
  unfinished: Uint8Array;
}

/** The one message that a host gets from the process that starts it. It answers `true`, or why it cannot work. */
export interface HostSetup {
  protocol: number;
  lockPath: string;
  settings: BrowserSettings;
  browser: HandedOver | Switch;
}
