import type { Protocol } from 'devtools-protocol';
import { PERMISSIONS, SENT_PASSWORD } from '../../injected/signal-names.ts';
import { addInitScripts } from '../documents/setup.ts';
import type { AddressGuard } from '../network/address-guard.ts';
import { followAuthentication } from '../prompts/authentication.ts';
import { handleCertificateErrors } from '../prompts/certificates.ts';
import { askPermission, type PermissionScope } from '../prompts/permissions.ts';
import { listenForSignals } from '../signals/listen.ts';
import type { LinkTabs } from './link-tabs.ts';
import type { Tab } from './tab.ts';
import type { AttachedTarget, TargetSetup } from './target.ts';

/** What preparing a target needs from its browser. */
interface PrepareOptions {
  guard: AddressGuard;
  linkTabs: LinkTabs;
  contextId: string | undefined;
  /** The profile's own set-up, such as its identity. */
  setup: TargetSetup | undefined;
}

/** Attaches to each new target of these types, and pauses it until it is prepared. */
export function autoAttach(...types: AttachedTarget['type'][]): Protocol.Target.SetAutoAttachRequest {
  return { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter: types.map((type) => ({ type })) };
}

/** Sends a target everything that it needs before its first script, and resumes it. */
export function prepare(target: AttachedTarget, options: PrepareOptions): Promise<unknown> {
  const { session, browserSession, type, tab, frame } = target;
  const { guard, linkTabs, contextId, setup } = options;
  const commands: (Promise<unknown> | undefined)[] = [];
  // A dedicated worker's requests are paused in its page's session.
  if (type !== 'worker') commands.push(guard.follow(session, tab, frame?.id));
  if (tab && frame) {
    commands.push(tab.follow(session, frame.id, frame.parentId));
    handleCertificateErrors(tab, session);
    commands.push(listenForSignals(session, (signal) => handleSignal(tab, signal, { browserSession, contextId })));
    session.on('Page.windowOpen', ({ url }) => tab.pendingPopups.expectPopup(url));
    commands.push(linkTabs.follow(tab, session));
    followAuthentication(tab.dialogs, session);
  }
  if (tab?.app.settings.tools.has('devtools')) {
    // A frame's session has its network events on already.
    if (type === 'worker') tab.enableNetworkEvents(session).catch(() => {});
    tab.networkLog.follow(session);
  }
  commands.push(tab?.consoleLog.follow(session));
  session.post('Target.setAutoAttach', autoAttach('iframe', 'worker'));
  commands.push(setup?.(target));
  if (tab && frame) commands.push(addInitScripts(session));
  session.post('Runtime.runIfWaitingForDebugger');
  const prepared = Promise.all(commands);
  // Frames and workers often detach before they answer, and nothing awaits them.
  prepared.catch(() => {});
  return prepared;
}

function handleSignal(tab: Tab, signal: unknown, scope: PermissionScope): void {
  const permission = PERMISSIONS.find((name) => name === signal);
  if (permission) askPermission(tab.dialogs, tab.url, permission, scope);
  if (signal === 'print')
    tab.notice('The page asked to be printed, and was not. browser_pdf, of the devtools group, saves it as a file.');
  if (signal === 'download') tab.pendingPopups.expectDownload();
  if (typeof signal === 'string' && signal.startsWith(SENT_PASSWORD))
    tab.sentPasswords.mask(signal.slice(SENT_PASSWORD.length));
}
