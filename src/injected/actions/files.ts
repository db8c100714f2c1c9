import { centerOf, contains } from '../../core/geometry.ts';
import { idOf } from '../dom/ids.ts';
import { elementAt, queryAll, rootsIn } from '../dom/tree.ts';
import { refuse, requireEnabled } from './refuse.ts';

/** The file input that a target is, labels, holds or lies under. Undefined if it has to be clicked to open a chooser. */
export function fileInputOf(target: Element): { id: number; multiple: boolean } | undefined {
  const own = (target instanceof HTMLLabelElement && target.control) || fileInputOver(target) || target;
  const inputs = own.matches('input[type=file]') ? [own] : queryAll('input[type=file]', rootsIn(own));
  const [input] = inputs;
  if (!input || inputs.length > 1) return undefined;
  requireEnabled(input);
  if (input.hasAttribute('webkitdirectory')) throw refuse(input, 'takes a folder', false);
  return { id: idOf(input), multiple: input.hasAttribute('multiple') };
}

/** A drawn button often has a transparent file input laid over it. */
function fileInputOver(button: Element): Element | undefined {
  if (button.matches('input[type=file]')) return undefined;
  const middle = centerOf(button.getBoundingClientRect());
  const covers = (input: Element) =>
    getComputedStyle(input).opacity === '0' && contains(input.getBoundingClientRect(), middle);
  const inputs = queryAll('input[type=file]', [document]).filter(covers);
  // Out of view, nothing is hit.
  const hit = elementAt(middle.x, middle.y);
  return hit ? inputs.find((input) => input === hit) : inputs.length === 1 ? inputs[0] : undefined;
}

let lastDrop: { over?: Event; drop?: Event; listening: AbortController } | undefined;

export function watchDrop(): void {
  const watch: NonNullable<typeof lastDrop> = { listening: new AbortController() };
  const options = { capture: true, signal: watch.listening.signal };
  addEventListener('dragover', (event) => (watch.over = event), options);
  addEventListener('drop', (event) => (watch.drop = event), options);
  lastDrop?.listening.abort();
  lastDrop = watch;
}

/** Whether the page has said that it takes what is being dragged over it. If not, the browser would open the file. */
export function acceptsDrop(): boolean {
  const over = lastDrop?.over;
  const onInput = over?.target instanceof Element && over.target.matches('input[type=file]:enabled,:read-write');
  return Boolean(over?.defaultPrevented) || onInput;
}

export function tookDrop(): boolean {
  lastDrop?.listening.abort();
  return lastDrop?.drop !== undefined;
}
