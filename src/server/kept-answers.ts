import { DeskhandError } from '../core/error.ts';
import type { Content } from './result.ts';

/** An agent pages through one answer at a time, or through a few when it calls in parallel. */
const MAX_KEPT = 8;

/** The long answers of recent writes, so that reading on with `offset` never repeats the write. */
export class KeptAnswers {
  readonly #byCall = new Map<string, Content>();

  /** With no `content`, forgets the answer of an earlier call like this one. */
  set(tool: string, args: object, content: Content | undefined): void {
    if (!content && this.#byCall.size === 0) return;
    const key = keyOf(tool, args);
    this.#byCall.delete(key);
    if (content) this.#byCall.set(key, content);
    for (const oldest of [...this.#byCall.keys()].slice(0, -MAX_KEPT)) this.#byCall.delete(oldest);
  }

  get(tool: string, args: object): Content {
    const content = this.#byCall.get(keyOf(tool, args));
    if (content) return content;
    throw new DeskhandError(
      'not_found',
      `Nothing was run: offset reads on in the answer of an earlier ${tool} call with the same arguments, and none is kept.`,
      'Without offset the call runs; give it a max_chars that holds the whole answer.',
    );
  }
}

function keyOf(tool: string, args: object): string {
  return JSON.stringify([tool, { ...args, offset: undefined, max_chars: undefined, confirm: undefined }]);
}
