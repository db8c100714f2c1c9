import type { z } from 'zod';
import { readArguments } from '../core/arguments.ts';
import { type Answer, Call } from '../core/call.ts';
import { Deadline } from '../core/deadline.ts';
import { DeskhandError, type InputSent, outcomeOf, sentWith } from '../core/error.ts';
import { LIMITS } from '../core/limits.ts';
import { Queue } from '../core/queue.ts';
import { escapeLineBreaks } from '../core/text.ts';
import { shownIn, withFile } from '../policy/approval.ts';
import { noteRunning, recordWrite } from '../policy/log.ts';
import { type ArgsOf, type Tool, type Write, writeOf } from '../tools/definition.ts';
import { Catalog } from './catalog.ts';
import type { Question, Reply } from './gate.ts';
import { pagingNote } from './paging.ts';
import { errorResult, pageOf, type Result, redactAnswer, redactFor, resultOf } from './result.ts';
import type { Session } from './session.ts';

type Args = ArgsOf<z.ZodRawShape>;

/** How long a tool may take to release keys and say what it sent, once its deadline has passed. */
const UNWIND_MS = 400;
const INTENT_MS = 10_000;

export interface Caller {
  signal?: AbortSignal;
  /** Whether a `question` can be put to the person. Their answer comes back as `reply`, with the same call. */
  canAsk?: boolean;
  reply?: Reply;
  /** In place of the limit that MCP clients need. */
  timeLimitMs?: number;
}

/** The one path of every call of a session, from MCP or the command line. It never throws. */
export class Dispatcher {
  readonly catalog: Catalog;
  readonly #session: Session;
  readonly #admission = new Queue();
  readonly #running = new Map<AbortController, Promise<unknown>>();

  constructor(session: Session) {
    this.#session = session;
    this.catalog = new Catalog(session.settings);
  }

  async dispatch(name: string, given: unknown, caller: Caller = {}): Promise<Result | { question: Question }> {
    const stop = new AbortController();
    const cancel = () => stop.abort();
    if (caller.signal?.aborted) cancel();
    caller.signal?.addEventListener('abort', cancel);
    using deadline = new Deadline((caller.timeLimitMs ?? LIMITS.callMs) - 2 * UNWIND_MS, stop.signal);
    const outcome = this.#perform(name, given, caller, new Call(deadline));
    this.#running.set(stop, outcome);
    try {
      return await outcome;
    } finally {
      this.#running.delete(stop);
      caller.signal?.removeEventListener('abort', cancel);
    }
  }

