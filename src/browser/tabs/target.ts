import type { CdpSession } from '../cdp/session.ts';
import type { Tab } from './tab.ts';

/** A page, out-of-process frame or worker that Deskhand has a session with. */
export interface AttachedTarget {
  session: CdpSession;
  browserSession: CdpSession;
  type: 'page' | 'iframe' | 'worker' | 'shared_worker' | 'service_worker';
  /** Unset for shared and service workers. */
  tab?: Tab;
  /** The frame at the root of a page or an out-of-process frame. */
  frame?: { id: string; parentId?: string };
}

/**
 * Prepares a target before its first script runs. It must send all its commands without awaiting any: a paused target
 * does not answer them all, so the command that resumes it is sent straight afterwards.
 */
export type TargetSetup = (target: AttachedTarget) => Promise<unknown> | undefined;
