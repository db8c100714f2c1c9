/** One line of a snapshot: an element, or plain text when it has no role. */
export interface Line {
  depth: number;
  ref?: number;
  role?: string;
  name: string;
  value?: string;
  /** The server's own words (`checked`, `level=2`). Anything from the page goes through `quote` first. */
  states?: string[];
}

/** Text from a page or program as a JSON string on one line, so that it can forge no line, ref or message. */
export function quote(text: string): string {
  return JSON.stringify(text.toWellFormed()).replace(
    /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** At most `most` UTF-16 units of `text`, with … where it was cut, and never half a character. */
export function clip(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function renderLine({ depth, ref, role, name, value, states = [] }: Line): string {
  const parts: string[] = [];
  if (ref !== undefined) parts.push(`@${ref}`);
  if (role) parts.push(`[${role}]`);
  if (name || ref !== undefined || !role) parts.push(quote(name));
  if (value !== undefined) parts.push(`value=${quote(value)}`);
  return ' '.repeat(depth) + [...parts, ...states].join(' ');
}
