import type { Protocol } from 'devtools-protocol';
import { codeOf, DeskhandError } from '../../core/error.ts';
import { clip, quote } from '../../core/text.ts';
import plain from '../../injected/main-world/plain.ts?script';
import type { Reading } from '../../steps/result.ts';
import { asExpression } from '../../steps/script/expression.ts';
import type { Step } from '../../steps/step.ts';
import { CdpError } from '../cdp/transport.ts';
import type { PageAction } from './page-action.ts';

const SCRIPT_MS = 30_000;
const TO_PLAIN = `async function () { const exported = {}; ${plain}; return exported.toPlain(await this); }`;

/** The script's own exception, as opposed to a failure to run it. */
export class ScriptError extends DeskhandError {
  readonly type: string;
  readonly reason: string;

  constructor({ exception, text }: Protocol.Runtime.ExceptionDetails, started: boolean) {
    const [thrown = ''] = String(exception?.description ?? exception?.value ?? text).split('\n    at ');
    const type = exception?.className ?? 'Error';
    const remedy = started ? 'What it did before that stays done.' : 'None of it ran.';
    super('failed', `The script threw ${quote(clip(thrown, 1000))}.`, remedy, { sent: started ? 'unknown' : 'no' });
    this.type = type;
    this.reason = thrown;
  }
}

/** A syntax error in the script itself has no stack frame. One from `JSON.parse` or `eval` in the script has. */
function failedToParse({ exceptionDetails }: Protocol.Runtime.EvaluateResponse): boolean {
  const { className, description = '' } = exceptionDetails?.exception ?? {};
  return className === 'SyntaxError' && !description.includes('\n    at ');
}

/** Runs an expression, statements or a function in the page's own world, and gives the result as plain data. */
export async function evaluate({ tab, call }: PageAction, { script: source = '' }: Step): Promise<Reading> {
  const { session } = tab;
  const objectGroup = 'evaluate';
  const run = (expression: string) =>
    // The console's mode allows `await` at the top level.
    session.send('Runtime.evaluate', {
      expression,
      objectGroup,
      replMode: true,
      awaitPromise: true,
      userGesture: true,
      timeout: SCRIPT_MS,
    });
  const outcome = async () => {
    // The braces keep the script's declarations from clashing with the page's.
    let reply = await run(asExpression(source) ?? `{${source}\n}`);
    if (failedToParse(reply) && reply.exceptionDetails?.exception?.description?.includes('Illegal return')) {
      reply = await run(`(async () => {${source}\n})()`);
    }
    const started = !failedToParse(reply);
    const { objectId } = reply.result;
    if (objectId && !reply.exceptionDetails && reply.result.type !== 'symbol') {
      const options = { awaitPromise: true, returnByValue: true, userGesture: true };
      reply = await session.send('Runtime.callFunctionOn', { objectId, functionDeclaration: TO_PLAIN, ...options });
    }
    if (reply.exceptionDetails) throw new ScriptError(reply.exceptionDetails, started);
    const { value, unserializableValue, description } = reply.result;
    return value !== undefined ? value : (unserializableValue?.replace(/n$/, '') ?? description ?? null);
  };
  using deadline = call.deadline.within(
    SCRIPT_MS,
    () => new DeskhandError('timeout', `The script did not finish within ${SCRIPT_MS / 1000} s.`),
  );
  call.recordInput('unknown');
  try {
    const result = await deadline.race(outcome());
    call.recordInput('yes');
    return { kind: 'read', value: result };
  } catch (error) {
    if (codeOf(error) === 'dialog_open')
      call.notices.push('The script is held by a dialog, so its result is not known.');
    else if (error instanceof CdpError && /navigated|context/i.test(error.reason)) {
      throw new DeskhandError('failed', 'The page navigated before the script had finished.', undefined, {
        sent: 'yes',
      });
    } else throw error;
    return { kind: 'read', value: null };
  } finally {
    session.post('Runtime.releaseObjectGroup', { objectGroup });
    for (const document of tab.documents.opened()) document.post('invalidateSnapshots');
  }
}
