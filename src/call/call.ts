import type { Deadline } from './deadline.ts';
import type { InputSent } from './error.ts';

/** What one tool call hands down to the code that does its work. */
export interface Call {
  readonly deadline: Deadline;
  /** Lines for the answer's last text block: what changed, and notices. They are shown with an error too. */
  readonly notices: string[];
  /** Set as input goes out, so that any later failure can say so. */
  sent: InputSent;
  /** What the call acted on, for the log: an element and its site, or a window. Never typed text. */
  target?: string;
  /** Set when the call runs unasked on a remembered yes: the scope keys within which it must then stay. */
  granted?: ReadonlySet<string>;
}

export interface Picture {
  data: Buffer;
  mimeType: 'image/png' | 'image/jpeg';
}

/** A tool's result. The dispatcher redacts it, and cuts it to `max_chars` unless the tool has `paged` it itself. */
export type Answer = { text: string; picture?: Picture; paged?: boolean } | { json: unknown };

/** What a write is about to do, for the person who is asked. */
export interface Intent {
  /** Plain words that follow "The agent wants to": `click the button "Pay" on shop.example`. */
  action: string;
  /** The site or window for which a yes can be remembered. `key` identifies it; `label` is shown. */
  scope?: { key: string; label: string };
}
