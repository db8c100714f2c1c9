import { constants } from 'node:os';
import type { App } from '../app/app.ts';
import type { Settings } from '../core/settings/settings.ts';
import { Dispatcher } from '../server/dispatcher.ts';
import { Session } from '../server/session.ts';

/** Gives `work` the dispatcher that MCP clients use. On Ctrl+C too, keys are released and the browser is closed. */
export async function withDispatcher(
  settings: Settings,
  work: (dispatcher: Dispatcher, app: App, stopping: AbortSignal) => Promise<number>,
): Promise<number> {
  const session = new Session(settings);
  const { app } = session;
  const dispatcher = new Dispatcher(session);
  const stop = new AbortController();
  const interrupted = new Promise<number>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
      process.on(signal, () => resolve(128 + constants.signals[signal]));
    }
    process.stdout.on('error', () => resolve(1));
  });
  try {
    return await Promise.race([work(dispatcher, app, stop.signal), interrupted]);
  } finally {
    stop.abort();
    await dispatcher.close();
  }
}
