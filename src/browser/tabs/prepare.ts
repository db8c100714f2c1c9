import type { Protocol } from 'devtools-protocol';
import { PERMISSIONS, SENT_PASSWORD } from '../../injected/signal-names.ts';
import type { Browser } from '../browser.ts';
import { ConsoleLog } from '../devtools/console.ts';
import { NetworkLog } from '../devtools/network.ts';
import { followAuthentication } from '../prompts/authentication.ts';
import { judgeCertificates } from '../prompts/certificates.ts';
import { askPermission } from '../prompts/permissions.ts';
import { listenForSignals } from '../signals/listen.ts';
import { SentPasswords } from '../signals/passwords.ts';
import { Aftermath } from './pending-popups.ts';
import type { Tab } from './tab.ts';
import { SETUPS, type Target } from './target.ts';

/** Attaches to each new target of these types, and holds it until it is prepared. */
export function autoAttach(...types: Target['type'][]): Protocol.Target.SetAutoAttachRequest {
  return { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter: types.map((type) => ({ type })) };
}

/** Sends a target all that it needs before its first script, and lets it run. */
export function prepare(browser: Browser, target: Target, frame?: { id: string; parentId?: string }): Promise<unknown> {
  const { session, type, tab, isMain } = target;
  const commands: (Promise<unknown> | undefined)[] = [];
  // A dedicated worker's requests are paused in its page's session.
  if (type !== 'worker') commands.push(browser.guard.follow(session, tab, frame?.id));
  if (tab && frame) {
    commands.push(tab.follow(session, frame.id, frame.parentId));
    judgeCertificates(tab, session);
    commands.push(listenForSignals(session, (signal) => heed(tab, signal)));
    session.on('Page.windowOpen', ({ url }) => tab.use(Aftermath).expectPopup(url));
    commands.push(browser.links.follow(tab, session));
    followAuthentication(tab, session);
    if (isMain) tab.dialogs.follow(session);
  }
  if (browser.app.settings.tools.has('devtools')) tab?.use(NetworkLog).follow(session, type === 'worker');
  commands.push(tab?.use(ConsoleLog).follow(session));
  session.post('Target.setAutoAttach', autoAttach('iframe', 'worker'));
  for (const setup of [browser.spec.setup, ...SETUPS]) commands.push(setup?.(target));
  session.post('Runtime.runIfWaitingForDebugger');
  const prepared = Promise.all(commands);
  // Frames and workers often go before they have answered, and no one waits for them.
  prepared.catch(() => {});
  return prepared;
}

function heed(tab: Tab, signal: unknown): void {
  const permission = PERMISSIONS.find((name) => name === signal);
  if (permission) askPermission(tab, permission);
  if (signal === 'print')
    tab.notice('The page asked to be printed, and was not. browser_pdf, of the devtools group, saves it as a file.');
  if (signal === 'download') tab.use(Aftermath).expectDownload();
  if (typeof signal === 'string' && signal.startsWith(SENT_PASSWORD))
    tab.use(SentPasswords).mask(signal.slice(SENT_PASSWORD.length));
}
