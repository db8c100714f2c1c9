import { Script } from 'node:vm';
import type { Protocol } from 'devtools-protocol';
import type { Call } from '../../core/call.ts';
import { codeOf, DeskhandError } from '../../core/error.ts';
import { clip, quote } from '../../core/text.ts';
import plain from '../../injected/main-world/plain.ts?script';
import { CdpError } from '../cdp/transport.ts';
import type { Tab } from '../tabs/tab.ts';

const SCRIPT_MS = 30_000;
const TO_PLAIN = `async function () { const exported = {}; ${plain}; return exported.toPlain(await this); }`;

/** The script's own exception, as opposed to a failure to run it. */
export class ScriptError extends DeskhandError {
  readonly type: string;
  readonly reason: string;

  constructor({ exception, text }: Protocol.Runtime.ExceptionDetails) {
    const [thrown = ''] = String(exception?.description ?? exception?.value ?? text).split('\n    at ');
    const type = exception?.className ?? 'Error';
    super('failed', `The script threw ${quote(clip(thrown, 1000))}.`, undefined, { sent: 'no' });
    this.type = type;
    this.reason = thrown;
  }
}

/** `source` as an expression, if it is one. It is only parsed here, never run. */
export function asExpression(source: string): string | undefined {
  const expression = `(${source.trimEnd().replace(/;+$/, '')}\n)`;
  try {
    new Script(`async () => [${expression.slice(1, -1)}]; async () => ${expression}`);
    return expression;
  } catch {
    return undefined;
  }
}

/** Runs an expression, statements or a function in the page's own world, and gives the result as plain data. */
export async function evaluate(tab: Tab, source: string, call: Call): Promise<unknown> {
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
    if (reply.exceptionDetails?.exception?.description?.startsWith('SyntaxError: Illegal return')) {
      reply = await run(`(async () => {${source}\n})()`);
    }
    const { objectId } = reply.result;
    if (objectId && !reply.exceptionDetails && reply.result.type !== 'symbol') {
      const options = { awaitPromise: true, returnByValue: true, userGesture: true };
      reply = await session.send('Runtime.callFunctionOn', { objectId, functionDeclaration: TO_PLAIN, ...options });
    }
    if (reply.exceptionDetails) throw new ScriptError(reply.exceptionDetails);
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
    return result;
  } catch (error) {
    if (codeOf(error) === 'dialog_open')
      call.notices.push('The script is held by a dialog, so its result is not known.');
    else if (error instanceof CdpError && /navigated|context/i.test(error.reason)) {
      throw new DeskhandError('failed', 'The page navigated before the script had finished.', undefined, {
        sent: 'yes',
      });
    } else throw error;
    return null;
  } finally {
    session.post('Runtime.releaseObjectGroup', { objectGroup });
    for (const document of tab.documents.opened()) document.post('invalidateSnapshots');
  }
}
