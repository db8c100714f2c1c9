import components from '../../injected/main-world/components.ts?script';
import timers from '../../injected/main-world/timers.ts?script';
import type { CdpSession } from '../cdp/session.ts';

/** Adds the scripts that must run from a document's start, to tell an action's effects from background activity. */
export function addInitScripts(session: CdpSession): Promise<unknown> {
  return session.send('Page.addScriptToEvaluateOnNewDocument', {
    source: `${timers};${components}`,
    runImmediately: true,
  });
}
