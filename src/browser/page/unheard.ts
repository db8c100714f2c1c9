// Fields that no script listens to can be filled in one go: nothing can happen in the page between one and the next,
// and nothing can tell a value that is set from one that is typed.
import { elementOf } from './ids.ts';
import { listens } from './listeners.ts';
import { locate } from './locate.ts';
import type { PageLine, Query } from './protocol.ts';
import { Refusal } from './refusal.ts';
import { hasSuspects } from './suspects.ts';
import { closest, focusedElement, isWithin, lineage } from './tree.ts';
import { isMasked } from './values.ts';
import { isVisible } from './visibility.ts';
import { modalDialog } from './walk.ts';

type TextField = HTMLInputElement | HTMLTextAreaElement;

const TYPED_INTO = new Set(['text', 'email', 'tel', 'url', 'search', 'number', 'textarea']);
/** The browser holds only typed text to a minimum length. */
const PLAIN = ':is(input,textarea):read-write:not([minlength],[role],[list],[aria-readonly=true])';

export interface Fill {
  query: Query;
  text: string;
}

/** The lines of the fields that were filled. It stops before the first that needs more care, or is in any doubt. */
export function fillUnheard(fills: Fill[]): PageLine[] {
  const filled: PageLine[] = [];
  const asked = new Set<EventTarget>();
  const isHeard = (element: Element) =>
    [...lineage(element), document, window].some(
      (each) => !asked.has(each) && asked.add(each) && listens(each, 'deskhand:editing'),
    );
  if (isHeard(focusedElement() ?? document.documentElement)) return filled;
  const usable = modalDialog() ?? document.documentElement;
  let last: TextField | undefined;
  try {
    for (const { query, text } of fills) {
      const { count, lines } = locate(query);
      const [line] = lines;
      if (count !== 1 || !line?.id || hasSuspects()) break;
      const field = elementOf(line.id);
      if (!isPlain(field) || !isWithin(field, usable) || isHeard(field) || !setValue(field, text)) break;
      filled.push(line);
      last = field;
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  // Moving the focus costs the browser more than all the rest.
  last?.focus();
  return filled;
}

function isPlain(field: Element): field is TextField {
  if (!field.matches(PLAIN) || !TYPED_INTO.has((field as TextField).type) || isMasked(field)) return false;
  return isVisible(field) && !closest(field, '[inert],[aria-disabled=true]');
}

/** False, with the field as it was, unless it takes exactly this text. */
function setValue(field: TextField, text: string): boolean {
  if (field.maxLength >= 0 && text.length > field.maxLength) return false;
  const former = field.value;
  field.value = text;
  if (field.value === text) return true;
  field.value = former;
  return false;
}
