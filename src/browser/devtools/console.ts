import type { Protocol } from 'devtools-protocol';
import type { App } from '../../app/app.ts';
import { clip, quote } from '../../core/text.ts';
import { SIGNAL_MARK } from '../../injected/signal-names.ts';
import type { CdpSession } from '../cdp/session.ts';
import { BROWSER_LIMITS } from '../limits.ts';

const LEVELS = ['debug', 'info', 'warning', 'error'] as const;
type Level = (typeof LEVELS)[number];

interface Message {
  id: number;
  level: Level;
  text: string;
  source?: string;
}

const LEVEL_OF: Record<string, Level> = {
  debug: 'debug',
  verbose: 'debug',
  warn: 'warning',
  warning: 'warning',
  error: 'error',
  assert: 'error',
};
const RELEASE_EVERY = 200;

/** A tab's latest console messages and uncaught errors. Only the devtools group keeps them. */
export class ConsoleLog {
  readonly #messages: Message[] = [];
  readonly #secrets: App['secrets'];
  readonly #keeps: boolean;
  readonly #uncaught: (summary: string) => void;
  #lastId = 0;

  /** `uncaught` gets the first line of each uncaught error, with or without the devtools group. */
  constructor({ settings, secrets }: Pick<App, 'settings' | 'secrets'>, uncaught: (summary: string) => void) {
    this.#secrets = secrets;
    this.#keeps = settings.tools.has('devtools');
    this.#uncaught = uncaught;
  }

  follow(session: CdpSession): Promise<unknown> {
    const since = Date.now();
    let held = 0;
    // The page keeps alive every object that it has logged to us, until told otherwise.
    const release = () => {
      if (++held % RELEASE_EVERY === 0) session.post('Runtime.releaseObjectGroup', { objectGroup: 'console' });
    };
    session.on('Runtime.consoleAPICalled', ({ type, args, stackTrace }) => {
      release();
      if (this.#keeps && args[0]?.value !== SIGNAL_MARK)
        this.#add(LEVEL_OF[type] ?? 'info', format(args), stackTrace?.callFrames[0]);
    });
    session.on('Runtime.exceptionThrown', ({ timestamp, exceptionDetails: details }) => {
      release();
      const thrown = details.exception ? show(details.exception) : '';
      if (this.#keeps) this.#add('error', `${details.text} ${thrown}`.trim(), details);
      // Enabling the domain replays what a tab threw before it was ours.
      if (timestamp < since - 1000) return;
      const summary = this.#clip((thrown || details.text).split('\n', 1)[0] ?? '', 200);
      this.#uncaught(summary);
    });
    if (this.#keeps) {
      session.on('Log.entryAdded', ({ entry }) => {
        // A worker's own session has given its messages already.
        if (entry.source !== 'worker') this.#add(LEVEL_OF[entry.level] ?? 'info', entry.text, entry);
      });
      session.post('Log.enable');
    }
    return session.send('Runtime.enable');
  }

  /** One line a message, for those of `minLevel` or above that came after the one numbered `since`. */
  list(minLevel = 'debug', since = 0): string[] {
    const wanted = LEVELS.slice(LEVELS.indexOf(LEVEL_OF[minLevel] ?? 'info'));
    return this.#messages
      .filter(({ id, level }) => id > since && wanted.includes(level))
      .map(({ id, level, text, source }) => `${id} ${level} ${quote(text)}${source ? ` at ${quote(source)}` : ''}`);
  }

  #add(level: Level, text: string, place?: { url?: string; lineNumber?: number }): void {
    const line = place?.lineNumber === undefined ? '' : `:${place.lineNumber + 1}`;
    const source =
      place?.url && (level === 'error' || level === 'warning') ? this.#clip(place.url, 200) + line : undefined;
    this.#messages.push({ id: ++this.#lastId, level, text: this.#clip(text, BROWSER_LIMITS.consoleChars), source });
    if (this.#messages.length > BROWSER_LIMITS.consoleMessages) this.#messages.shift();
  }

  /** Redacts before cutting, since half a secret is not recognised. Copies, since V8 keeps a sliced string whole. */
  #clip(text: string, max: number): string {
    return text.length <= max ? text : structuredClone(clip(this.#secrets.redact(text), max));
  }
}

function format(args: Protocol.Runtime.RemoteObject[]): string {
  const [first = '', ...rest] = args.map(show);
  if (args[0]?.type !== 'string') return [first, ...rest].join(' ');
  const filled = first.replace(/%[sdifoOc]/g, (mark) => {
    const value = rest.shift();
    return value === undefined ? mark : mark === '%c' ? '' : value;
  });
  return [filled, ...rest].join(' ');
}

function show({ type, subtype, value, description, preview }: Protocol.Runtime.RemoteObject): string {
  if (!preview || (subtype !== undefined && subtype !== 'array'))
    return description ?? String(value ?? subtype ?? type);
  const items = preview.properties.map((property) => {
    const text = property.type === 'string' ? JSON.stringify(property.value) : (property.value ?? property.type);
    return subtype === 'array' ? text : `${property.name}: ${text}`;
  });
  const inside = [...items, ...(preview.overflow ? ['…'] : [])].join(', ');
  return subtype === 'array' ? `[${inside}]` : `{${inside}}`;
}
