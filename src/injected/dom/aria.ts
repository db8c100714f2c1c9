// ARIA as the markup gives it, or else as a custom element gives it to itself.
import { ASK_INTERNALS, channel, INTERNALS } from '../main-world/channel.ts';

let answer: unknown;
channel.addEventListener(INTERNALS, (event) => {
  answer = (event as CustomEvent).detail;
});

function internalsOf(element: Element): Record<string, unknown> | undefined {
  if (!element.localName.includes('-') || !(element instanceof HTMLElement)) return undefined;
  answer = undefined;
  channel.dispatchEvent(new SubmitEvent(ASK_INTERNALS, { submitter: element }));
  try {
    return typeof answer === 'string' ? JSON.parse(answer) : undefined;
  } catch {
    // The page can send this message too.
    return undefined;
  }
}

/** `role`, or an attribute such as `aria-checked`. */
export function ariaOf(element: Element, attribute: string): string | undefined {
  const value = element.getAttribute(attribute) ?? internalsOf(element)?.[attribute];
  return typeof value === 'string' ? value : undefined;
}

export function ariaNamesOf(element: Element): string[] {
  const names = [...element.getAttributeNames(), ...Object.keys(internalsOf(element) ?? {})];
  return names.filter((name) => name.startsWith('aria-'));
}
