// Collects elements that may have a closed shadow root. Only CDP can confirm one, which is too slow to do for every
// element. The main world reports roots made by `attachShadow`; declarative ones are guessed from the layout.
import { ASK_CLOSED, CLOSED, channel } from '../main-world/channel.ts';

/** The built-in elements that can have a shadow root. */
const HOST_TAGS = new Set(
  'div span section article aside main nav header footer p blockquote body h1 h2 h3 h4 h5 h6'.split(' '),
);
/** This many elements are checked even with no sign of a shadow root, which covers a small page. Each check costs a round trip. */
const UNCONDITIONAL_CANDIDATES = 40;
const MAX_CANDIDATES = 2000;

let checked = new WeakSet<Element>();
let unconditionalLeft = UNCONDITIONAL_CANDIDATES;
const candidates = new Set<Element>();

channel.addEventListener(CLOSED, (event) => {
  const { submitter } = event as SubmitEvent;
  if (submitter) candidates.add(submitter);
});

export function askForClosedRoots(): void {
  channel.dispatchEvent(new Event(ASK_CLOSED));
}

/** Call this for an element with no known shadow root. It becomes a candidate if it might have a closed one. */
export function checkForClosedShadow(element: Element): void {
  const tag = element.localName;
  const custom = tag.includes('-');
  if ((!custom && !HOST_TAGS.has(tag)) || checked.has(element) || candidates.size >= MAX_CANDIDATES) return;
  if (custom || candidates.has(element) || unconditionalLeft-- > 0 || looksLikeShadowHost(element))
    candidates.add(element);
  else checked.add(element);
}

/** Its children are slotted or not rendered, or it is empty and still has height. */
function looksLikeShadowHost(element: Element): boolean {
  const first = element.firstElementChild;
  if (first) return first.localName !== 'svg' && (first.slot !== '' || getComputedStyle(first).display === '');
  return !element.textContent.trim() && element.getBoundingClientRect().height > 8;
}

export function hasClosedShadowCandidates(): boolean {
  return candidates.size > 0;
}

export function takeClosedShadowCandidates(): Element[] {
  const taken = [...candidates];
  candidates.clear();
  // A custom element that is not defined yet may get its root when it is upgraded.
  for (const element of taken) if (element.matches(':defined')) checked.add(element);
  return taken;
}

export function clearCheckedHosts(): void {
  checked = new WeakSet();
  unconditionalLeft = UNCONDITIONAL_CANDIDATES;
}
