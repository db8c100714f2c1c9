// What steps are about to do, in words for the person who is asked.
import type { Call } from '../../core/call.ts';
import { DeskhandError } from '../../core/error.ts';
import { clip, quote, quoteUrl } from '../../core/text.ts';
import { fieldTarget, type Step, type Target } from '../../steps/step.ts';
import type { Tab } from '../tabs/tab.ts';
import { describeForPerson, type Located, locate } from '../targets.ts';
import { urlOf } from './navigate.ts';
import { keyOf } from './press.ts';

const MAX_STEPS_SHOWN = 20;

export async function describeSteps(tab: Tab | undefined, steps: Step[], call: Call): Promise<string> {
  const shown: string[] = [];
  let page = tab;
  for (const step of steps) {
    if (shown.length < MAX_STEPS_SHOWN || step.op === 'navigate') shown.push(await describeStep(page, step, call));
    if (step.op === 'navigate') page = undefined;
  }
  const hidden = steps.length - shown.length;
  return shown.join(', then ') + (hidden > 0 ? `, and take ${hidden} more steps` : '');
}

async function describeStep(tab: Tab | undefined, step: Step, call: Call): Promise<string> {
  const element = async (target: Target) => describeTarget(tab, target, await find(tab, target, call));
  const files = step.file_paths?.map(quote).join(', ');
  switch (step.op) {
    case 'click':
      return `${step.hover ? 'hover over' : 'click'} ${await element(step)}`;
    case 'fill':
      return describeFill(tab, step, call);
    case 'press':
      return `press ${quote(clip(keyOf(step), 40))}`;
    case 'scroll':
      return `scroll ${step.direction ?? ''}`.trim();
    case 'drag':
      return `drag ${await element({ selector: step.from })} to ${await element({ selector: step.to })}`;
    case 'mouse': {
      const { text, ref, x, y } = step;
      const place = text ? `the text ${quote(clip(text, 100))}` : ref ? await element({ ref }) : `${x},${y}`;
      return `${step.action?.replace('_', '-')} at ${place}`;
    }
    case 'wait':
      return 'wait';
    case 'snapshot':
    case 'extract':
      return 'read the page';
    case 'navigate':
      return `open ${quoteUrl(urlOf(step))}`;
    case 'back':
    case 'forward':
      return `go ${step.op} from the page`;
    case 'upload':
      return `upload ${files} through ${await element(step)}`;
    case 'drop':
      return `drop ${files} on ${await element(step)}`;
    case 'dialog':
      return `${step.action} the dialog ${quote(clip(tab?.dialogs.next?.message ?? '', 200))}`;
    case 'evaluate':
      return `run the script ${quote(clip(step.script ?? '', 1000))}`;
    default:
      return step.op;
  }
}

async function describeFill(tab: Tab | undefined, step: Step, call: Call): Promise<string> {
  const { text = '', submit } = step;
  const target = fieldTarget(step);
  const field = await find(tab, target, call);
  // What goes into a password field, or into a field that cannot be seen yet, is not shown.
  const hidden = !field || field.line.states?.some((state) => state === 'type=password' || state === 'filled');
  const value = hidden ? `${text.length} characters` : quote(clip(text, 200));
  return `type ${value} into ${describeTarget(tab, target, field)}${submit ? ' and press Enter' : ''}`;
}

async function find(tab: Tab | undefined, target: Target, call: Call): Promise<Located | undefined> {
  try {
    return tab && (await locate(tab, target, call));
  } catch (error) {
    if (error instanceof DeskhandError) return undefined;
    throw error;
  }
}

/** The element by its role and name. One that is not there yet is described as the agent gave it. */
function describeTarget(tab: Tab | undefined, target: Target, element: Located | undefined): string {
  const given = target.ref ?? target.selector ?? target.text ?? target.label ?? '';
  const named = tab && element ? describeForPerson(tab, element) : `the element ${quote(clip(given, 100))}`;
  return target.within ? `${named} within ${quote(clip(target.within, 100))}` : named;
}
