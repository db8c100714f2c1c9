// What an action has moved or restyled without changing any line of a snapshot, as in a diagram.
import { clip } from '../../core/text.ts';
import { normalizeWhiteSpace } from '../../elements/text.ts';
import { mutations } from './mutations.ts';

const MAX_NAMED = 3;
const PLACEMENT = /(?<![\w-])(left|top|right|bottom|inset|width|height|transform|translate|rotate|scale): [^;]+/g;
/** Classes that only follow the pointer and the focus. */
const PASSING_CLASS = /\S*(focus|hover|ripple|wave|pressed|keyboard|mouse|touch)\S*/gi;

const placementIn = (style: string | null) => style?.match(PLACEMENT)?.join() ?? '';
const lastingClasses = (classes: string | null) => normalizeWhiteSpace(classes?.replace(PASSING_CLASS, '') ?? '');

/** The names of the first few elements of each kind. A shape with no text has an empty name. */
export function changedLooks(): { moved: string[]; restyled: string[] } {
  const [moved, restyled] = [new Set<string>(), new Set<string>()];
  const seen = new Map<Node, Set<string>>();
  for (const { target, attributeName, oldValue } of mutations.looks) {
    const attributes = seen.get(target) ?? new Set();
    if (!attributeName || attributes.has(attributeName) || !(target instanceof Element)) continue;
    seen.set(target, attributes.add(attributeName));
    const essence = attributeName === 'style' ? placementIn : attributeName === 'class' ? lastingClasses : String;
    if (essence(oldValue) === essence(target.getAttribute(attributeName))) continue;
    if (target.matches('html,body') || !target.checkVisibility()) continue;
    const name = clip(normalizeWhiteSpace(target.ariaLabel ?? target.textContent.slice(0, 200)), 60);
    if (name || target instanceof SVGElement)
      (/^(class|fill|stroke)$/.test(attributeName) ? restyled : moved).add(name);
  }
  const first = (names: Set<string>) => [...names].sort((a, b) => Number(!a) - Number(!b)).slice(0, MAX_NAMED);
  return { moved: first(moved), restyled: first(restyled) };
}
