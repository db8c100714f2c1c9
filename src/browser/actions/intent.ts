// What steps are about to do, in words for the person who is asked. Nothing that the agent gave is clipped.
import type { Call } from '../../core/call.ts';
import { DeskhandError } from '../../core/error.ts';
import { clip, quote, withoutCredentials } from '../../core/text.ts';
import { parseAddress } from '../../policy/addresses.ts';
import { notAgreed } from '../../policy/approval.ts';
import { assertSiteGranted } from '../../policy/grants.ts';
import { isPlaceholder } from '../../policy/secrets.ts';
import {
  fieldTarget,
  hasTarget,
  type Step,
  type StepParam,
  sendsInput,
  stepParams,
  type Target,
} from '../../steps/step.ts';
import type { Tab } from '../tabs/tab.ts';
import { describeForPerson, type Located, locate, targetFor } from '../targets.ts';
import { type Caret, caretAfter, caretFor, caretIn } from './fields/caret.ts';
import { filesOf } from './files.ts';
import { urlOf } from './navigate.ts';
import { keyOf } from './press.ts';

/** A step as `PlannedStep` has it, with the address of its page in place of the site. Unset, that is the tab's own. */
interface PageStep {
  action?: string;
  element?: string;
  url?: string;
}

export interface PagePlan {
  steps: PageStep[];
  ordered: boolean;
}

