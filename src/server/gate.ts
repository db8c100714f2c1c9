import { randomUUID } from 'node:crypto';
import type { Intent } from '../core/call.ts';
import { DeskhandError } from '../core/error.ts';
import type { Settings } from '../core/settings/settings.ts';
import { assertShowable, shownIn } from '../policy/approval.ts';

const ONCE = 'Yes, once';
const NO = 'No';
const MAX_OPEN_QUESTIONS = 100;

/** What to put to the person. The first choice is no, for clients that fill a form in by themselves. */
export interface Question {
  id: string;
  message: string;
  choices: string[];
}

export interface Reply {
  id: string;
  /** Undefined where the person declined, cancelled or chose nothing. */
  choice?: string;
}

/** Decides whether a write may go ahead. */
export class Gate {
  /** The scopes for which the person said always. */
  readonly granted: Set<string>;
  readonly #settings: Settings;
  /** What each open question was about, so that a yes counts once, and for that call alone. */
  readonly #open = new Map<string, string>();

  constructor(settings: Settings, granted = new Set<string>()) {
    this.granted = granted;
    this.#settings = settings;
  }

  /** Throws if the write is refused; true if it still needs `ask`. */
  check(name: string, confirmed: boolean, canAsk: boolean): boolean {
    const { readOnly, confirm } = this.#settings;
    if (readOnly)
      throw new DeskhandError('refused', `Nothing was done: this call writes, and Deskhand runs with --read-only.`);
    if (confirm === 'token' && !confirmed) {
      throw new DeskhandError('unconfirmed', `Nothing was done: ${name} writes.`, 'Call it again with confirm:true.');
    }
    if (confirm === 'ask' && !canAsk) {
      throw new DeskhandError(
        'refused',
        'Nothing was done: with --confirm ask the person must agree, and this client cannot ask them (no elicitation).',
        'The person can use a client that supports elicitation, or start Deskhand with --confirm token.',
      );
    }
    return confirm === 'ask';
  }

  /** Throws on a no; undefined on a yes, given now or remembered; otherwise the question to ask. */
  ask(call: unknown, intent: Intent, reply?: Reply): Question | undefined {
    const { action, scope } = intent;
    const keys = shownIn(intent)?.steps.flatMap(({ key }) => key ?? []) ?? [];
    const always = scope && `Yes, always for ${scope.label}`;
    const subject = JSON.stringify([call, action, keys]);
    if (reply) {
      const asked = this.#open.get(reply.id);
      this.#open.delete(reply.id);
      if (reply.choice === undefined || !reply.choice.startsWith('Yes')) throw declined();
      // If the page or window changed while the person read, their yes was to something else.
      if (asked === subject) {
        if (scope && reply.choice === always) this.granted.add(scope.key);
        else if (reply.choice !== ONCE) throw declined();
        return undefined;
      }
    }
    const needed = scope ? [scope.key] : keys;
    if (needed.length > 0 && needed.every((key) => this.granted.has(key))) return undefined;
    assertShowable(intent);
    const id = randomUUID();
    this.#open.set(id, subject);
    if (this.#open.size > MAX_OPEN_QUESTIONS) this.#open.delete(this.#open.keys().next().value ?? '');
    return {
      id,
      message: `The agent wants to ${action}. Allow it?`,
      choices: always ? [NO, ONCE, always] : [NO, ONCE],
    };
  }
}

function declined(): DeskhandError {
  return new DeskhandError(
    'refused',
    'Nothing was done: the person did not agree.',
    'Ask them what they want instead.',
  );
}
