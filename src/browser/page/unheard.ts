// Fields that no script listens to can be filled in one go: nothing can happen in the page between one and the next.
import { prepare } from './fields.ts';
import { elementOf } from './ids.ts';
import { listens } from './listeners.ts';
import { locate } from './locate.ts';
import type { PageLine, Query } from './protocol.ts';
import { Refusal } from './refusal.ts';
import { hasSuspects } from './suspects.ts';
import { focusedElement, lineage } from './tree.ts';
import { isMasked } from './values.ts';

const TYPED_INTO = new Set(['text', 'email', 'tel', 'url', 'search', 'number', 'textarea']);

export interface Fill {
  query: Query;
  text: string;
}

/** The lines of the fields that were filled. It stops before the first that needs more care, or is in any doubt. */
export function fillUnheard(fills: Fill[]): PageLine[] {
  const filled: PageLine[] = [];
  try {
    for (const { query, text } of fills) {
      const { count, lines } = locate(query);
      const [line] = lines;
      if (count !== 1 || !line?.id || hasSuspects()) break;
      const field = elementOf(line.id);
      const plain =
        TYPED_INTO.has((field as HTMLInputElement).type) && field.matches('input,textarea') && !isMasked(field);
      if (!plain || isHeard(field, focusedElement() ?? field)) break;
      const filling = prepare(field, text);
      if (filling.next !== 'type' || filling.outcome !== 'same') break;
      filled.push(line);
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  return filled;
}

function isHeard(field: Element, left: Element): boolean {
  const path = new Set([...lineage(field), ...lineage(left), document, window]);
  return path.values().some((each) => listens(each, 'deskhand:editing'));
}
