import components from '../../injected/main-world/components.ts?script';
import timers from '../../injected/main-world/timers.ts?script';
import type { TargetSetup } from '../tabs/target.ts';

/** What has to be there from a document's start, to tell later what an action began from what was going on anyway. */
export const prepareForActions: TargetSetup = ({ session, type, tab }) => {
  if (!tab || (type !== 'page' && type !== 'iframe')) return undefined;
  tab.documents.follow(session);
  return session.send('Page.addScriptToEvaluateOnNewDocument', {
    source: `${timers};${components}`,
    runImmediately: true,
  });
};
