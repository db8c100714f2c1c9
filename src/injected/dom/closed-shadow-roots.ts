// No script can tell whether an element has a closed shadow root, and asking the browser costs too much to do for all.
// The page's world tells of those that its scripts attach. Those that the markup declares have to be guessed at.
import { ASK_CLOSED, CLOSED, channel } from '../main-world/channel.ts';

/** The built-in elements that can have a shadow root. */
const HOSTS = new Set(
  'div span section article aside main nav header footer p blockquote body h1 h2 h3 h4 h5 h6'.split(' '),
);
/** So many elements are asked about in a walk with no cause for suspicion, which covers all of a small page. */
const ON_SPEC = 40;
const MOST = 2000;

let cleared = new WeakSet<Element>();
const closedShadowCandidates = new Set<Element>();

channel.addEventListener(CLOSED, (event) => {
  const { submitter } = event as SubmitEvent;
  if (submitter) closedShadowCandidates.add(submitter);
});

export function askForClosedRoots(): void {
  channel.dispatchEvent(new Event(ASK_CLOSED));
}

/** Notes an element that has no known shadow root, if it might have a closed one. */
export function checkForClosedShadow(element: Element): void {
  const tag = element.localName;
  const custom = tag.includes('-');
  if ((!custom && !HOSTS.has(tag)) || cleared.has(element) || closedShadowCandidates.size >= MOST) return;
  if (custom || closedShadowCandidates.size < ON_SPEC || drawsMoreThanItHolds(element))
    closedShadowCandidates.add(element);
  else cleared.add(element);
}

function drawsMoreThanItHolds(element: Element): boolean {
  const first = element.firstElementChild;
  if (first) return first.localName !== 'svg' && (first.slot !== '' || getComputedStyle(first).display === '');
  return !element.textContent.trim() && element.getBoundingClientRect().height > 8;
}

export function hasClosedShadowCandidates(): boolean {
  return closedShadowCandidates.size > 0;
}

export function takeClosedShadowCandidates(): Element[] {
  const taken = [...closedShadowCandidates];
  closedShadowCandidates.clear();
  // An element whose definition has yet to come may get its root then.
  for (const element of taken) if (element.matches(':defined')) cleared.add(element);
  return taken;
}

export function clearCheckedHosts(): void {
  cleared = new WeakSet();
}
