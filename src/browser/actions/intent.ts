// What an action is about to do, in words for the person who is asked.
import type { Call } from '../../core/call.ts';
import { DeskhandError } from '../../core/error.ts';
import { clip, quote, quoteUrl } from '../../core/text.ts';
import type { Tab } from '../tabs/tab.ts';
import { inWords, locate, type Target } from '../targets.ts';
import type { Step } from './steps.ts';

const MOST_STEPS_TOLD = 20;

/** The element by its role and name. One that is not there yet is told as the agent gave it. */
export async function elementInWords(tab: Tab | undefined, target: Target, call: Call): Promise<string> {
  const element = await (tab && locate(tab, target, call))?.catch((error: unknown) => {
    if (!(error instanceof DeskhandError)) throw error;
  });
  const given = target.ref ?? target.selector ?? target.text ?? target.label ?? '';
  return tab && element ? inWords(tab, element) : `the element ${quote(clip(given, 100))}`;
}

export async function typingInWords(tab: Tab | undefined, target: Target, text: string, call: Call): Promise<string> {
  const element = await (tab && locate(tab, target, call))?.catch(() => undefined);
  // What goes into a password field, or into a field that cannot be seen yet, is not shown.
  const shown = element && !element.line.states?.some((state) => state === 'type=password' || state === 'filled');
  return `type ${shown ? quote(clip(text, 200)) : `${text.length} characters`} into ${await elementInWords(tab, target, call)}`;
}

export async function stepsInWords(tab: Tab | undefined, steps: Step[], call: Call): Promise<string> {
  const told: string[] = [];
  let page = tab;
  for (const step of steps) {
    const { op, ref, selector, label, text = '' } = step;
    if (told.length >= MOST_STEPS_TOLD && op !== 'navigate') continue;
    if (op === 'click') told.push(`click ${await elementInWords(page, step, call)}`);
    else if (op === 'fill') told.push(await typingInWords(page, { ref, selector, label }, text, call));
    else if (op === 'press') told.push(`press ${quote(clip(step.key ?? text, 40))}`);
    else if (op === 'navigate') told.push(`open ${quoteUrl(step.url ?? text)}`);
    else told.push(op === 'scroll' || op === 'wait' ? op : 'read the page');
    if (op === 'navigate') page = undefined;
  }
  const untold = steps.length - told.length;
  return told.join(', then ') + (untold > 0 ? `, and take ${untold} more steps` : '');
}
