// Makes calls for a shell command, and shows their results.
import { join } from 'node:path';
import type { App } from '../../app/app.ts';
import { explain } from '../../core/error.ts';
import { escapeLineBreaks } from '../../core/text.ts';
import type { Dispatcher } from '../../server/dispatcher.ts';
import type { Reply } from '../../server/gate.ts';
import type { Result } from '../../server/result.ts';
import { askInTerminal, escapeControls, type Terminal } from '../terminal.ts';
import { readLine, type ToolCall } from './words.ts';

export interface CallOptions {
  json: boolean;
  confirmed: boolean;
}

export class Caller {
  readonly #dispatcher: Dispatcher;
  readonly #app: App;
  readonly #stopping: AbortSignal;
  readonly #terminal: Terminal;
  readonly #options: CallOptions;

  constructor(dispatcher: Dispatcher, app: App, stopping: AbortSignal, terminal: Terminal, options: CallOptions) {
    this.#dispatcher = dispatcher;
    this.#app = app;
    this.#stopping = stopping;
    this.#terminal = terminal;
    this.#options = options;
  }

  /** Gives the exit code. */
  async one(call: ToolCall): Promise<number> {
    return this.#show(await this.result(call));
  }

  async result({ name, args }: ToolCall, timeLimitMs?: number, reply?: Reply): Promise<Result> {
    // Only a person at a terminal is asked: the next line of a piped sequence must not answer for them.
    const caller = { signal: this.#stopping, canAsk: this.#terminal.interactive, reply, timeLimitMs };
    const outcome = await this.#dispatcher.dispatch(name, { confirm: this.#options.confirmed, ...args }, caller);
    if (!('question' in outcome)) return outcome;
    return this.result({ name, args }, timeLimitMs, await askInTerminal(outcome.question, this.#terminal));
  }

  /** Each line runs as it arrives, so that a program can read a ref from one answer and use it in the next call. */
  async sequence(keepGoing: boolean): Promise<number> {
    const terminal = this.#terminal;
    if (terminal.interactive) terminal.err('Type one call a line: TOOL --param value. Ctrl+D ends.');
    let code = 0;
    for (let number = 1; (code === 0 || keepGoing) && !this.#stopping.aborted; number++) {
      const line = await terminal.readLine();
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

  async #show(result: Result): Promise<number> {
    const { out, err } = this.#terminal;
    if (this.#options.json) out(escapeLineBreaks(JSON.stringify(result)));
    for (const [index, block] of this.#options.json ? [] : result.content.entries()) {
      const text =
        block.type === 'text' ? escapeControls(block.text) : await this.#savePicture(block.data, block.mimeType);
      // Notices go to stderr, so that a JSON answer can be piped as it is.
      const notice = index > 0 && result.content[index - 1]?.type === 'text';
      (result.isError || notice ? err : out)(text);
    }
    return result.isError ? 1 : 0;
  }

  async #savePicture(data: string, mimeType: string): Promise<string> {
    const path = join(this.#app.settings.home, 'output', `picture-${Date.now()}.${mimeType.replace('image/', '')}`);
    const file = await this.#app.files.writable(path, false, 'picture');
    await file.write(Buffer.from(data, 'base64'));
    return file.path;
  }
}
