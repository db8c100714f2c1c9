import source from '../../injected/main-world/signals.ts?script';
import { LISTENING, SIGNAL_MARK } from '../../injected/signal-names.ts';
import type { CdpSession } from '../cdp/session.ts';

const ANSWER = `screen.dispatchEvent(new Event('${LISTENING}'))`;

export function listenForSignals(session: CdpSession, listener: (signal: unknown) => void): Promise<unknown> {
  session.on('Runtime.consoleAPICalled', ({ args: [mark, signal], executionContextId: contextId }) => {
    if (mark?.value !== SIGNAL_MARK) return;
    if (signal?.value === 'waiting') session.post('Runtime.evaluate', { expression: ANSWER, contextId, silent: true });
    else listener(signal?.value);
  });
  return session.send('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true });
}
