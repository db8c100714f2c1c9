// The mouse by position, for what has no elements, such as a canvas.
import { DeskhandError } from '../../core/error.ts';
import { centerOf, contains, type Point } from '../../core/geometry.ts';
import { clip, quote } from '../../core/text.ts';
import { renderLine } from '../../elements/line.ts';
import { parseRef } from '../../elements/refs.ts';
import { unreadableNotice } from '../../perception/element.ts';
import type { ActedOn } from '../../steps/acted-on.ts';
import type { Effect } from '../../steps/result.ts';
import type { Step } from '../../steps/step.ts';
import { viewportPoint } from '../reading/coordinates.ts';
import type { RecognisedText } from '../tabs/pointer.ts';
import type { Tab } from '../tabs/tab.ts';
import { locate, retryUntilActionable } from '../targets.ts';
import { hitPoint } from './click.ts';
import { clickEvents, sendMouse, wheelEvent } from './input/mouse.ts';
import type { PageAction } from './page-action.ts';

const NOTCH_PX = 100;

export async function useMouse(action: PageAction, step: Step): Promise<Effect> {
  const { button, direction = 'down', amount: notches = 3 } = step;
  const { target, ...at } = await pointFor(action, step);
  const { view } = await action.tab.documents.main.call('documentInfo');
  if (!contains({ ...view, x: 0, y: 0 }, at)) {
    const cause = `${Math.round(at.x)},${Math.round(at.y)} is outside the view, ${view.width}x${view.height}.`;
    throw new DeskhandError('bad_argument', cause, 'Scroll first.');
  }
  await action.beforeInput();
  action.settler.expectFrame();
  if (step.action === 'click' || step.action === 'double_click') {
    await sendMouse(action, ...clickEvents(at, { button, clicks: step.clicks ?? (step.action === 'click' ? 1 : 2) }));
    return { kind: 'clicked-at', at, target };
  }
  const wheel = step.action === 'scroll' ? [wheelEvent(at, direction, notches * NOTCH_PX)] : [];
  await sendMouse(action, { type: 'mouseMoved', ...at }, ...wheel);
  return step.action === 'scroll' ? { kind: 'wheel', direction, at } : { kind: 'moved-to', at, target };
}

async function pointFor(
  action: PageAction,
  { x, y, space, ref, text, action: kind }: Step,
): Promise<Point & { target?: ActedOn }> {
  const { tab, call } = action;
  if (x !== undefined && y !== undefined) return viewportPoint(tab, { x, y }, space === 'desktop' ? 'page' : space);
  if (text !== undefined) return findText(tab, action, text);
  const seen = tab.pointer.candidate(parseRef(ref ?? '') ?? 0);
  if (seen) return findText(tab, action, seen.text, seen.at);
  if (ref !== undefined)
    return retryUntilActionable(tab, call, async () => {
      const element = await locate(tab, { ref }, call);
      return { ...(await hitPoint(action, element, 'point')).point, target: element.actedOn };
    });
  if (kind === 'scroll' && x === undefined && y === undefined) return tab.pointer.position;
  throw new DeskhandError('bad_argument', `${kind} needs x and y, ref or text.`);
}

/** Where the text is on a picture of the view. With `earlier`, only a match that is still there counts. */
async function findText(tab: Tab, { call }: PageAction, text: string, earlier?: Point): Promise<Point> {
  const [{ Reader }, { matchText, nearestTexts }, { decodePicture }, { data }, { view }] = await Promise.all([
    import('../../perception/reader.ts'),
    import('../../perception/match.ts'),
    import('../../core/pictures/decode.ts'),
    tab.session.send('Page.captureScreenshot', { format: 'png', optimizeForSpeed: true }),
    tab.documents.main.call('documentInfo'),
  ]);
  const bitmap = await decodePicture(Buffer.from(data, 'base64'));
  const seen = await tab.app.use(Reader).read(bitmap, call.deadline);
  const matches = matchText(seen, text).filter(({ rect }) => !earlier || contains(rect, earlier));
  const [first] = matches;
  if (!first) {
    if (earlier)
      throw new DeskhandError('stale_ref', 'The ref is stale: its text is no longer there.', 'Pass text again.');
    const near = nearestTexts(seen, text).map(quote).join(', ');
    throw new DeskhandError(
      'not_found',
      [`${quote(clip(text, 200))} is not to be seen in the view.`, unreadableNotice(seen)].filter(Boolean).join(' '),
      near && `The nearest: ${near}.`,
    );
  }
  const inView = ({ x, y }: Point) => ({ x: (x * view.width) / bitmap.width, y: (y * view.width) / bitmap.width });
  if (matches.length === 1) return inView(centerOf(first.rect));
  const byRef = new Map<number, RecognisedText>();
  tab.pointer.offer(byRef);
  const lines = matches.slice(0, 20).map(({ item, rect }) => {
    const ref = tab.takeRefs();
    byRef.set(ref, { text, at: centerOf(rect) });
    const { x, y } = inView(centerOf(rect));
    return renderLine({
      depth: 0,
      ref,
      role: 'text',
      name: item.text,
      states: [`at=${Math.round(x)},${Math.round(y)}`],
    });
  });
  const cause = `${matches.length} places match the text ${quote(clip(text, 200))}:\n${lines.join('\n')}`;
  throw new DeskhandError('ambiguous', cause, 'Nothing was done. Pass one of these refs.');
}
