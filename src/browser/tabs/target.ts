import type { CdpSession } from '../cdp/session.ts';
import { prepareForActions } from '../documents/setup.ts';
import type { Tab } from './tab.ts';

export interface Target {
  session: CdpSession;
  type: 'page' | 'iframe' | 'worker' | 'shared_worker' | 'service_worker';
  /** Unset for the workers that belong to no one tab. */
  tab?: Tab;
  /** Whether this is the tab's own session. */
  isMain: boolean;
}

/**
 * Prepares a target before its first script runs. It must send all its commands at once: the command that resumes the
 * target follows straight behind them, because a paused target does not answer them all.
 */
export type TargetSetup = (target: Target) => Promise<unknown> | undefined;

/** What every target of every browser is given. */
export const SETUPS: TargetSetup[] = [prepareForActions];
