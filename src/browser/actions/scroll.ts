import { DeskhandError } from '../../core/error.ts';
import type { Direction } from '../../core/geometry.ts';
import { clip, quote } from '../../core/text.ts';
import { allDocuments, tryInDocument } from '../documents/frames.ts';
import { hasTarget, locate, retryUntilActionable, type Target } from '../targets.ts';
import { aim } from './click.ts';
import { mouse } from './input.ts';
import type { Action } from './page-action.ts';

const ENDS = { up: 'top', down: 'bottom', left: 'left end', right: 'right end' };

export function directionOf(word = 'down'): Direction {
  const direction = word.trim().toLowerCase();
  if (Object.hasOwn(ENDS, direction)) return direction as Direction;
  throw new DeskhandError('bad_argument', `scroll: expected up, down, left or right, got ${quote(clip(word, 40))}.`);
}

export function wheelDeltas(direction: Direction, amount: number): { deltaX: number; deltaY: number } {
  const distance = direction === 'up' || direction === 'left' ? -amount : amount;
  return direction === 'up' || direction === 'down' ? { deltaX: 0, deltaY: distance } : { deltaX: distance, deltaY: 0 };
}

/** Says where the scroller is now. */
export async function scroll(action: Action, direction: Direction, amount: number, target: Target): Promise<string> {
  const { tab, call, documents } = action;
  const element = hasTarget(target)
    ? await retryUntilActionable(tab, call, () => locate(tab, target, call))
    : undefined;
  const framed = element?.line.role === 'iframe' ? await documents.inside(element) : undefined;
  const candidates = element ? [framed ?? element.document] : allDocuments(documents);
  await action.begin(element);
  action.settler.expectFrame();
  for (const document of candidates) {
    const id = framed ? undefined : element?.id;
    const scrolled = await tryInDocument(document, call, () => document.call('scroll', id, direction, amount));
    if (!scrolled) continue;
    call.recordInput('yes');
    const { scroller, moved, position, end } = scrolled;
    const what = scroller
      ? documents.render([{ ...scroller, states: [], document }])
      : document.frame.parentId
        ? 'the frame'
        : 'the page';
    const atEnd = direction === 'up' || direction === 'left' ? position === 0 : position >= end - 1;
    const where = `at ${position} of ${end} px${atEnd ? `, the ${ENDS[direction]}` : ''}`;
    return moved > 0
      ? `Scrolled ${what} ${direction} ${moved} px: now ${where}`
      : `Did not scroll: ${what} is already ${where}`;
  }
  if (!element) return `Did not scroll: nothing on the page scrolls ${direction}`;
  // Editors, maps and some grids draw their own scrolling, and follow only the wheel.
  const { point } = await aim(action, element, false);
  await mouse(action, { type: 'mouseWheel', ...point, ...wheelDeltas(direction, amount) });
  return 'The element has no scroller, so the wheel was turned over it';
}
