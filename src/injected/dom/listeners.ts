import { channel, type LISTENS } from '../main-world/channel.ts';

/** Asks the page's world whether the page has listeners of a kind on `target`. */
export function hasListener(target: EventTarget, question: keyof typeof LISTENS): boolean {
  // As a submitter an element crosses unchanged, even out of a closed shadow root. Only HTML elements can be one.
  return target instanceof HTMLElement
    ? !channel.dispatchEvent(new SubmitEvent(question, { cancelable: true, submitter: target }))
    : !target.dispatchEvent(new Event(question, { cancelable: true, composed: true }));
}

let remembered = new WeakMap<Element, boolean>();

export function hasClickListener(element: Element): boolean {
  let answer = remembered.get(element);
  if (answer === undefined) {
    answer = hasListener(element, 'deskhand:clicks');
    remembered.set(element, answer);
  }
  return answer;
}

/** What a script has changed, it may also have given a listener. */
export function invalidateListenersOf(nodes: Iterable<Node>): void {
  for (const node of nodes) remembered.delete(node as Element);
}

/** Answers are kept from one snapshot to the next, which spares every action the asking. */
export function clearListenerCache(): void {
  remembered = new WeakMap();
}
