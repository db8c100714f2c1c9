import { DeskhandError, type ErrorCode, type InputSent, messageOf } from '../../../core/error.ts';
import type { Request, System } from './system.ts';

export type Reply =
  { result: unknown } | { error: { code: ErrorCode; message: string; remedy?: string; sent?: InputSent } };

/** Runs in the child: answers the server's requests, and releases all buttons and keys when the server disconnects. */
export function serve(system: System, around: (work: () => unknown) => unknown = (work) => work()): void {
  process.on('message', ({ method, args }: Request) => {
    const reply = replyOf(() => around(() => Reflect.apply(system[method], system, args)));
    // A reply that cannot be delivered needs no handling: `disconnect` follows.
    process.send?.(reply, () => {});
  });
  process.on('disconnect', () => around(system.releaseInput));
}

function replyOf(work: () => unknown): Reply {
  try {
    return { result: work() };
  } catch (error) {
    const known = error instanceof DeskhandError ? error : undefined;
    return {
      error: { code: known?.code ?? 'failed', message: messageOf(error), remedy: known?.remedy, sent: known?.sent },
    };
  }
}
