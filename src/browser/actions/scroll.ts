import { DeskhandError } from '../../core/error.ts';
import { centerOf, type Direction } from '../../core/geometry.ts';
import { clip, quote } from '../../core/text.ts';
import type { Effect } from '../../steps/result.ts';
import { fieldTarget, type Step, stepParams } from '../../steps/step.ts';
import type { ElementHandle } from '../documents/documents.ts';
import { childDocument, tryInDocument } from '../documents/frames.ts';
import { locate, namesElement, retryUntilActionable } from '../targets.ts';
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
  const element = namesElement(target)
    ? await retryUntilActionable(tab, call, () => locate(tab, target, call))
    : undefined;
  const framed = element?.line.role === 'iframe' ? await documents.inside(element) : undefined;
  await action.beforeInput(element);
  action.settler.expectFrame();
  const wheelOver = async (over: ElementHandle | undefined): Promise<Effect> => {
    const middle = async () => centerOf({ ...(await documents.main.call('documentInfo')).view, x: 0, y: 0 });
    const at = over ? (await hitPoint(action, over, 'point')).point : await middle();
    await sendMouse(action, { type: 'mouseMoved', ...at }, wheelEvent(at, direction, amount));
    return { kind: 'wheel', direction, at, target: element?.actedOn };
  };
  const candidates = [framed ?? element?.document ?? documents.main];
  for (const document of candidates) {
    const id = framed ? undefined : element?.id;
    const scrolled = await tryInDocument(document, call, () => document.call('scroll', id, direction, amount));
    // The viewer's pages are in a plug-in, and the only pane that scripts can scroll holds its thumbnails.
    if (scrolled === 'pdf') return wheelOver(await documents.around(document));
    if (scrolled && 'frames' in scrolled) {
      const inner = await Promise.all(scrolled.frames.map((frame) => childDocument(documents, document, frame, call)));
      candidates.push(...inner.filter((each) => each !== undefined));
    } else if (scrolled) {
      call.recordInput('yes');
      const { id: scrollerId, role = '', name = '' } = scrolled.scroller ?? {};
      const own = scrollerId && {
        ref: documents.refOf({ document, id: scrollerId }),
        locator: { role, name, within: [] },
      };
      const scroller = own || (document.frame.parentId ? 'frame' : 'page');
      return { ...scrolled, kind: 'scrolled', direction, scroller, target: element?.actedOn };
    }
  }
  // Editors, maps and some grids draw their own scrolling, and follow only the wheel.
  return element ? wheelOver(element) : { kind: 'nothing-scrolls', direction };
}
