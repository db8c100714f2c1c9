import type { ChildProcess, StdioOptions } from 'node:child_process';
import { parse } from 'node:path';
import { forkWorker } from '../../../core/shipped/runtime.ts';
import { browserEnvironment } from '../launch/process.ts';

/**
 * Starts a worker that outlives this process, with `more` as its file descriptors from 4 on. Its first message is `true`
 * or a reason; `failure` resolves with undefined or with that reason.
 */
export function forkLastingWorker(name: string, more: Extract<StdioOptions, unknown[]> = []) {
  const worker: ChildProcess = forkWorker(name, {
    stdio: ['ignore', 'ignore', 'ignore', 'ipc', ...more],
    env: browserEnvironment(),
    // It must not keep a project's folder in use.
    cwd: parse(process.execPath).root,
    detached: true,
  });
  const failure = new Promise<string | undefined>((resolve) => {
    worker.once('message', (answer) => resolve(answer === true ? undefined : String(answer)));
    worker.on('error', ({ message }) => resolve(message));
    worker.once('exit', (code, signal) => resolve(signal ?? `exit code ${code}`));
  });
  void failure.then((reason) => (reason === undefined ? worker.unref() : worker.kill('SIGKILL')));
  return { worker, failure };
}
