import { constants } from 'node:os';
import { App } from '../app/app.ts';
import type { Settings } from '../core/settings/settings.ts';
import { Dispatcher } from '../server/dispatcher.ts';

/** Gives `work` the dispatcher that MCP clients use. On Ctrl+C too, keys are released and the browser is closed. */
export async function withDispatcher(
  settings: Settings,
  work: (dispatcher: Dispatcher, app: App, stopping: AbortSignal) => Promise<number>,
): Promise<number> {
  const app = new App(settings);
  const dispatcher = new Dispatcher(app);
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
    await dispatcher.cancelAll();
    await app.close();
  }
}
