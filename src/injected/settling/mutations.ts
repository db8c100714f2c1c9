// Watches the document from the first look at it, to tell what an action changed from what changes by itself.

const OPTIONS = { subtree: true, childList: true, attributes: true, characterData: true };
const MOST_TOUCHED = 300;
/** An element is restless once it has changed this often with no action under way, the last time this recently. */
const RESTLESS = { changes: 2, withinMs: 2500 };
/** An element that changes this often within one action is being animated, and is no longer waited for. */
const ANIMATED = 4;

const observer = new MutationObserver(note);
const observed = new WeakSet<Node>();
const shadowRoots = new Set<ShadowRoot>();
const idleChanges = new WeakMap<Node, { count: number; at: number }>();
let action: { changes: Map<Node, number>; since: number } | undefined;
let lastInput: Event | undefined;

export const mutations = {
  /** Goes up with every change. */
  version: 0,
  /** Goes up with every change that the action may have made. */
  news: 0,
  /** The same, but not for a change of text alone, which no observer of sizes or positions is likely to follow up. */
  reshapes: 0,
  /** What has changed during the action. */
  touched: new Set<Node>(),
  events: new EventTarget(),
};

for (const type of ['pointerdown', 'mousedown', 'mouseup', 'click', 'keydown', 'keyup', 'input', 'change']) {
  addEventListener(type, (event) => (lastInput = event), { capture: true, passive: true });
}

const targetOf = ({ target }: MutationRecord) => (target instanceof Text && target.parentNode) || target;

function note(records: MutationRecord[]): void {
  if (records.length === 0) return;
  mutations.version++;
  const at = performance.now();
  const news = new Set<Node>();
  for (const target of new Set(records.map(targetOf))) {
    if (!action) {
      idleChanges.set(target, { count: (idleChanges.get(target)?.count ?? 0) + 1, at });
      continue;
    }
    // What changes while the input is being handled is the input's doing, whatever its past.
    if (lastInput?.eventPhase) idleChanges.delete(target);
    const count = (action.changes.get(target) ?? 0) + 1;
    action.changes.set(target, count);
    if (count < ANIMATED && !changesInBackground(target)) news.add(target);
  }
  if (news.size > 0) mutations.news++;
  if (records.some((record) => news.has(targetOf(record)) && !isOfText(record))) mutations.reshapes++;
  if (action) noteTouched(records);
  mutations.events.dispatchEvent(new Event('change'));
}

function isOfText({ type, addedNodes, removedNodes }: MutationRecord): boolean {
  return type !== 'attributes' && [...addedNodes, ...removedNodes].every((node) => node instanceof Text);
}

function noteTouched(records: MutationRecord[]): void {
  const { touched } = mutations;
  for (const record of records) {
    if (touched.size >= MOST_TOUCHED) return;
    touched.add(targetOf(record));
    const { addedNodes } = record;
    for (const added of [addedNodes[0], addedNodes[addedNodes.length - 1]])
      if (added instanceof Element) touched.add(added);
  }
}

export function observe(root: Document | ShadowRoot): void {
  if (root instanceof ShadowRoot) shadowRoots.add(root);
  if (observed.has(root)) return;
  observed.add(root);
  observer.observe(root, OPTIONS);
}

/** The document, and the shadow roots that walks have passed through. */
export function knownRoots(): (Document | ShadowRoot)[] {
  for (const root of shadowRoots) if (!root.isConnected) shadowRoots.delete(root);
  return [document, ...shadowRoots];
}

export function changesInBackground(node: Node): boolean {
  const past = idleChanges.get(node);
  const since = action?.since ?? performance.now();
  return past !== undefined && past.count >= RESTLESS.changes && since - past.at < RESTLESS.withinMs;
}

export function setActing(acting: boolean): void {
  observe(document);
  action = acting ? { changes: new Map(), since: performance.now() } : undefined;
  mutations.touched.clear();
}
