import components from '../page/hooks/components.ts?script';
import timers from '../page/hooks/timers.ts?script';
import type { TargetSetup } from '../target.ts';
import { Documents } from './documents.ts';
import { Traffic } from './traffic.ts';

/** What has to be there from a document's start, to tell later what an action began from what was going on anyway. */
export const prepareForActions: TargetSetup = ({ session, type, tab }) => {
  if (!tab || (type !== 'page' && type !== 'iframe')) return undefined;
  tab.use(Traffic);
  tab.use(Documents).follow(session);
  return session.send('Page.addScriptToEvaluateOnNewDocument', {
    source: `${timers};${components}`,
    runImmediately: true,
  });
};
