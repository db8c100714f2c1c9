// Reads ARIA from an element's attributes, falling back to a custom element's ElementInternals.
import { ASK_INTERNALS, channel, INTERNALS } from '../main-world/channel.ts';

let reply: unknown;
channel.addEventListener(INTERNALS, (event) => {
  reply = (event as CustomEvent).detail;
});

function internalsOf(element: Element): Record<string, unknown> | undefined {
  if (!element.localName.includes('-') || !(element instanceof HTMLElement)) return undefined;
  reply = undefined;
  channel.dispatchEvent(new SubmitEvent(ASK_INTERNALS, { submitter: element }));
  try {
    return typeof reply === 'string' ? JSON.parse(reply) : undefined;
  } catch {
    // The page can forge this event, with any content.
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
