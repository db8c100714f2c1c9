import type { Server } from '../client.ts';
import type { Player } from './job.ts';

/** Calls a peer's tools, and keeps each call with its answer. */
export class Caller {
  readonly transcript: Player['transcript'] = [];
  /** The peers do not all wait for what an action starts. */
  readonly graceMs = 3000;
  readonly server: Server;

  constructor(server: Server) {
    this.server = server;
  }

  async call(tool: string, given: object = {}): Promise<string> {
    const { text, isError } = await this.server.attempt(tool, given);
    this.transcript.push({ tool, given, answer: text });
    if (isError) throw new Error(`${tool}: ${text}`);
    return text;
  }
}
