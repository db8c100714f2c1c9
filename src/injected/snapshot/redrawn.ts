// A framework may draw the same control again as a new element. Its ref then goes on, where it can mean nothing else.
import { existingId, identityAtId, transferId } from '../dom/ids.ts';
import { closestItem, identityOf } from '../dom/items.ts';
import { closest, isWithin, parentOf } from '../dom/tree.ts';
import type { Entry } from './entry.ts';

/** The attributes that say what a control does, or to which record. */
const MEANING = /^(href|name|value|onclick|form|formaction|data-(.*-)?(id|key|index|url|href|value))$/;
/** What is read together with a control: "Delete this file?" decides what "OK" means. */
const CONTEXT = 'dialog,form,[role=dialog],[role=alertdialog],[role=alert],[role=menu]';

const textOf = ({ role, name }: Entry) => `${role}\0${name}`;

/** Each entry's role and name, after those of the lines that it is nested in. */
function pathsOf(entries: Entry[]): string[] {
  const open: string[] = [];
  return entries.map((entry) => {
    open.length = entry.depth;
    open.push(`${open.at(-1) ?? ''}\n${textOf(entry)}`);
    return open.at(-1) ?? '';
  });
}

/** Gives the id of each element that has gone to the one new element that reads the same, among the same words. */
export function followRedrawn(before: Entry[], after: Entry[]): void {
  const isGone = ({ role, node }: Entry) => role !== undefined && !node.isConnected;
  if (!before.some((entry) => isGone(entry) && existingId(entry.node))) return;
  const oldNodes = new Set(before.map(({ node }) => node));
  const byKey = (entries: Entry[], wanted: (entry: Entry) => boolean, identity: (node: Element) => string) => {
    const paths = pathsOf(entries);
    const keyed = entries.flatMap((entry, at) => {
      if (!wanted(entry)) return [];
      const { node } = entry;
      const attributes = node
        .getAttributeNames()
        .filter((name) => MEANING.test(name))
        .map((name) => node.getAttribute(name));
      return { at, node, key: `${paths[at]}\0${identity(node)}\0${attributes}` };
    });
    return Map.groupBy(keyed, ({ key }) => key);
  };
  const gone = byKey(before, isGone, (node) => identityAtId(node) ?? identityOf(node));
  const fresh = byKey(after, ({ role, node }) => role !== undefined && !oldNodes.has(node), identityOf);
  for (const [key, [old, ...oldTwins]] of gone) {
    const [drawn, ...twins] = fresh.get(key) ?? [];
    if (!old || !drawn || oldTwins.length + twins.length > 0) continue;
    if (hasSameContext(before, old.at, after, drawn.at)) transferId(old.node, drawn.node);
  }
}

/** Whether the lines of the control's dialog, form, row or parent, and the one before them, read as they did. */
function hasSameContext(before: Entry[], from: number, after: Entry[], to: number): boolean {
  const { node } = after[to] as Entry;
  const context = closestItem(node) ?? closest(node, CONTEXT) ?? parentOf(node) ?? node;
  const isSame = (offset: number) => {
    const [old, now] = [before[from + offset], after[to + offset]];
    return old !== undefined && now !== undefined && textOf(old) === textOf(now);
  };
  const isInside = (offset: number) => {
    const entry = after[to + offset];
    return entry !== undefined && isWithin(entry.node, context);
  };
  let offset = 0;
  for (; isInside(offset); offset++) if (!isSame(offset)) return false;
  for (offset = -1; isInside(offset); offset--) if (!isSame(offset)) return false;
  // A question is often just above its buttons, outside their parent.
  const above = after[to + offset];
  const isNewQuestion = above && (above.role ?? 'heading') === 'heading' && !isSame(offset);
  return !isNewQuestion || closestItem(node) === context;
}
