import { DeskhandError } from '../../core/error.ts';
import type { Direction } from '../../core/geometry.ts';
import { clip, quote } from '../../core/text.ts';
import type { Effect } from '../../steps/result.ts';
import { fieldTarget, hasTarget, type Step, stepParams } from '../../steps/step.ts';
import { allDocuments, tryInDocument } from '../documents/frames.ts';
import { locate, retryUntilActionable } from '../targets.ts';
import { hitPoint } from './click.ts';
import { sendMouse, wheelEvent } from './input/mouse.ts';
import type { PageAction } from './page-action.ts';

const DEFAULT_PX = 500;

export function directionOf({ direction, text = 'down' }: Step): Direction {
  const read = direction ?? stepParams.direction.safeParse(text.trim().toLowerCase()).data;
  if (read) return read;
  throw new DeskhandError('bad_argument', `scroll: expected up, down, left or right, got ${quote(clip(text, 40))}.`);
}

export async function scroll(action: PageAction, step: Step): Promise<Effect> {
  const { tab, call } = action;
  const { documents } = tab;
  const [direction, amount, target] = [directionOf(step), step.amount ?? DEFAULT_PX, fieldTarget(step)];
  const element = hasTarget(target)
    ? await retryUntilActionable(tab, call, () => locate(tab, target, call))
    : undefined;
  const framed = element?.line.role === 'iframe' ? await documents.inside(element) : undefined;
  await action.beforeInput(element);
  action.settler.expectFrame();
  for (const document of element ? [framed ?? element.document] : allDocuments(documents)) {
    const id = framed ? undefined : element?.id;
    const scrolled = await tryInDocument(document, call, () => document.call('scroll', id, direction, amount));
    if (!scrolled) continue;
    call.recordInput('yes');
    const { id: scrollerId, role = '', name = '' } = scrolled.scroller ?? {};
    const own = scrollerId && {
      ref: documents.refOf({ document, id: scrollerId }),
      locator: { role, name, within: [] },
    };
    return { ...scrolled, kind: 'scrolled', direction, scroller: own || (document.frame.parentId ? 'frame' : 'page') };
  }
  if (!element) return { kind: 'nothing-scrolls', direction };
  // Editors, maps and some grids draw their own scrolling, and follow only the wheel.
  const { point } = await hitPoint(action, element, false);
  await sendMouse(action, wheelEvent(point, direction, amount));
  return { kind: 'wheel', direction };
}
