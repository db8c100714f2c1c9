import { quote } from '../core/text.ts';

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

export function renderLine({ depth, ref, role, name, value, states = [] }: Line): string {
  const parts: string[] = [];
  if (ref !== undefined) parts.push(`@${ref}`);
  if (role) parts.push(`[${role}]`);
  if (name || ref !== undefined || !role) parts.push(quote(name));
  if (value !== undefined) parts.push(`value=${quote(value)}`);
  return ' '.repeat(depth) + [...parts, ...states].join(' ');
}
