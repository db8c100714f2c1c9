import { codeOf, DeskhandError } from '../../core/error.ts';
import { clip, quote } from '../../core/text.ts';
import { holdsText } from '../../elements/search.ts';
import type { DesktopEffect } from '../../steps/desktop/result.ts';
import type { Step } from '../../steps/step.ts';
import { nameOf } from '../context.ts';
import { locate } from '../reading/locate.ts';
import { readView } from '../reading/view.ts';
import type { Batch } from './batch/batch.ts';
import { titleKey } from './places.ts';
import { namesControl } from './target.ts';
import { findWindow, windowsTitled } from './windows.ts';

const DEFAULT_TIMEOUT_MS = 10_000;
const POLL_MS = 50;
const ABSENT = ['not_found', 'stale_ref'];

export function checkWait(step: Step): void {
  if (namesControl(step) || (step.window ?? step.ms ?? step.timeout_ms) !== undefined) return;
  throw new DeskhandError('bad_argument', 'wait needs ms, a target or window.');
}

/** A window that was waited for becomes the working one. */
export async function wait(batch: Batch, step: Step): Promise<DesktopEffect> {
  const { deadline } = batch.desktop.call;
  const { window: title, state = 'visible' } = step;
  const ms = step.ms ?? step.timeout_ms ?? DEFAULT_TIMEOUT_MS;
  await batch.beforeWait();
  if (title === undefined && !namesControl(step)) {
    await deadline.sleep(ms);
    return { kind: 'desktop', did: 'pause', ms };
  }
  const end = performance.now() + ms;
  const until = async (isPresent: () => Promise<boolean>, wanted: boolean, sought: string) => {
    while ((await isPresent()) !== wanted) {
      if (performance.now() > end)
        throw new DeskhandError('timeout', `After ${ms} ms, ${sought} is ${wanted ? 'not' : 'still'} showing.`);
      await deadline.sleep(POLL_MS);
    }
    return sought;
  };
  let sought = '';
  if (title !== undefined) {
    const wanted = state !== 'hidden' || namesControl(step);
    const isOpen = async () =>
      (await windowsTitled(batch.desktop, title)).some(({ visible }) => visible || state === 'attached');
    sought = await until(isOpen, wanted, `a window with ${quote(clip(title, 120))} in its title`);
    const window = wanted ? await findWindow(batch.desktop, { title }) : undefined;
    if (window) batch.working.choose(window, titleKey(title));
    if (window) sought = nameOf(window);
  }
  const name = step.ref ?? quote(clip(step.text ?? step.label ?? '', 120));
  if (namesControl(step)) sought = await until(() => isShowing(batch, step), state !== 'hidden', name);
  return { kind: 'desktop', did: 'reach', state, sought };
}

async function isShowing(batch: Batch, { ref, text, label, role, within }: Step): Promise<boolean> {
  const { desktop, working } = batch;
  const wasOpen = working.current;
  const window = (await working.follow()) ?? (wasOpen || ref ? undefined : await desktop.frontWindow());
  if (!window && ref === undefined) return false;
  try {
    if (!window || text === undefined || (role ?? within) !== undefined)
      return Boolean(await locate(desktop, ref ? { ref } : { text, label, role, within, hwnd: window?.hwnd }));
    // Nothing is to be clicked, so a part of any text will do.
    const { lines, recognised } = await readView(desktop, window);
    return lines.some(({ name, value = '' }) => [name, value].some((each) => holdsText(each, text, !recognised)));
  } catch (error) {
    if (codeOf(error) === 'ambiguous') return true;
    if (ABSENT.includes(codeOf(error) ?? '')) return false;
    throw error;
  }
}
