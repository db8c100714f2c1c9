import { channel, type LISTENER_QUERIES } from '../main-world/channel.ts';

/** Asks the main world whether the page has listeners of this kind on `target`. */
export function hasListener(target: EventTarget, query: keyof typeof LISTENER_QUERIES): boolean {
  // `submitter` passes an element between worlds without retargeting, even from a closed shadow root, but it must be an
  // HTML element.
  return target instanceof HTMLElement
    ? !channel.dispatchEvent(new SubmitEvent(query, { cancelable: true, submitter: target }))
    : !target.dispatchEvent(new Event(query, { cancelable: true, composed: true }));
}

let clickListenerCache = new WeakMap<Element, boolean>();

export function hasClickListener(element: Element): boolean {
  let listens = clickListenerCache.get(element);
  if (listens === undefined) {
    listens = hasListener(element, 'deskhand:clicks');
    clickListenerCache.set(element, listens);
  }
  return listens;
}

/** Call this for changed nodes: the script that changed them may also have added a listener. */
export function invalidateListenersOf(nodes: Iterable<Node>): void {
  for (const node of nodes) clickListenerCache.delete(node as Element);
}

/** The cache lasts from one explicit snapshot to the next, so that actions need not ask again. */
export function clearListenerCache(): void {
  clickListenerCache = new WeakMap();
}
