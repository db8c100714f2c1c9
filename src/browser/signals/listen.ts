import source from '../../injected/main-world/signals.ts?script';
import { SIGNAL_MARK } from '../../injected/signal-names.ts';
import type { CdpSession } from '../cdp/session.ts';

export function listenForSignals(session: CdpSession, listener: (signal: unknown) => void): Promise<unknown> {
  session.on('Runtime.consoleAPICalled', ({ args: [mark, signal] }) => {
    if (mark?.value === SIGNAL_MARK) listener(signal?.value);
  });
  return session.send('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true });
}
