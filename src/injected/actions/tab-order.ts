import { childrenOf } from '../dom/tree.ts';

const isTabStop = (element: Element): element is HTMLElement =>
  element instanceof HTMLElement &&
  element.tabIndex >= 0 &&
  !element.matches(':disabled,a:not([href],[tabindex])') &&
  element.checkVisibility({ visibilityProperty: true });

/** Where so many presses of Tab lead from an element, unless the page handles them. Negative is backwards. */
export function tabStopFrom(start: Element, presses: number): Element | undefined {
  const stops: HTMLElement[] = [];
  const pending: Node[] = [document.documentElement];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (!(node instanceof Element)) continue;
    if (isTabStop(node)) stops.push(node);
    for (const child of childrenOf(node).toReversed()) pending.push(child);
  }
  const rankOf = ({ tabIndex }: HTMLElement) => tabIndex || Number.MAX_SAFE_INTEGER;
  const at = stops.sort((a, b) => rankOf(a) - rankOf(b)).indexOf(start as HTMLElement);
  return at < 0 ? undefined : stops[at + presses];
}
