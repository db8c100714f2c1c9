import { createInterface } from 'node:readline';
import type { App } from '../../app/app.ts';
import { DeskhandError, explain } from '../../core/error.ts';
import type { Settings } from '../../core/settings/settings.ts';
import { GROUPS } from '../../core/settings/table.ts';
import type { Dispatcher } from '../../server/dispatcher.ts';
import type { Reply } from '../../server/gate.ts';
import type { Result } from '../../server/result.ts';
import { withDispatcher } from '../session.ts';
import { askInTerminal, escapeControls } from '../terminal.ts';
import { describe, listingOf } from '../tools.ts';
import { notAParameter, readLine, splitCall, type ToolCall } from './words.ts';

export const USAGE = `Usage: deskhand call TOOL [--param value…] [--confirm]
       deskhand call [--confirm] < CALLS

Calls a tool of any group, through the same gate as an MCP client: a write needs --confirm.
Tabs and refs last for one run, so give a sequence on standard input, one call a line:
  browser_navigate --url example.com
  {"name":"browser_snapshot","arguments":{"find":"More"}}

  --json         Print each result as one line of MCP's JSON
  --keep-going   Do not stop at the first call that fails

For a tool's parameters: deskhand tools TOOL`;

export function usageFor(argv: string[]): string | undefined {
  const { call } = splitCall(argv);
  return call && describe(listingOf(call.name));
}

export async function run(words: string[], settings: Settings, argv: string[]): Promise<number> {
  const { call, others, confirmed } = splitCall(argv);
  const stray = words.find((word) => word !== '--json' && word !== '--keep-going');
  if (stray !== undefined) {
    throw call ? notAParameter(stray, call) : new DeskhandError('bad_argument', `Unknown flag: ${stray}`, USAGE);
  }
  // Groups are off to spare a model's context, which is no reason here. One that a person turned off stays off.
  const chosen = process.env.DESKHAND_TOOLS || others.some((word) => /^--tools(=|$)/.test(word));
  const tools = chosen ? settings.tools : new Set(GROUPS);
  return withDispatcher({ ...settings, tools }, (dispatcher, app, stopping) => {
    const caller = new Caller(dispatcher, app, stopping, { json: words.includes('--json'), confirmed });
    return call ? caller.one(call) : caller.sequence(words.includes('--keep-going') || process.stdin.isTTY);
  });
}

interface Options {
  json: boolean;
  confirmed: boolean;
}

class Caller {
  readonly #dispatcher: Dispatcher;
  readonly #app: App;
  readonly #stopping: AbortSignal;
  readonly #options: Options;
  #lines: AsyncIterator<string> | undefined;

  constructor(dispatcher: Dispatcher, app: App, stopping: AbortSignal, options: Options) {
    this.#dispatcher = dispatcher;
    this.#app = app;
    this.#stopping = stopping;
    this.#options = options;
  }

  async one({ name, args }: ToolCall, reply?: Reply): Promise<number> {
    // Only a person at a terminal is asked: the next line of a piped sequence must not answer for them.
    const caller = { signal: this.#stopping, canAsk: process.stdin.isTTY, reply };
    const outcome = await this.#dispatcher.dispatch(name, { confirm: this.#options.confirmed, ...args }, caller);
    if ('question' in outcome)
      return this.one({ name, args }, await askInTerminal(outcome.question, () => this.#nextLine()));
    return this.#show(outcome);
  }

  /** Each line runs as it arrives, so that a program can read a ref from one answer and use it in the next call. */
  async sequence(keepGoing: boolean): Promise<number> {
    if (process.stdin.isTTY) console.error('Type one call a line: TOOL --param value. Ctrl+D ends.');
    let code = 0;
    for (let number = 1; (code === 0 || keepGoing) && !this.#stopping.aborted; number++) {
      const line = await this.#nextLine();
      if (line === undefined) break;
      try {
        const call = readLine(line);
        if (call && (await this.one(call)) !== 0) code = 1;
      } catch (error) {
        code = await this.#show({
          content: [{ type: 'text', text: `Line ${number}: ${explain(error)}` }],
          isError: true,
        });
      }
    }
    return code;
  }

  async #nextLine(): Promise<string | undefined> {
    this.#lines ??= createInterface({ input: process.stdin, crlfDelay: Infinity })[Symbol.asyncIterator]();
    return (await this.#lines.next()).value;
  }

  async #show(result: Result): Promise<number> {
    if (this.#options.json) console.log(JSON.stringify(result));
    for (const [index, block] of this.#options.json ? [] : result.content.entries()) {
      const text =
        block.type === 'text' ? escapeControls(block.text) : await this.#savePicture(block.data, block.mimeType);
      // Notices go to stderr, so that a JSON answer can be piped as it is.
      const notice = index > 0 && result.content[index - 1]?.type === 'text';
      (result.isError || notice ? console.error : console.log)(text);
    }
    return result.isError ? 1 : 0;
  }

  async #savePicture(data: string, mimeType: string): Promise<string> {
    const file = await this.#app.files.writable(
      `picture-${Date.now()}.${mimeType.replace('image/', '')}`,
      false,
      'picture',
    );
    await file.write(Buffer.from(data, 'base64'));
    return file.path;
  }
}