  /** Cancels the calls in flight and, once each has unwound, ends the session. */
  async close(): Promise<void> {
    const reason = new DeskhandError('cancelled', 'The call was cancelled, because the server is stopping.');
    for (const stop of this.#running.keys()) stop.abort(reason);
    await Promise.all(this.#running.values());
    await this.#session.app.close();
  }

  async #perform(name: string, given: unknown, caller: Caller, call: Call): Promise<Result | { question: Question }> {
    const { app, keptAnswers } = this.#session;
    let log: ((outcome: string) => void) | undefined;
    try {
      if (this.#running.size >= LIMITS.callsInFlight) {
        throw new DeskhandError('limit', `${LIMITS.callsInFlight} calls are in flight.`, 'Wait for their answers.');
      }
      const tool = this.catalog.find(name);
      const read = readArguments(this.catalog.params(tool), given);
      const args: Args = { max_chars: tool.budget ?? LIMITS.maxAnswerChars, ...read };
      const write = writeOf(tool, args);
      if (write && args.offset) {
        const page = pageOf(keptAnswers.get(name, args), args.max_chars, args.offset);
        return resultOf(page, [pagingNote(page, args.offset, true)], redactFor(call, app.secrets));
      }
      if (write) log = (outcome) => recordWrite(app, { tool: name, target: call.target ?? targetIn(args), outcome });
      const question = await this.#admit(name, args, write, caller, call);
      if (question) return { question: { ...question, message: app.secrets.redact(question.message) } };
      using _running = write && noteRunning(app, name, targetIn(args));
      const answer = await this.#run(tool, args, call);
      const result = this.#present(tool, args, answer, call);
      log?.(answer.failure === undefined ? 'done' : answer.failure + sentInLog(call.sent));
      return answer.failure === undefined ? result : { ...result, isError: true };
    } catch (error) {
      const known = error instanceof DeskhandError ? error : undefined;
      if (!known)
        console.error(app.secrets.redact(`deskhand: ${name}: ${error instanceof Error ? error.stack : error}`));
      const sent = sentWith(error, call.sent);
      log?.(sent === 'no' ? (known?.code ?? 'failed') : outcomeOf(error, sent) + sentInLog(sent));
      return errorResult(error, call, redactFor(call, app.secrets));
    }
  }

  /** Passes the call through the gate. It throws on a refusal, and gives the question if the person must be asked. */
  #admit(name: string, args: Args, write: Write<Args> | undefined, caller: Caller, call: Call) {
    const { app, gate, settings } = this.#session;
    const mustAsk = write && gate.check(name, args.confirm === true, caller.canAsk ?? false);
    if (settings.confirm !== 'ask') return undefined;
    // Reads wait here too, or they would overtake the writes that came before them.
    return this.#admission.run(call.deadline, async () => {
      if (!mustAsk) return undefined;
      using deadline = call.deadline.within(INTENT_MS);
      let intent = await deadline.race(Promise.resolve(write.intent(args, app, call.withDeadline(deadline))));
      if (write.file && typeof args.path === 'string') intent = withFile(intent, args.path, args.overwrite);
      const shown = shownIn(intent);
      // On a remembered yes nothing was shown, and the call may act wherever the person has said always.
      if (shown) call.restrictTo(gate.granted, caller.reply && shown);
      return gate.ask([name, args], intent, caller.reply);
    });
  }

  /** Redacts the answer and cuts it to its budget. The whole answer of a write is kept, to be read on with `offset`. */
  #present(tool: Tool, args: Args, answer: Answer, call: Call): Result {
    const { app, keptAnswers } = this.#session;
    const { max_chars, offset = 0 } = args;
    const kept = tool.budget !== undefined && writeOf(tool, args) !== undefined;
    const redact = redactFor(call, app.secrets);
    let content = redactAnswer(answer, redact);
    let page = 'paged' in answer && answer.paged ? pageOf(content, Infinity, 0) : pageOf(content, max_chars, offset);
    if (kept && page.range?.shortened && 'json' in content) {
      // The first page of a write cannot be asked for again, so none of it may be lost.
      content = { text: escapeLineBreaks(JSON.stringify(content.json)) };
      page = pageOf(content, max_chars, 0);
    }
    if (kept) keptAnswers.set(tool.name, args, page.range && content);
    const picture = 'picture' in answer ? answer.picture : undefined;
    return resultOf(page, [pagingNote(page, offset, kept), ...call.notices], redact, picture);
  }

  async #run(tool: Tool, args: Args, call: Call): Promise<Answer> {
    call.deadline.check();
    const work = tool.run(args, this.#session.app, call);
    try {
      return await call.deadline.race(work);
    } catch (error) {
      using unwinding = new Deadline(UNWIND_MS, undefined, () => error as DeskhandError);
      return await unwinding.race(work);
    }
  }
}

const sentInLog = (sent: InputSent) => (sent === 'no' ? '' : ` (input sent: ${sent})`);

/** What a call names, for the log, where the tool has not said. Queries and credentials in an address are left out. */
function targetIn(args: Args): string {
  const url = typeof args.url === 'string' ? URL.parse(args.url) : null;
  const site = url?.host ? `${url.protocol}//${url.host}` : undefined;
  return [args.profile, args.name, args.ref, args.selector, args.hwnd, args.path, site].filter(Boolean).join(' ');
}