/** The steps whose `text` names their element. In the others it is a value. */
const FOUND_BY_TEXT = new Set<string>(['click', 'scroll', 'upload', 'drop', 'extract']);
/** Any other parameter of a step is listed after its action, so that a new one cannot go unseen. */
const NOT_LISTED = new Set<string>([
  ...[
    'ref',
    'selector',
    'label',
    'text',
    'within',
    'role',
    'x',
    'y',
    'from',
    'to',
    'hover',
    'submit',
    'key',
    'direction',
  ],
  ...[
    'file_path',
    'more_paths',
    'file_paths',
    'url',
    'discard',
    'script',
    'action',
    'password',
    'ms',
    'timeout_ms',
    'find',
    'max_chars',
    'as',
  ],
]);
const PASSWORD_FIELD = 'the password field that has the focus';
const SCRIPT_NAVIGATION = /\bh\.navigate\(\s*(?:\{\s*["']?url["']?\s*:\s*)?(["'`])([^"'`\\]+)\1/g;

const isWrite = (step: Step) => sendsInput(step) || step.path !== undefined;
const targetOf = (step: Step): Target => (FOUND_BY_TEXT.has(step.op) ? step : fieldTarget(step));

export async function describeSteps(tab: Tab | undefined, steps: Step[], call: Call): Promise<PagePlan> {
  const planned: PageStep[] = [];
  let url: string | undefined;
  let caret = await caretFor(steps, tab);
  for (const step of steps) {
    if (step.op === 'navigate') url = parseAddress(urlOf(step)).href;
    // The elements of a page that is not open yet cannot be looked at.
    const open = url === undefined ? tab : undefined;
    const found = await find(open, targetOf(step), call);
    planned.push({ ...(await describeStep(open, step, call, found, caret)), url });
    caret = await caretAfter(step, targetOf(step), found, caret);
  }
  return { steps: planned, ordered: true };
}

/** A script may act on the tab's site, and on those that it opens by an address that is written out in it. */
export function describeScript(script: string): PagePlan {
  const opened = [...script.matchAll(SCRIPT_NAVIGATION)].map(([, , address = '']) => ({
    action: `let them open ${quote(withoutCredentials(address))} and act`,
    url: parseAddress(address).href,
  }));
  return { steps: [{ action: `run the steps ${quote(script)}` }, ...opened], ordered: false };
}

/** Throws if the step would act on another site or element than the person was shown. Earlier steps can change both. */
export async function assertStepApproved(tab: Tab, step: Step, call: Call): Promise<void> {
  if (!call.granted || !isWrite(step)) return;
  assertSiteGranted(call, tab.profile, step.op === 'navigate' ? parseAddress(urlOf(step)).href : tab.url);
  const [{ element: shown } = {}, another] = call.shown;
  if (shown === undefined || another) return;
  const found = await find(tab, targetOf(step), call);
  const { element } = await describeStep(tab, step, call, found, await caretFor([step], tab));
  if (element !== shown && (element !== undefined || step.op === 'type'))
    throw notAgreed(`The person agreed to this step on ${shown}, and its target is now ${element ?? 'another'}.`);
}

async function describeStep(
  tab: Tab | undefined,
  step: Step,
  call: Call,
  found: Located | undefined,
  caret: Caret,
): Promise<PageStep> {
  // A reading matters only if a later step uses its value.
  if (!isWrite(step) && step.as === undefined) return {};
  const target = targetOf(step);
  const { isPassword } = step.op === 'type' ? caret : caretIn(target, found);
  const named = hasTarget(target) ? describeTarget(tab, target, found) : undefined;
  const action = [
    await describeAction(tab, step, call, { named, isPassword }),
    listParams(step),
    step.as !== undefined && `and keep the result as ${quote(`\${${step.as}}`)}`,
    step.submit && 'and press Enter',
    step.discard && 'and discard any unsaved work',
  ];
  // Text that the person was not shown may go only into a password field.
  const atCaret = step.op === 'type' && isPassword ? PASSWORD_FIELD : undefined;
  return { action: action.filter(Boolean).join(' '), element: atCaret ?? (found && named) };
}

async function describeAction(
  tab: Tab | undefined,
  step: Step,
  call: Call,
  { named, isPassword }: { named: string | undefined; isPassword: boolean },
): Promise<string> {
  const end = async (given = '') => {
    const target = tab && !tab.dialog ? await targetFor(tab, given, call) : { selector: given };
    return describeTarget(tab, target, await find(tab, target, call));
  };
  const files = filesOf(step).map(quote).join(', ');
  const inElement = named ? ` in ${named}` : '';
  switch (step.op as string) {
    case 'click':
      return `${step.hover ? 'hover over' : 'click'} ${named}`;
    case 'fill':
    case 'type': {
      const value = step.text === undefined ? 'the values' : describeValue(step.text, isPassword);
      return `type ${value} into ${named ?? (isPassword ? PASSWORD_FIELD : 'whatever has the focus')}`;
    }
    case 'press':
      return `press ${quote(keyOf(step))}${inElement}`;
    case 'scroll':
      return `scroll ${step.direction ?? ''}`.trim() + inElement;
    case 'drag':
      return `drag ${await end(step.from)} to ${await end(step.to ?? step.from)}`;
    case 'mouse':
      return `${step.action?.replace('_', '-')} at ${step.text ? `the text ${quote(step.text)}` : (named ?? `${step.x},${step.y}`)}`;
    case 'snapshot':
    case 'extract':
      return `read ${named ?? 'the page'}`;
    case 'navigate':
      return `open ${quote(withoutCredentials(urlOf(step)))}`;
    case 'back':
    case 'forward':
      return `go ${step.op} from the page`;
    case 'upload':
      return `upload ${files} through ${named}`;
    case 'drop':
      return `drop ${files} on ${named}`;
    case 'dialog': {
      const message = tab?.dialogs.next?.message;
      const password = step.password === undefined ? '' : ` with a password of ${describeValue(step.password, true)}`;
      return `${step.action} the dialog ${message === undefined ? 'that is open by then' : quote(clip(message, 1000))}${password}`;
    }
    case 'evaluate':
      return `run the script ${quote(step.script ?? '')}`;
    default:
      return `${step.op}${step.text === undefined ? '' : ` ${quote(step.text)}`}${inElement}`;
  }
}

function listParams(step: Step): string {
  const shown = (value: unknown): string =>
    Array.isArray(value)
      ? `[${value.map(shown).join(', ')}]`
      : typeof value === 'string'
        ? quote(value)
        : String(value);
  const listed = (Object.keys(stepParams) as StepParam[])
    .filter((name) => !NOT_LISTED.has(name) && step[name] !== undefined)
    .map((name) => `${name}: ${shown(step[name])}`);
  return listed.length > 0 ? `(${listed.join(', ')})` : '';
}

/** A password is not shown, but the name of a secret is. */
function describeValue(text: string, isPassword: boolean): string {
  return isPassword && !isPlaceholder(text) ? `${text.length} characters` : quote(text);
}

async function find(tab: Tab | undefined, target: Target, call: Call): Promise<Located | undefined> {
  try {
    // A page that shows a dialog answers nothing.
    return tab && !tab.dialog && hasTarget(target) ? await locate(tab, target, call) : undefined;
  } catch (error) {
    if (error instanceof DeskhandError) return undefined;
    throw error;
  }
}

/** The element by its role and name. One that is not there yet is described as the agent gave it. */
function describeTarget(tab: Tab | undefined, target: Target, element: Located | undefined): string {
  const given = [target.ref, target.selector, target.text, target.label].flatMap((part) => (part ? quote(part) : []));
  const named = tab && element ? describeForPerson(tab, element) : `the element ${given.join(' ')}`;
  return target.within ? `${named} within ${quote(target.within)}` : named;
}
