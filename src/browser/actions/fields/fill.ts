// Gives a field exactly one value, in whichever way that kind of field takes it.
import { codeOf } from '../../../core/error.ts';
import { parseRef } from '../../../elements/refs.ts';
import type { FillPlan, TypingPlan } from '../../../injected/actions/protocol.ts';
import type { Effect } from '../../../steps/result.ts';
import { fieldTarget, type Step } from '../../../steps/step.ts';
import type { ElementHandle } from '../../documents/documents.ts';
import { markAsUsed } from '../../prompts/unsaved-work.ts';
import { type Located, locateForInput, retryUntilActionable } from '../../targets.ts';
import type { PageAction } from '../page-action.ts';
import { focusedDocument, press } from '../press.ts';
import { chooseOptions, chooseTyped, dragSlider, moveSlider, toggle } from './choose.ts';
import { watchValuesIn } from './kept-values.ts';
import { typeInto } from './type.ts';

const textOf = ({ text, values }: Step) => (values?.[0] ?? text ?? '').replace(/\r\n?/g, '\n');

export async function fill(action: PageAction, step: Step): Promise<Effect> {
  const { tab, call } = action;
  const [element, { text, plan }] = await retryUntilActionable(tab, call, async () => {
    // A ref already says where the field is, so it can be prepared while its name is being fetched.
    const ref = parseRef(step.ref ?? step.selector ?? '');
    const known = ref === undefined ? undefined : tab.documents.element(ref);
    const locating = locateForInput(tab, fieldTarget(step), call);
    return Promise.all([locating, prepare(action, known ?? (await locating), step)]);
  });
  watchValuesIn(element.document);
  try {
    const uninterrupted = await carryOut(action, element, plan, text, step);
    // A choice often decides what the next field offers, so it is waited for at once. Typing is waited for at the end.
    if (uninterrupted && plan?.next !== 'type') await action.settler.settle();
  } catch (error) {
    action.rethrowUnlessInterrupted(error);
  }
  await submit(action, element, step);
  return plan?.next === 'type' ? typed(element, plan) : { kind: 'set', target: element.actedOn };
}

/** Adds text at the caret of whatever has the focus. */
export async function typeAtCaret(action: PageAction, step: Step): Promise<Effect> {
  const { tab, call } = action;
  const given = textOf(step);
  const { element, plan } = await retryUntilActionable(tab, call, async () => {
    const document = await focusedDocument(tab);
    const ref = tab.documents.refOf({ document, id: await document.call('focusedId') });
    const element = await locateForInput(tab, { ref: `@${ref}` }, call);
    const text = await withSecrets(action, element, given);
    await action.beforeInput(element);
    return { element, plan: await document.call('prepareCaret', element.id, text) };
  });
  if (given) await typeInto(action, element, plan, { secret: tab.app.secrets.hasPlaceholder(given) });
  await submit(action, element, step);
  return typed(element, plan);
}

function typed({ actedOn }: Located, { passwordName }: TypingPlan): Effect {
  return { kind: 'typed', target: { ...actedOn, password: passwordName !== undefined } };
}

async function submit(action: PageAction, { document }: Located, step: Step): Promise<void> {
  const { tab } = action;
  if (step.submit && !tab.dialog && !tab.session.ended && !document.gone)
    await press(action, { op: 'press', key: 'Enter' });
}

/** There is no plan if the page answered the new value with a dialog. */
async function prepare(action: PageAction, element: ElementHandle, step: Step) {
  const text = await withSecrets(action, element, textOf(step));
  await action.beforeInput(element);
  markAsUsed(action.tab, element.document);
  const plan = await element.document.call('prepareField', element.id, text, step.values).catch((error: unknown) => {
    if (codeOf(error) === 'unavailable') action.call.recordInput('unknown');
    action.rethrowUnlessInterrupted(error);
    return undefined;
  });
  return { text, plan };
}

/** A secret goes only to a host that is named for it, and the host is that of the field's own frame. */
async function withSecrets({ tab }: PageAction, { document }: ElementHandle, text: string): Promise<string> {
  const { secrets } = tab.app;
  if (!secrets.hasPlaceholder(text)) return text;
  const { origin } = await document.call('documentInfo');
  return secrets.fill(text, { host: URL.parse(origin)?.hostname ?? '' });
}

/** False if a dialog opened or the tab closed on the way. */
async function carryOut(action: PageAction, element: Located, plan: FillPlan | undefined, text: string, step: Step) {
  const field = plan && 'id' in plan ? { ...element, id: plan.id } : element;
  switch (plan?.next) {
    case 'type': {
      const secret = action.tab.app.secrets.hasPlaceholder(textOf(step));
      const prepareAgain = () => field.document.call('prepareField', field.id, text);
      if (!(await typeInto(action, element, plan, { secret, prepareAgain }))) return false;
      return !plan.offersOptions || !text || chooseTyped(action, field, text);
    }
    case 'toggle':
      return toggle(action, field, text);
    case 'choose':
      return chooseOptions(action, field, step.values ?? [text], step.values !== undefined);
    case 'drag':
      return dragSlider(action, field, text);
    case 'slide':
      return moveSlider(action, field, plan.to);
    default:
      action.call.recordInput('yes');
      return plan !== undefined;
  }
}
