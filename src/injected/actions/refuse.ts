import { clip, quote } from '../../core/text.ts';
import { DIALOGS, isDisabled, roleOf } from '../dom/roles.ts';
import { isWithin, selfAndAncestors } from '../dom/tree.ts';
import { isVisible } from '../dom/visibility.ts';
import { Refusal } from '../refusal.ts';
import { lineForElement } from '../snapshot/entry.ts';

export function refuse(element: Element, why: string, retryable = true): Refusal {
  return new Refusal('not_actionable', `This element ${why}:`, { lines: [lineForElement(element)], retryable });
}

export function requireEnabled(element: Element): void {
  if (isDisabled(element)) throw refuse(element, 'is disabled');
}

export function covered(target: Element, hit: Element): Refusal {
  if (isWithin(target, hit) && getComputedStyle(target).pointerEvents === 'none') {
    return refuse(target, 'takes no pointer input at present');
  }
  // The whole banner says more than the paragraph of it that happens to be in the way.
  const around = selfAndAncestors(hit)
    .filter((element) => !isWithin(target, element))
    .toArray();
  const floats = (element: Element) =>
    DIALOGS.has(roleOf(element) ?? '') || /fixed|sticky/.test(getComputedStyle(element).position);
  const cover = around.find(floats) ?? around.at(-1) ?? hit;
  const modal = document.querySelector('dialog:modal,[aria-modal=true]');
  const named = modal && isVisible(modal) && !isWithin(target, modal) ? modal : cover;
  const line = lineForElement(named);
  const tag = `${named.localName}${named.id ? `#${named.id}` : named.classList[0] ? `.${named.classList[0]}` : ''}`;
  line.states = [...(line.states ?? []).filter((state) => !state.startsWith('hint=')), `hint=${quote(clip(tag, 60))}`];
  const buttons = [...named.querySelectorAll('button,[role=button],a[href]')].filter(isVisible).slice(0, 5);
  return new Refusal('not_actionable', 'The element is covered by:', {
    lines: [line, ...buttons.map((button) => ({ ...lineForElement(button), depth: 1 }))],
    remedy: 'Close that first.',
    retryable: true,
  });
}
