import type { z } from 'zod';
import type { App } from '../app/app.ts';
import { readArguments } from '../core/arguments.ts';
import { type Answer, Call } from '../core/call.ts';
import { Deadline } from '../core/deadline.ts';
import { DeskhandError } from '../core/error.ts';
import { LIMITS } from '../core/limits.ts';
import { Queue } from '../core/queue.ts';
import { recordWrite } from '../policy/log.ts';
import { type ArgsOf, type Tool, writeOf } from '../tools/definition.ts';
import { Catalog } from './catalog.ts';
import { Gate, type Question, type Reply } from './gate.ts';
import { answerResult, errorResult, type Result } from './result.ts';

type Args = ArgsOf<z.ZodRawShape>;

/** How long a tool may take to release keys and say what it sent, once its deadline has passed. */
const UNWIND_MS = 400;
const INTENT_MS = 10_000;

export interface Caller {
  signal?: AbortSignal;
  /** Whether a `question` can be put to the person. Their answer comes back as `reply`, with the same call. */
  canAsk?: boolean;
  reply?: Reply;
}

/** The one path of every call, from MCP or the command line. It never throws. */
export class Dispatcher {
  readonly catalog: Catalog;
  readonly #app: App;
  readonly #gate: Gate;
  readonly #admission = new Queue();
  readonly #running = new Map<AbortController, Promise<unknown>>();

  constructor(app: App) {
    this.#app = app;
    this.catalog = new Catalog(app.settings);
    this.#gate = new Gate(app.settings);
  }

  async dispatch(name: string, given: unknown, caller: Caller = {}): Promise<Result | { question: Question }> {
    const stop = new AbortController();
    const cancel = () => stop.abort();
    if (caller.signal?.aborted) cancel();
    caller.signal?.addEventListener('abort', cancel);
    using deadline = new Deadline(LIMITS.callMs - 2 * UNWIND_MS, stop.signal);
    const outcome = this.#perform(name, given, caller, new Call(deadline));
    this.#running.set(stop, outcome);
    try {
      return await outcome;
    } finally {
      this.#running.delete(stop);
      caller.signal?.removeEventListener('abort', cancel);
    }
  }

  /** Cancels the calls in flight, and returns once each has unwound. */
  async cancelAll(): Promise<void> {
    const reason = new DeskhandError('cancelled', 'The call was cancelled, because the server is stopping.');
    for (const stop of this.#running.keys()) stop.abort(reason);
    await Promise.all(this.#running.values());
  }

  async #perform(name: string, given: unknown, caller: Caller, call: Call): Promise<Result | { question: Question }> {
    const app = this.#app;
    let record: ((outcome: string) => void) | undefined;
    try {
      if (this.#running.size >= LIMITS.callsInFlight) {
        throw new DeskhandError('limit', `${LIMITS.callsInFlight} calls are in flight.`, 'Wait for their answers.');
      }
      const tool = this.catalog.find(name);
      const read = readArguments(this.catalog.params(tool), given);
      const args: Args = { max_chars: tool.budget ?? LIMITS.maxAnswerChars, ...read };
      const write = writeOf(tool, args);
      if (write) record = (outcome) => recordWrite(app, { tool: name, target: call.target ?? targetIn(args), outcome });
      const mustAsk = write && this.#gate.check(name, args.confirm === true, caller.canAsk ?? false);
      if (app.settings.confirm === 'ask') {
        // Reads wait here too, or they would overtake the writes that came before them.
        const question = await this.#admission.run(call.deadline, async () => {
          if (!mustAsk) return undefined;
          using deadline = call.deadline.within(INTENT_MS);
          const intent = await deadline.race(Promise.resolve(write.intent(args, app, call.withDeadline(deadline))));
          if (!caller.reply) call.restrictTo(this.#gate.granted);
          return this.#gate.ask([name, args], intent, caller.reply);
        });
        if (question) return { question: { ...question, message: app.secrets.redact(question.message) } };
      }
      const result = answerResult(
        await this.#run(tool, args, call),
        call,
        app.secrets,
        args.max_chars,
        args.offset ?? 0,
      );
      record?.('done');
      return result;
    } catch (error) {
      const known = error instanceof DeskhandError ? error : undefined;
      if (!known)
        console.error(app.secrets.redact(`deskhand: ${name}: ${error instanceof Error ? error.stack : error}`));
      const sent = known?.sent ?? call.sent;
      record?.(`${known?.code ?? 'failed'}${sent === 'no' ? '' : ` (input sent: ${sent})`}`);
      return errorResult(error, call, app.secrets);
    }
  }

  async #run(tool: Tool, args: Args, call: Call): Promise<Answer> {
    call.deadline.check();
    const work = tool.run(args, this.#app, call);
    try {
      return await call.deadline.race(work);
    } catch (error) {
      using unwinding = new Deadline(UNWIND_MS, undefined, () => error as DeskhandError);
      return await unwinding.race(work);
    }
  }
}

/** What a call names, for the log, where the tool has not said. Queries and credentials in an address are left out. */
function targetIn(args: Args): string {
  const url = typeof args.url === 'string' ? URL.parse(args.url) : null;
  const site = url?.host ? `${url.protocol}//${url.host}` : undefined;
  return [args.profile, args.name, args.ref, args.selector, args.hwnd, args.path, site].filter(Boolean).join(' ');
}
