import type { DeskhandError } from '../../core/error.ts';
import { homeFolder } from '../../core/settings/home.ts';
import type { Settings } from '../../core/settings/settings.ts';
import type { Browser } from '../browser.ts';
import type { TargetSetup } from '../tabs/target.ts';

export const DEFAULT_PROFILE = 'default';

export interface LaunchSource {
  kind: 'launch';
  userDataDir: string;
  executable?: string;
  flags?: string[];
  env?: NodeJS.ProcessEnv;
  headless?: boolean;
  spawned?(pid: number): void;
}

/** A browser on a grid. The profile gets a browser context of its own there. */
export interface RemoteSource {
  kind: 'remote';
  endpoint: string;
  context?: { proxyServer?: string; proxyBypassList?: string };
  files?: RemoteFiles;
}

/** The way in which files travel to and from a browser on another machine. */
export interface RemoteFiles {
  /** Where, over there, downloads are put, each under its guid. */
  remoteFolder: string;
  fetch(browser: Browser, guid: string, localPath: string): Promise<void>;
  /** Returns the path over there. */
  send(browser: Browser, localPath: string): Promise<string>;
}

/** The person's own running browser, as the settings name it. */
export interface AttachSource {
  kind: 'attach';
}

/** How to start a profile's browser. One that ends by itself is started from this again by the next call. */
export interface BrowserSpec {
  name: string;
  source: LaunchSource | RemoteSource | AttachSource;
  /** The lock that is held from the profile's start until it is stopped. */
  lockKey?: string;
  setup?: TargetSetup;
  /** Its traffic goes through a proxy, so no name may be resolved here. */
  proxied?: boolean;
  /** Its screen is part of its identity. */
  frozen?: boolean;
  /** Why its proxy last failed, for the error of a page that would not load. */
  explainFailure?(): string | undefined;
  /** After every start, before any tool runs. */
  started?(browser: Browser): Promise<void> | void;
  /** Holds the request for a page or frame that may load. An error that it gives stops the request. */
  beforeDocument?(url: URL): Promise<DeskhandError | undefined> | undefined;
  /** Before an orderly stop, while the browser still answers. */
  stopping?(browser: Browser): Promise<void> | void;
  /** Once the profile is stopped for good, or could not be started. */
  stopped?(): Promise<void> | void;
}

export function defaultProfileFolder(settings: Settings): string {
  return homeFolder(settings, 'default-profile');
}
