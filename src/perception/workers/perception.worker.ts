import { parentPort } from 'node:worker_threads';
import { DeskhandError, messageOf } from '../../core/error.ts';
import { JOBS } from './jobs.ts';
import type { Reply, Request } from './pool.ts';

async function answer({ job, args }: Request): Promise<Reply> {
  try {
    return { result: await (JOBS[job] as (...args: unknown[]) => unknown)(...args) };
  } catch (error) {
    const { code, remedy } = error instanceof DeskhandError ? error : { code: 'failed' as const, remedy: undefined };
    return { error: { code, message: messageOf(error), remedy } };
  }
}

parentPort?.on('message', async (request: Request) => parentPort?.postMessage(await answer(request)));
