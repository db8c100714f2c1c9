import { DeskhandError, type ErrorCode, type InputSent, messageOf } from '../../../core/error.ts';
import { HeldInput } from './held-input.ts';
import type { Held, Request, Service, System } from './system.ts';
import { pause } from './wait.ts';

export type Reply =
  { result: unknown } | { error: { code: ErrorCode; message: string; remedy?: string; sent?: InputSent } };

/** Time for a program to see that a cancelled drag is back at its start. */
const RETURN_MS = 100;

/** Runs in the child: answers the server's requests, and cancels what it was pressing when it disconnects. */
export function serve(system: System, around: (work: () => unknown) => unknown = (work) => work()): void {
  const service: Service = { ...system, cancelInput: (held) => cancelInput(system, held) };
  const input = new HeldInput();
  process.on('message', (request: Request) => {
    const reply = replyOf(() => around(() => Reflect.apply(service[request.method], service, request.args)));
    for (const phase of ['asked', 'done'] as const) input.note(request, phase);
    // A reply that cannot be delivered needs no handling: `disconnect` follows.
    process.send?.(reply, () => {});
  });
  process.on('disconnect', () => {
    const { held } = input;
    if (held) around(() => cancelInput(system, held));
  });
}

/** Releasing a button half-way through a drag would drop the thing on whatever is there. */
function cancelInput(system: System, { buttons, modifiers, origin }: Held): void {
  try {
    if (buttons.length === 0 || !origin) return;
    system.movePointer(origin);
    pause(RETURN_MS);
  } finally {
    system.releaseButtons(buttons);
    system.holdModifiers(modifiers, false);
  }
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
