import { homeFolder } from '../../core/settings/home.ts';
import type { Settings } from '../../core/settings/settings.ts';
import type { DocumentHook } from '../network/address-guard.ts';
import type { TargetSetup } from '../tabs/target.ts';
import type { BrowserSource } from './source.ts';

export const DEFAULT_PROFILE = 'default';

/** A profile's browser: where it comes from, and how its pages are set up. */
export interface BrowserSpec {
  name: string;
  source: BrowserSource;
  setup?: TargetSetup;
  /** Its traffic goes through a proxy, so no host name may be resolved on this machine. */
  proxied?: boolean;
  /** Its screen size is part of its identity, and cannot be emulated. */
  frozen?: boolean;
  /** The file in which the browser writes its debugging port, if it was asked to open one. */
  debugPortFile?: string;
  /** Why its proxy last failed, to add to the error of a page that did not load. */
  explainFailure?(): string | undefined;
  beforeDocument?: DocumentHook;
}

export function defaultProfileFolder(settings: Settings): string {
  return homeFolder(settings, 'default-profile');
}
