import type { App } from '../../app/app.ts';
import type { Answer, Call } from '../../core/call.ts';
import type { DesktopContext } from '../context.ts';
import { Desktop } from '../desktop.ts';
import { answerFor, noticesFor } from './answer.ts';
import type { ActionResult } from './result.ts';

/** Runs one action on the desktop, and turns its result into the call's answer. */
export function runAction(
  app: App,
  call: Call,
  action: (desktop: DesktopContext) => Promise<ActionResult>,
): Promise<Answer> {
  return app.use(Desktop).run(call, async (desktop) => {
    const result = await action(desktop);
    call.notices.push(...noticesFor(result));
    return answerFor(result);
  });
}
