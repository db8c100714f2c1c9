import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { QUIET } from './peers.ts';

/** DESKHAND_TEST_COMMAND measures an executable instead of the bundle. */
export const DESKHAND = process.env.DESKHAND_TEST_COMMAND
  ? [process.env.DESKHAND_TEST_COMMAND]
  : [process.execPath, resolve(import.meta.dirname, '../../dist/deskhand.cjs')];

export interface Reply {
  /** All text blocks, joined. */
  text: string;
  /** The first text block. */
  first: string;
  image: Buffer | undefined;
  isError: boolean;
  structured: unknown;
}

interface ToolResult {
  content: { type: string; text?: string; data?: string }[];
  isError?: boolean;
  structuredContent?: unknown;
}

type Message = { id?: number; method?: string; result?: unknown; error?: { message: string } };

const REPLY_TIMEOUT_MS = 90_000;

/** A stdio MCP server in its own home folder, with a minimal client that adds almost nothing to a timing. */
export class Server {
  /** The number of calls so far, and the bytes of text in their answers. */
  readonly spent = { calls: 0, bytes: 0 };
  readonly folder = mkdtempSync(join(tmpdir(), 'dh-bench-'));
  readonly #child;
  readonly #exited: Promise<unknown>;
  readonly #waiting = new Map<number, (message: Message) => void>();
  #lastId = 0;
  #stderr = '';

  private constructor([program = '', ...args]: string[], env: NodeJS.ProcessEnv) {
    const own = { PATH: process.env.PATH, HOME: this.folder, DESKHAND_HOME: join(this.folder, 'deskhand') };
    this.#child = spawn(program, args, { cwd: this.folder, env: { ...own, ...QUIET, ...env } });
    this.#child.stderr.on('data', (chunk) => {
      this.#stderr = (this.#stderr + chunk).slice(-2000);
    });
    createInterface({ input: this.#child.stdout }).on('line', (line) => {
      const message: Message = line.startsWith('{') ? JSON.parse(line) : {};
      if (message.id !== undefined && !message.method) this.#waiting.get(message.id)?.(message);
    });
    this.#exited = once(this.#child, 'exit').finally(() => {
      for (const reply of this.#waiting.values()) reply({ error: { message: `the server ended: ${this.#stderr}` } });
    });
  }

  /** Returns once the server has answered `initialize`. */
  static async start(command: string[], env: NodeJS.ProcessEnv = {}): Promise<Server> {
    const server = new Server(command, env);
    const clientInfo = { name: 'bench', version: '1' };
    await server.request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
    server.#write({ method: 'notifications/initialized' });
    return server;
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  async request<T>(method: string, params: object = {}): Promise<T> {
    const id = ++this.#lastId;
    const { promise, resolve: reply } = Promise.withResolvers<Message>();
    const timer = setTimeout(reply, REPLY_TIMEOUT_MS, { error: { message: 'no reply' } });
    this.#waiting.set(id, reply);
    this.#write({ id, method, params });
    const { result, error } = await promise;
    clearTimeout(timer);
    this.#waiting.delete(id);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result as T;
  }

  /** Calls a tool, and returns its answer even if that is an error. */
  async attempt(name: string, args: object = {}): Promise<Reply> {
    const {
      content,
      isError = false,
      structuredContent: structured,
    } = await this.request<ToolResult>('tools/call', { name, arguments: args });
    const texts = content.flatMap((block) => block.text ?? []);
    const data = content.find(({ type }) => type === 'image')?.data;
    const text = texts.join('\n');
    this.spent.calls++;
    this.spent.bytes += Buffer.byteLength(text);
    return { text, first: texts[0] ?? '', image: data ? Buffer.from(data, 'base64') : undefined, isError, structured };
  }

  async call(name: string, args: object = {}): Promise<Reply> {
    const reply = await this.attempt(name, args);
    if (reply.isError) throw new Error(`${name}: ${reply.text.slice(0, 600)}`);
    return reply;
  }

  async close(): Promise<void> {
    this.#child.stdin.end();
    const timers = [setTimeout(() => this.#child.kill(), 2500), setTimeout(() => this.#child.kill('SIGKILL'), 5000)];
    await this.#exited;
    timers.forEach(clearTimeout);
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #write(message: object): void {
    this.#child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }
}
