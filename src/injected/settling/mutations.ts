// Observes the document from its first snapshot on, to tell an action's mutations from background ones.

const OPTIONS = { subtree: true, childList: true, attributes: true, attributeOldValue: true, characterData: true };
const MAX_TOUCHED = 300;
/** A node changes in the background if it has changed this often between actions, last within `withinMs`. */
const BACKGROUND = { changes: 2, withinMs: 2500 };
/** An element that changes this often within one action is being animated, and is no longer waited for. */
const ANIMATION_CHANGES = 4;

const LOOKS = /^(class|style|transform|d|points|c?[xy][12]?|r[xy]?|width|height|viewBox|fill|stroke)$/;
const SHOWS_OR_HIDES = /^(hidden|open|aria-(expanded|hidden|selected|checked|pressed))$/;

const observer = new MutationObserver(onMutations);
const observed = new WeakSet<Node>();
const shadowRoots = new Set<ShadowRoot>();
const idleChanges = new WeakMap<Node, { count: number; at: number }>();
let action: { changes: Map<Node, number>; since: number } | undefined;
/** Set after an action that may have a late result: whether each node that has changed since was a background one. */
let late: WeakMap<Node, boolean> | undefined;
let lastInput: Event | undefined;

export const mutations = {
  /** Counts every batch of mutations. */
  version: 0,
  /** Counts the batches that the action may have caused. */
  actionChanges: 0,
  /** The same, without changes to text alone, which are unlikely to trigger a resize or intersection observer. */
  layoutChanges: 0,
  /** The nodes that changed during the action. */
  touched: new Set<Node>(),
  /** The action's changes to attributes that place or style an element. */
  looks: [] as MutationRecord[],
  /** Text has appeared, changed or gone since the last press of a key or a button. */
  shownSinceInput: false,
  events: new EventTarget(),
};

for (const type of ['pointerdown', 'mousedown', 'mouseup', 'click', 'keydown', 'keyup', 'input', 'change']) {
  const onInput = (event: Event) => {
    lastInput = event;
    if (type === 'pointerdown' || type === 'keydown') mutations.shownSinceInput = false;
  };
  addEventListener(type, onInput, { capture: true, passive: true });
}

const targetOf = ({ target }: MutationRecord) => (target instanceof Text && target.parentNode) || target;

function onMutations(records: MutationRecord[]): void {
  if (records.length === 0) return;
  mutations.version++;
  const at = performance.now();
  const byAction = new Set<Node>();
  for (const target of new Set(records.map(targetOf))) {
    if (!action) {
      if (late && !late.has(target)) late.set(target, changesInBackground(target));
      idleChanges.set(target, { count: (idleChanges.get(target)?.count ?? 0) + 1, at });
      continue;
    }
    // A change made inside an input handler is caused by the action, even if the node also changes in the background.
    if (lastInput?.eventPhase) idleChanges.delete(target);
    const count = (action.changes.get(target) ?? 0) + 1;
    action.changes.set(target, count);
    if (count < ANIMATION_CHANGES && !changesInBackground(target)) byAction.add(target);
  }
  if (byAction.size > 0) mutations.actionChanges++;
  if (records.some((record) => byAction.has(targetOf(record)) && !isTextOnly(record))) mutations.layoutChanges++;
  const caused = records.filter((record) => byAction.has(targetOf(record)));
  mutations.shownSinceInput ||= caused.some(changesText);
  if (mutations.looks.length < MAX_TOUCHED)
    mutations.looks.push(
      ...caused.filter(({ attributeName }) => LOOKS.test(attributeName ?? '')).slice(0, MAX_TOUCHED),
    );
  if (action || late) recordTouched(records);
  mutations.events.dispatchEvent(new Event('change'));
}

function changesText({ type, target, attributeName, addedNodes, removedNodes }: MutationRecord): boolean {
  if (type === 'attributes') return SHOWS_OR_HIDES.test(attributeName ?? '');
  return (type === 'childList' ? [...addedNodes, ...removedNodes] : [target]).some((node) => node.textContent?.trim());
}

function isTextOnly({ type, addedNodes, removedNodes }: MutationRecord): boolean {
  return type !== 'attributes' && [...addedNodes, ...removedNodes].every((node) => node instanceof Text);
}

function recordTouched(records: MutationRecord[]): void {
  const { touched } = mutations;
  for (const record of records) {
    if (touched.size >= MAX_TOUCHED) return;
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
  const verdict = late?.get(node);
  if (verdict !== undefined) return verdict;
  const previous = idleChanges.get(node);
  const since = action?.since ?? performance.now();
  return previous !== undefined && previous.count >= BACKGROUND.changes && since - previous.at < BACKGROUND.withinMs;
}

export function setPhase(phase: 'acting' | 'late' | 'idle'): void {
  observe(document);
  late = phase === 'late' ? new WeakMap() : undefined;
  mutations.looks = [];
  mutations.shownSinceInput = false;
  action = phase === 'acting' ? { changes: new Map(), since: performance.now() } : undefined;
  mutations.touched.clear();
}
